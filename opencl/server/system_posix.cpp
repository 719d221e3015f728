// SPDX-License-Identifier: Apache-2.0

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <future>
#include <system_error>

#include "runtime/os.h"
#include "server/system.h"

#ifndef MSG_CMSG_CLOEXEC
#define MSG_CMSG_CLOEXEC 0
#endif
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

namespace tessocl {
namespace {

Descriptor Own(int number, const char* what) {
  number = os::AboveStandardStreams(number);
  if (number < 0) {
    throw Failure(WithLastError(what));
  }
  fcntl(number, F_SETFD, FD_CLOEXEC);
  return Descriptor(number);
}

// The functions from here to HiddenProcess::Start run between fork and exec.

void KeepOnly(int input) {
  dup2(input, STDIN_FILENO);
#ifdef SYS_close_range
  if (syscall(SYS_close_range, 1, ~0U, 0) != 0)
#endif
  {
    for (long number = std::min(sysconf(_SC_OPEN_MAX), 1L << 20); --number > 0;) {
      close(static_cast<int>(number));
    }
  }
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

[[noreturn]] void Become(const std::string& program) {
  execl(program.c_str(), program.c_str(), kPrivateArgument, nullptr);
  _exit(EXIT_FAILURE);
}

// The server is then an orphan, and goes by its input alone.
void ForkTwice(const std::string& program, int input) {
  const pid_t child = fork();
  if (child == 0) {
    setsid();
    KeepOnly(input);
    if (fork() == 0) {
      Become(program);
    }
    _exit(EXIT_SUCCESS);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

#ifdef __linux__
// The caller may drop its privileges later, and can write to the keeper's stack. So the keeper
// gives up every system call but these, and the caller cannot get its privileges back through it.
void AllowOnly(uint32_t one, uint32_t other) {
  std::array<sock_filter, 5> rules = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, one, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, other, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter = {rules.size(), rules.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

// A child that exits with no signal is hidden from wait(), but exec would give it SIGCHLD again.
// And an orphan would come back to a caller that is PID 1. So the hidden child, the keeper, stays,
// and is the server's parent. It shares the caller's memory, which a fork would have to copy, and
// the thread-local memory of a thread that only waits for it.
struct Keeper {
  static int Run(void* argument) {
    Keeper& keeper = *static_cast<Keeper*>(argument);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tessocl-keeper");
    setsid();
    std::signal(SIGCHLD, SIG_DFL);
    KeepOnly(keeper.input);
    if (getppid() != keeper.caller) {
      return 0;
    }
    const pid_t server = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (server == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      Become(keeper.program);
    }
    close(STDIN_FILENO);
    AllowOnly(SYS_waitid, SYS_exit);
    siginfo_t ending;
    syscall(SYS_waitid, P_ALL, 0, &ending, WEXITED, nullptr);
    return static_cast<int>(syscall(SYS_exit, 0));
  }

  const pid_t caller = getpid();
  std::string program;
  int input = -1;
  std::atomic<pid_t> id = 0;
  std::promise<void> ended;
  alignas(64) std::array<char, 65536> stack;
};
#endif

}  // namespace

#ifdef __linux__
HiddenProcess HiddenProcess::Start(const std::string& program, Descriptor input) {
  const auto keeper = std::make_shared<Keeper>();
  keeper->program = program;
  keeper->input = input.number();
  const std::shared_future<void> ended = keeper->ended.get_future();
  // If the keeper cannot start, the closed input says so.
  os::StartThread([keeper, own = std::make_shared<Descriptor>(std::move(input))] {
    keeper->id =
        clone(Keeper::Run, keeper->stack.data() + keeper->stack.size(), CLONE_VM, keeper.get());
    // Emulators know no such child.
    if (keeper->id < 0 && errno == EINVAL) {
      ForkTwice(keeper->program, keeper->input);
    }
    *own = Descriptor();
    while (keeper->id > 0 && waitpid(keeper->id, nullptr, __WALL) < 0 && kill(keeper->id, 0) == 0) {
    }
    keeper->ended.set_value();
  });
  return {
      0, [keeper, ended](double seconds) {
        if (ended.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready &&
            keeper->id > 0) {
          kill(-keeper->id, SIGKILL);
        }
      }};
}
#else
HiddenProcess HiddenProcess::Start(const std::string& program, Descriptor input) {
  ForkTwice(program, input.number());
  return {0, [](double /*seconds*/) {}};
}
#endif

std::string WithLastError(const std::string& what) {
  return what + ": " + std::generic_category().message(errno);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

std::pair<Descriptor, Descriptor> Channel::Pair() {
  std::array<int, 2> ends = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Failure(WithLastError("cannot open a socket"));
  }
  return {Own(ends[0], "cannot open a socket"), Own(ends[1], "cannot open a socket")};
}

Descriptor Channel::StandardInput() {
  return Descriptor(STDIN_FILENO);
}

Channel::Channel(Descriptor descriptor, double timeout_seconds, std::function<void()> overdue,
                 long peer)
    : descriptor_(std::move(descriptor)),
      timeout_seconds_(timeout_seconds),
      overdue_(std::move(overdue)),
      peer_(peer) {
#ifdef SO_NOSIGPIPE
  const int yes = 1;
  setsockopt(number(), SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes);
#endif
}

size_t Channel::Move(void* data, size_t size, bool sending, int* descriptor, double seconds) const {
  iovec piece{data, size};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> extra{};
  auto* const rights = reinterpret_cast<cmsghdr*>(extra.data());
  msghdr message{};
  message.msg_iov = &piece;
  message.msg_iovlen = 1;
  if (descriptor != nullptr) {
    message.msg_control = extra.data();
    message.msg_controllen = extra.size();
  }
  if (descriptor != nullptr && sending) {
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptor, sizeof(int));
  }
  pollfd waited{number(), static_cast<short>(sending ? POLLOUT : POLLIN), 0};
  poll(&waited, 1, static_cast<int>(1000 * seconds) + 1);
  const ssize_t moved = sending ? sendmsg(number(), &message, MSG_DONTWAIT | MSG_NOSIGNAL)
                                : recvmsg(number(), &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (moved == 0 || (moved < 0 && (errno == EPIPE || errno == ECONNRESET))) {
    throw Hangup("the connection was closed");
  }
  if (moved < 0 && errno != EAGAIN && errno != EINTR) {
    throw Failure(WithLastError("the connection failed"));
  }
  if (descriptor != nullptr && !sending && moved > 0 && rights->cmsg_type == SCM_RIGHTS) {
    std::memcpy(descriptor, CMSG_DATA(rights), sizeof(int));
  }
  return std::max<ssize_t>(moved, 0);
}

void Channel::SendDescriptor(const Descriptor& descriptor) const {
  char byte = 0;
  int passed = descriptor.number();
  Transfer(&byte, 1, true, &passed);
}

Descriptor Channel::ReceiveDescriptor() const {
  char byte = 0;
  int passed = -1;
  Transfer(&byte, 1, false, &passed);
  errno = EMFILE;
  return Own(passed, "no descriptor has arrived");
}

void Channel::Shut() const {
  shutdown(number(), SHUT_RDWR);
}

Descriptor NewSharedFile() {
#ifdef F_SEAL_SHRINK
  Descriptor file = Own(memfd_create("tesseract-opencl", MFD_CLOEXEC | MFD_ALLOW_SEALING),
                        "cannot have shared memory");
  if (fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
    throw Failure(WithLastError("cannot seal shared memory"));
  }
#else
  std::string name = os::SpareDirectory().string() + "-XXXXXX";
  Descriptor file = Own(mkstemp(name.data()), "cannot have shared memory");
  unlink(name.c_str());
#endif
  return file;
}

std::shared_ptr<char> MapSharedFile(const Descriptor& file, size_t bytes) {
  struct stat status {};
  rlimit limit{};
  // Beyond the limit there would be a signal, not an error.
  const bool large = fstat(file.number(), &status) == 0 &&
                     (static_cast<size_t>(status.st_size) >= bytes ||
                      (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur &&
                       ftruncate(file.number(), static_cast<off_t>(bytes)) == 0));
  void* const view =
      large ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0)
            : MAP_FAILED;
  Require(view != MAP_FAILED, "there is too little shared memory for the call");
  return {static_cast<char*>(view), [bytes](char* start) { munmap(start, bytes); }};
}

}  // namespace tessocl
