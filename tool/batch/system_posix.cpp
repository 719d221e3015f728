// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/system.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <optional>

#include "tool/base/programs.h"

namespace tessocl::batch {
namespace {

constexpr int kMomentMilliseconds = 50;
constexpr int kNoSignal = -1;

// It leads the workers' process group, and ends that when its input closes, which even SIGKILL
// brings about. As a shell it escapes a kill by our name. A server needs SIGTERM, or the cache
// would count a crash of its driver.
constexpr const char* kGuardian =
    "trap '' HUP INT TERM; read -r line; kill -s TERM 0; sleep 1; kill -s KILL 0";

std::atomic<int> stop_cause = 0;
pid_t guardian = 0;
// No child may start between a pipe's birth and its close-on-exec flag.
std::mutex starting;

[[noreturn]] void Throw(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

std::array<int, 2> Pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    Throw(errno, "cannot make a pipe");
  }
  for (const int end : ends) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  return ends;
}

// Into the guardian's group, or a new one. A stream of -1 is /dev/null.
pid_t Spawn(Invocation& invocation, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int number = 0; number < 3; ++number) {
    if (streams[number] < 0) {
      posix_spawn_file_actions_addopen(&files, number, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&files, streams[number], number);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, guardian);
  std::vector<std::string> environment = os::Environment(invocation.variables);
  const std::string& program = invocation.arguments.at(0);
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, program.c_str(), &files, &attributes,
                   os::Pointers(invocation.arguments).data(), os::Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    Throw(error, "cannot run " + program);
  }
  return id;
}

int Reap(pid_t id) {
  int status = -1;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

struct Descriptors {
  ~Descriptors() {
    for (const int number : numbers) {
      close(number);
    }
  }

  std::vector<int> numbers;
};

}  // namespace

FileFacts Examine(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    return {FileFacts::Kind::kUnknown, errno};
  }
#ifdef __APPLE__
  const timespec time = status.st_mtimespec;
#else
  const timespec time = status.st_mtim;
#endif
  return {S_ISREG(status.st_mode)   ? FileFacts::Kind::kFile
          : S_ISDIR(status.st_mode) ? FileFacts::Kind::kFolder
                                    : FileFacts::Kind::kOther,
          0, static_cast<uint64_t>(status.st_size),
          static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1000000000 + time.tv_nsec),
          Digest(std::to_string(status.st_dev) + ' ' + std::to_string(status.st_ino))};
}

NewFile::NewFile(const std::string& path, std::string name)
    : name_(std::move(name)),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (file_ < 0) {
    Fail();
  }
}

NewFile::~NewFile() {
  close(file_);
}

void NewFile::Fail() const {
  const int error = errno;
  Throw(error, "cannot write " + name_);
}

void NewFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno != EINTR) {
      Fail();
    }
  }
}

void NewFile::Flush() {
  // Some file systems have no such call.
  if (fsync(file_) != 0 && errno != EINVAL && errno != ENOTSUP) {
    Fail();
  }
}

bool TesseractCanOpen(const std::string& /*path*/) {
  return true;
}

bool MeansFullDisk(const std::error_code& error) {
  return error.value() == ENOSPC || error.value() == EDQUOT;
}

int TerminalWidth() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

Supervision::Supervision() {
  // Without SA_RESTART, so that a wait for a list on standard input ends too.
  struct sigaction action {};
  action.sa_handler = [](int number) { stop_cause = number; };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  for (const int number : {SIGHUP, SIGPIPE}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) {
      sigaction(number, &action, nullptr);
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);

  // Each worker takes a dozen descriptors.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 14));
    setrlimit(RLIMIT_NOFILE, &limit);
  }

  const auto [its_end, our_end] = Pipe();
  const Descriptors passed{{its_end}};
  lifeline_ = our_end;
  Invocation shell{{"/bin/sh", "-c", kGuardian}};
  guardian = Spawn(shell, {its_end, -1, -1});
}

Supervision::~Supervision() {
  kill(-guardian, SIGKILL);
  Reap(std::exchange(guardian, 0));
  close(lifeline_);
}

void AskToStop() {
  int none = 0;
  stop_cause.compare_exchange_strong(none, kNoSignal);
}

bool StopIsAsked() {
  return stop_cause != 0;
}

void ObeySignal() {
  if (const int number = stop_cause; number > 0) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

struct Process::State {
  void Listen(int descriptor, const Sink& sink) {
    ours.numbers.push_back(descriptor);
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    waited.push_back({descriptor, POLLIN, 0});
    sinks.push_back(&sink);
  }

  // Whether there was something.
  bool Feed(size_t index) {
    const ssize_t size = read(waited[index].fd, buffer.data(), buffer.size());
    if (size == 0) {
      waited[index].fd = -1;
    } else if (size > 0 && *sinks[index]) {
      (*sinks[index])({buffer.data(), static_cast<size_t>(size)});
    }
    return size > 0;
  }

  Invocation invocation;
  Descriptors ours;
  std::vector<pollfd> waited;  // Standard error comes last.
  std::vector<const Sink*> sinks;
  std::array<char, 1 << 16> buffer;
  pid_t id = 0;
  std::optional<int> status;
};

Process::Process(Invocation invocation) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.invocation = std::move(invocation);
  for (const auto& [path, sink] : state.invocation.files) {
    // Open for writing too, it shows no end before the program has opened it.
    const int file = mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
    if (const int error = errno; file < 0) {
      Throw(error, "cannot create " + path);
    }
    state.Listen(file, sink);
  }
  const std::lock_guard lock(starting);
  Descriptors passed;
  for (const Sink* const sink : {&state.invocation.output, &state.invocation.messages}) {
    const auto [our_end, its_end] = Pipe();
    passed.numbers.push_back(its_end);
    state.Listen(our_end, *sink);
  }
  state.id = Spawn(state.invocation, {-1, passed.numbers[0], passed.numbers[1]});
}

Process::~Process() {
  if (!state_->status) {
    kill(state_->id, SIGKILL);
    Reap(state_->id);
  }
}

bool Process::Follow() {
  State& state = *state_;
  if (state.status) {
    return false;
  }
  // Standard error closes an instant before the process can be reaped.
  const bool ending = state.waited.back().fd < 0;
  poll(state.waited.data(), state.waited.size(), ending ? 1 : kMomentMilliseconds);
  for (size_t index = 0; index < state.waited.size(); ++index) {
    if (state.waited[index].revents != 0) {
      state.Feed(index);
    }
  }
  int status = -1;
  if (waitpid(state.id, &status, WNOHANG) == 0) {
    return true;
  }
  state.status = status;
  for (size_t index = 0; index < state.waited.size(); ++index) {
    while (state.Feed(index)) {
    }
  }
  return false;
}

void Process::AskToEnd() const {
  if (!state_->status) {
    kill(state_->id, SIGTERM);
  }
}

std::string Process::Failure() const {
  const int status = state_->status.value();
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGKILL
               ? "was killed, perhaps for want of memory"
               : std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  }
  return status == 0 ? "" : "ended with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace tessocl::batch
