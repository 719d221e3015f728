// SPDX-License-Identifier: Apache-2.0

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <sstream>

#include "common/settings.h"
#include "tool/base/system.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

#ifdef __APPLE__
constexpr double kPeakUnitsInMegabyte = 1 << 20;
#else
constexpr double kPeakUnitsInMegabyte = 1 << 10;
#endif

constexpr const char* kImportTesserocr = "import tesserocr; print(open('/proc/self/maps').read())";

double Seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::shared_ptr<const char> MapFile(int descriptor, size_t size) {
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) {
    ThrowUvError(-errno, "cannot map a temporary file");
  }
  return {static_cast<const char*>(start), [start, size](const char*) { munmap(start, size); }};
}

bool LockFile(int descriptor, bool wait) {
  int result = 0;
  while ((result = flock(descriptor, LOCK_EX | (wait ? 0 : LOCK_NB))) != 0 && errno == EINTR) {
  }
  return result == 0;
}

void UnlockFile(int descriptor) {
  flock(descriptor, LOCK_UN);
}

int MakeNamedPipe(const std::string& path) {
  // Open for writing too, it shows no end while no program has it open.
  const int file =
      mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1;
  if (const int error = errno; file < 0) {
    ThrowUvError(-error, "cannot create " + path);
  }
  return file;
}

int TerminalWidth() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

void PrepareToSupervise(void (*handler)(int)) {
  // Without SA_RESTART, so that a wait for a list on standard input ends too.
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // Each worker takes a few dozen descriptors.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 16));
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void DieOf(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::optional<Exit> Reap(uv_process_t& process, bool wait) {
  int status = -1;
  rusage usage{};
  pid_t ended = 0;
  do {
    ended = wait4(process.pid, &status, wait ? 0 : WNOHANG, &usage);
  } while (ended < 0 && errno == EINTR);
  if (ended == 0) {
    return std::nullopt;
  }
  return Exit{WIFEXITED(status) ? WEXITSTATUS(status) : 0,
              WIFEXITED(status) ? 0 : WTERMSIG(status),
              {Seconds(usage.ru_utime) + Seconds(usage.ru_stime),
               static_cast<double>(usage.ru_maxrss) / kPeakUnitsInMegabyte}};
}

fs::path FindProgram(const std::string& name) {
  const bool has_directory = name.find('/') != std::string::npos;
  std::istringstream directories(has_directory ? "." : Getenv("PATH"));
  for (std::string directory; std::getline(directories, directory, ':');) {
    const fs::path file = fs::path(directory) / name;
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) {
      return fs::absolute(file);
    }
  }
  return {};
}

// Python loads tesserocr's libraries later than ldd looks.
std::vector<std::string> LibrariesOf(const std::string& program) {
  const bool python = fs::path(program).filename().string().rfind("python", 0) == 0;
  const Scratch scratch;
  Command command{{"ldd", program}, {}, scratch / "output", scratch / "messages"};
  if (python) {
    command.arguments = {program, "-c", kImportTesserocr};
  }
  try {
    Child(command).Wait();
  } catch (const std::runtime_error&) {
    // A static program, a script, or one that lacks a library.
    if (python) {
      std::string cause = ReadFile(command.messages);
      cause.erase(cause.find_last_not_of('\n') + 1);
      if (cause.empty()) {
        throw;
      }
      // The last line of a traceback.
      throw std::runtime_error(cause.substr(cause.rfind('\n') + 1));
    }
  }
  std::vector<std::string> libraries;
  std::istringstream lines(ReadFile(command.output));
  for (std::string line; std::getline(lines, line);) {
    const size_t arrow = line.find(" => ");
    const size_t start = arrow != line.npos ? arrow + 4
                         : python           ? line.find('/')
                                            : line.find_first_not_of('\t');
    if (start != line.npos) {
      libraries.push_back(line.substr(start, line.rfind(" (0x") - start));
    }
  }
  return libraries;
}

}  // namespace tessocl::os
