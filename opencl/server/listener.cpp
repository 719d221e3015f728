// SPDX-License-Identifier: Apache-2.0

#include "server/listener.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "runtime/log.h"

namespace tessocl {
namespace {

// Keeps two servers that start together from taking each other's socket for a stale one. The wait
// is bounded, since any user can lock a shared directory.
Descriptor LockDirectoryOf(const std::string& path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path() / ".";
  Descriptor directory(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (flock(directory.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return directory;
}

Descriptor Claim(const std::string& path, struct stat& file) {
  const Descriptor lock = LockDirectoryOf(path);
  Listener::CheckVacant(path);
  unlink(path.c_str());
  Descriptor descriptor = ListenAt(path);
  lstat(path.c_str(), &file);
  return descriptor;
}

}  // namespace

void Listener::CheckVacant(const std::string& path) {
  struct stat file {};
  if (lstat(path.c_str(), &file) == 0 && !S_ISSOCK(file.st_mode)) {
    throw Failure(path + " exists and is not a socket");
  }
  try {
    ConnectSocket(path);
  } catch (const NobodyListens&) {
    return;
  } catch (const Failure& failure) {
    throw Failure("cannot use " + path + ": " + failure.what());
  }
  throw Failure("a server already listens at " + path);
}

Listener::Listener(std::string path) : path_(std::move(path)), descriptor_(Claim(path_, file_)) {}

Listener::Listener(std::string path, Descriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

std::unique_ptr<Listener> Listener::Inherit() {
  constexpr int kFirstPassed = 3;
  if (Getenv("LISTEN_PID") != std::to_string(getpid())) {
    return nullptr;
  }
  sockaddr_un address{};
  socklen_t size = sizeof address - 1;
  if (Getenv("LISTEN_FDS") != "1" ||
      getsockname(kFirstPassed, reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
      address.sun_family != AF_UNIX) {
    throw Failure("the service manager must pass one Unix socket");
  }
  fcntl(kFirstPassed, F_SETFD, FD_CLOEXEC);
  fcntl(kFirstPassed, F_SETFL, O_NONBLOCK);
  return std::unique_ptr<Listener>(new Listener(address.sun_path, Descriptor(kFirstPassed)));
}

Descriptor Listener::Accept(double wait_seconds) const {
  pollfd waited{descriptor_.number(), POLLIN, 0};
  poll(&waited, 1, static_cast<int>(wait_seconds * 1000));
  Descriptor client(accept(descriptor_.number(), nullptr, nullptr));
  if (client.number() >= 0) {
    fcntl(client.number(), F_SETFD, FD_CLOEXEC);
  } else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
    // Out of descriptors, most likely. Connections that end will free some.
    std::this_thread::sleep_for(std::chrono::duration<double>(wait_seconds));
    throw Failure(WithLastError("cannot accept a connection"));
  }
  return client;
}

void Listener::Serve(Service& service, const std::atomic<bool>& stop, double idle_seconds) const {
  constexpr double kTickSeconds = 0.2;
  while (!stop && !service.backend().given_up() &&
         (idle_seconds == 0 || service.IdleSeconds() <= idle_seconds)) {
    try {
      if (Descriptor client = Accept(kTickSeconds); client.number() >= 0) {
        RequireOwnUser(client);
        service.Admit(std::move(client));
      }
    } catch (const std::exception& error) {
      Log(LogLevel::kError, std::string("dropped a connection: ") + error.what());
    }
  }
  RemoveFile();
}

void Listener::RemoveFile() const {
  struct stat file {};
  if (lstat(path_.c_str(), &file) == 0 && file.st_dev == file_.st_dev &&
      file.st_ino == file_.st_ino) {
    unlink(path_.c_str());
  }
}

}  // namespace tessocl
