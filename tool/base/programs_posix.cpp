// SPDX-License-Identifier: Apache-2.0

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

#include "common/settings.h"
#include "tool/base/programs.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

#ifdef __APPLE__
constexpr double kPeakUnitsInMegabyte = 1 << 20;
#else
constexpr double kPeakUnitsInMegabyte = 1 << 10;
#endif

double Seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

Child::Child(Command command) : command_(std::move(command)) {
  std::vector<std::string> environment = Environment(command_.variables);
  constexpr int kCreate = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, command_.output.c_str(), kCreate, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, command_.messages.c_str(), kCreate, 0600);
  const std::string& program = command_.arguments.at(0);
  const int error = posix_spawnp(&id_, program.c_str(), &files, nullptr,
                                 Pointers(command_.arguments).data(), Pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + program);
  }
}

void Child::Reap(bool wait) {
  int status = -1;
  rusage usage{};
  pid_t ended = 0;
  do {
    ended = wait4(id_, &status, wait ? 0 : WNOHANG, &usage);
  } while (ended < 0 && errno == EINTR);
  if (ended != 0) {
    status_ = status;
    usage_ = {Seconds(usage.ru_utime) + Seconds(usage.ru_stime),
              static_cast<double>(usage.ru_maxrss) / kPeakUnitsInMegabyte};
  }
}

void Child::AskToEnd() const {
  kill(id_, SIGTERM);
}

std::string Child::Describe(int status) {
  return WIFEXITED(status) ? "status " + std::to_string(WEXITSTATUS(status))
                           : "signal " + std::to_string(WTERMSIG(status));
}

Scratch::Scratch() {
  std::string name = fs::absolute(fs::temp_directory_path() / "tesseract-opencl-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  path_ = name;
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
    command.arguments = {program, "-c", "import tesserocr; print(open('/proc/self/maps').read())"};
  }
  try {
    Child(command).Wait();
  } catch (const std::runtime_error&) {
    // A static program, a script, or one that lacks a library.
    if (python) {
      throw;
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

void* LoadLibrarySymbol(const std::string& library, const char* symbol) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) {
    throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe): it is per thread.
  }
  return address;
}

}  // namespace tessocl::os
