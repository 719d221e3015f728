// SPDX-License-Identifier: Apache-2.0

#include "server/socket.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "runtime/os.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

// The system may grant less.
constexpr int kSendBufferBytes = 1 << 20;
// IOV_MAX on Linux, macOS and the BSDs.
constexpr size_t kMaxPieces = 1024;

#ifdef SOCK_CLOEXEC
constexpr int kSendFlags = MSG_NOSIGNAL;

int NewSocket() {
  return os::AboveStandardStreams(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

int AcceptSocket(int listener) {
  return accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
}
#else
// macOS takes these flags only afterwards.
constexpr int kSendFlags = 0;

int WithFlags(int number) {
  if (number >= 0) {
    const int yes = 1;
    fcntl(number, F_SETFD, FD_CLOEXEC);
    fcntl(number, F_SETFL, O_NONBLOCK);
    setsockopt(number, SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes);
  }
  return number;
}

int NewSocket() {
  return WithFlags(os::AboveStandardStreams(socket(AF_UNIX, SOCK_STREAM, 0)));
}

int AcceptSocket(int listener) {
  return WithFlags(accept(listener, nullptr, nullptr));
}
#endif

std::optional<uid_t> PeerUser(int number) {
#ifdef __linux__
  ucred peer{};
  socklen_t size = sizeof peer;
  const bool known = getsockopt(number, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
  return known ? std::optional(peer.uid) : std::nullopt;
#else
  uid_t user = 0;
  gid_t group = 0;
  return getpeereid(number, &user, &group) == 0 ? std::optional(user) : std::nullopt;
#endif
}

Descriptor OpenSocket() {
  const int number = NewSocket();
  if (number < 0) {
    throw Failure(WithErrno("cannot open a socket"));
  }
  return Descriptor(number);
}

sockaddr_un AddressOf(const std::string& path) {
  if (path.empty() || path.size() > Socket::MaxPathBytes()) {
    throw Failure("a socket's path must have from 1 to " + std::to_string(Socket::MaxPathBytes()) +
                  " bytes: " + path);
  }
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, path.size());
  return address;
}

// The part of some pieces of memory that has not crossed the socket yet.
class Remainder {
 public:
  template <typename Piece>
  explicit Remainder(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (piece.size != 0) {
        pieces_.push_back({const_cast<void*>(static_cast<const void*>(piece.data)), piece.size});
      }
    }
  }

  bool empty() const { return first_ == pieces_.size(); }

  msghdr Message() {
    msghdr message{};
    message.msg_iov = &pieces_[first_];
    message.msg_iovlen =
        static_cast<decltype(message.msg_iovlen)>(std::min(pieces_.size() - first_, kMaxPieces));
    return message;
  }

  void Advance(size_t bytes) {
    for (; !empty() && bytes >= pieces_[first_].iov_len; ++first_) {
      bytes -= pieces_[first_].iov_len;
    }
    if (bytes != 0) {
      pieces_[first_].iov_base = static_cast<char*>(pieces_[first_].iov_base) + bytes;
      pieces_[first_].iov_len -= bytes;
    }
  }

 private:
  std::vector<iovec> pieces_;
  size_t first_ = 0;
};

// The timeout covers the whole transfer, so a peer cannot prolong it byte by byte.
void Transfer(int number, short direction, Remainder rest, double timeout_seconds) {
  const Stopwatch stopwatch;
  while (!rest.empty()) {
    msghdr message = rest.Message();
    const ssize_t moved =
        direction == POLLOUT ? sendmsg(number, &message, kSendFlags) : recvmsg(number, &message, 0);
    if (moved > 0) {
      rest.Advance(static_cast<size_t>(moved));
      continue;
    }
    if (moved == 0 || errno == EPIPE || errno == ECONNRESET) {
      throw Hangup("the connection was closed");
    }
    if (errno != EAGAIN && errno != EINTR) {
      throw Failure(WithErrno("the connection failed"));
    }
    const double milliseconds_left = timeout_seconds * 1000 - stopwatch.Milliseconds();
    if (milliseconds_left <= 0) {
      throw Stuck("the connection timed out");
    }
    pollfd waited{number, direction, 0};
    poll(&waited, 1, static_cast<int>(milliseconds_left) + 1);
  }
}

}  // namespace

std::string WithErrno(const std::string& what) {
  return what + ": " + std::generic_category().message(errno);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Socket::Socket(Descriptor descriptor, double timeout_seconds)
    : descriptor_(std::move(descriptor)), timeout_seconds_(timeout_seconds) {
  setsockopt(number(), SOL_SOCKET, SO_SNDBUF, &kSendBufferBytes, sizeof kSendBufferBytes);
}

size_t Socket::MaxPathBytes() {
  return sizeof(sockaddr_un::sun_path) - 1;
}

Socket Socket::Connect(const std::string& path, double timeout_seconds) {
  const sockaddr_un address = AddressOf(path);
  Descriptor own = OpenSocket();
  if (connect(own.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    if (errno == ECONNREFUSED || errno == ENOENT) {
      throw NobodyListens(WithErrno("nothing listens there"));
    }
    throw Failure(WithErrno("cannot connect"));
  }
  return {std::move(own), timeout_seconds};
}

std::optional<Socket> Socket::Accept(const Descriptor& listener, double timeout_seconds) {
  const int number = AcceptSocket(listener.number());
  if (number >= 0) {
    return Socket(Descriptor(number), timeout_seconds);
  }
  if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED) {
    return std::nullopt;
  }
  throw Failure(WithErrno("cannot accept a connection"));
}

Descriptor Socket::Listen(const std::string& path) {
  const sockaddr_un address = AddressOf(path);
  Descriptor own = OpenSocket();
  // Nobody can connect before listen(), so the mode is in time.
  if (bind(own.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || listen(own.number(), SOMAXCONN) != 0) {
    throw Failure(WithErrno("cannot listen at " + path));
  }
  return own;
}

bool Socket::PeerIsThisUser() const {
  return PeerUser(number()) == geteuid();
}

void Socket::Send(const std::vector<Bytes>& pieces) const {
  Transfer(number(), POLLOUT, Remainder(pieces), timeout_seconds_);
}

void Socket::Receive(const std::vector<MutableBytes>& pieces) const {
  Transfer(number(), POLLIN, Remainder(pieces), timeout_seconds_);
}

}  // namespace tessocl
