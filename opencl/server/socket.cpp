// SPDX-License-Identifier: Apache-2.0

#include "server/socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "runtime/os.h"
#include "server/client.h"

namespace tessocl {
namespace {

constexpr size_t kMaxPathBytes = sizeof(sockaddr_un::sun_path) - 1;
constexpr int kMostFailures = 3;
constexpr const char* kName = "/tesseract-opencl.sock";

// Empty unless it is this user's: `su` and containers pass on another's.
std::string RuntimeDirectory() {
  const std::string path = Getenv("XDG_RUNTIME_DIR");
  struct stat status {};
  const bool ours = path[0] == '/' && stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                    status.st_uid == geteuid();
  return ours ? path : "";
}

// For a client, in the order to try them. A job of cron's and a login differ in their variables.
std::vector<std::string> DefaultSockets() {
  const std::string spare = os::SpareDirectory().string() + kName;
  if (const std::string runtime = RuntimeDirectory(); !runtime.empty()) {
    return {runtime + kName, spare};
  }
  // Where systemd has the directory.
  return {spare, "/run/user/" + std::to_string(geteuid()) + kName};
}

// `use` is connect or bind.
Descriptor OpenSocket(const std::string& path, int (*use)(int, const sockaddr*, socklen_t),
                      bool& used) {
  if (path.empty() || path.size() > kMaxPathBytes) {
    throw Failure("a socket's path must have from 1 to " + std::to_string(kMaxPathBytes) +
                  " bytes: " + path);
  }
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, path.size());
  Descriptor own(os::AboveStandardStreams(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)));
  used = own.number() >= 0 && fcntl(own.number(), F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(own.number(), F_SETFL, O_NONBLOCK) == 0 &&
         use(own.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  return own;
}

std::shared_ptr<Backend> ClientAt(const std::string& given, double timeout_seconds) {
  // The program may change its directory between calls.
  std::error_code error;
  const std::string absolute = std::filesystem::absolute(given, error).string();
  const std::string path = error || absolute.size() > kMaxPathBytes ? given : absolute;
  const auto connect = [=] {
    Descriptor socket = ConnectSocket(path);
    RequireOwnUser(socket);
    return Channel(std::move(socket), timeout_seconds);
  };
  return std::make_shared<Client>(Client::Server{"the server at " + path, connect, kMostFailures});
}

}  // namespace

std::string PrepareDefaultSocket() {
  if (RuntimeDirectory().empty() && !os::EnsurePrivateDirectory(os::SpareDirectory())) {
    throw Failure("cannot have " + os::SpareDirectory().string() +
                  " as a private directory; set TMPDIR, or name a socket");
  }
  return DefaultSockets().front();
}

Descriptor ConnectSocket(const std::string& path) {
  bool connected = false;
  Descriptor own = OpenSocket(path, connect, connected);
  if (!connected && (errno == ECONNREFUSED || errno == ENOENT)) {
    throw NobodyListens(WithLastError("nothing listens there"));
  }
  if (!connected) {
    throw Failure(WithLastError("cannot connect"));
  }
  return own;
}

Descriptor ListenAt(const std::string& path) {
  bool bound = false;
  Descriptor own = OpenSocket(path, bind, bound);
  // Nobody can connect before listen(), so the mode is in time.
  if (!bound || chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 ||
      listen(own.number(), SOMAXCONN) != 0) {
    throw Failure(WithLastError("cannot listen at " + path));
  }
  return own;
}

void RequireOwnUser(const Descriptor& socket) {
#ifdef __linux__
  ucred peer{};
  socklen_t size = sizeof peer;
  const bool own = getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
                   peer.uid == geteuid();
#else
  uid_t user = 0;
  gid_t group = 0;
  const bool own = getpeereid(socket.number(), &user, &group) == 0 && user == geteuid();
#endif
  if (!own) {
    throw Failure("the peer belongs to another user");
  }
}

std::shared_ptr<Backend> ConnectToServer(const std::string& path, double timeout_seconds) {
  if (Normalize(path) != "auto") {
    return ClientAt(path, timeout_seconds);
  }
  std::string causes;
  for (const std::string& usual : DefaultSockets()) {
    try {
      return ClientAt(usual, timeout_seconds);
    } catch (const Stuck&) {
      throw;
    } catch (const Failure& failure) {
      causes.append(causes.empty() ? "" : "; ").append(failure.what());
    }
  }
  throw Failure(causes);
}

}  // namespace tessocl
