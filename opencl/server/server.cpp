// SPDX-License-Identifier: Apache-2.0

#include "server/server.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/log.h"
#include "runtime/os.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

using Seconds = std::chrono::duration<double>;

void Greet(const Socket& socket, protocol::Status status, const Backend& backend) {
  const protocol::Greeting greeting;
  socket.Send({{&greeting, sizeof greeting}});
  protocol::SendReply(socket, status, backend.name());
}

// Whatever goes wrong with a connection costs only that connection.
template <typename Work>
void Contained(const Work& work) {
  try {
    work();
  } catch (const Hangup&) {
    // A client's first connection only reads the greeting.
    Log(LogLevel::kDebug, "a client hung up");
  } catch (const std::exception& error) {
    Log(LogLevel::kError, std::string("dropped a connection: ") + error.what());
  }
}

}  // namespace

struct Server::Shared {
  Shared(std::shared_ptr<Backend> backend, const ServerLimits& limits)
      : service(std::move(backend), limits) {}

  bool Enter(size_t limit) {
    const std::lock_guard lock(mutex);
    const bool room = connections < limit;
    connections += room ? 1 : 0;
    return room;
  }

  void Leave() {
    const std::lock_guard lock(mutex);
    --connections;
    since_last_call = {};
    left.notify_all();
  }

  bool Idle(double seconds) {
    const std::lock_guard lock(mutex);
    return seconds > 0 && connections == 0 && since_last_call.Milliseconds() > 1000 * seconds;
  }

  Service service;
  std::mutex mutex;
  std::condition_variable left;
  size_t connections = 0;
  Stopwatch since_last_call;
};

Server::Server(std::unique_ptr<Listener> listener, std::shared_ptr<Backend> backend,
               const ServerLimits& limits)
    : limits_(limits),
      shared_(std::make_shared<Shared>(std::move(backend), limits)),
      listener_(std::move(listener)) {}

void Server::Run(const std::atomic<bool>& stop) {
  while (!stop && !shared_->service.backend().given_up() && !shared_->Idle(limits_.idle_seconds)) {
    try {
      if (auto socket = listener_->Accept(limits_.tick_seconds, limits_.timeout_seconds)) {
        Contained([&] { Admit(std::move(*socket)); });
      }
    } catch (const Failure& failure) {
      // Out of descriptors, most likely. The calls in progress will free some.
      Log(LogLevel::kError, failure.what());
      std::this_thread::sleep_for(Seconds(limits_.tick_seconds));
    }
  }
  listener_->RemoveFile();
  std::unique_lock lock(shared_->mutex);
  shared_->left.wait_for(lock, Seconds(limits_.grace_seconds),
                         [&] { return shared_->connections == 0; });
}

void Server::Admit(Socket socket) {
  if (!socket.PeerIsThisUser()) {
    throw Failure("the client belongs to another user");
  }
  const auto owned = std::make_shared<Socket>(std::move(socket));
  if (!shared_->Enter(limits_.connections)) {
    // A new socket's buffer has room for a greeting, so this does not wait.
    Greet(*owned, protocol::Status::kDeclined, shared_->service.backend());
    Log(LogLevel::kInfo, "declined a call: too many connections");
    return;
  }
  try {
    os::StartThread([shared = shared_, owned] {
      Contained([&] {
        Greet(*owned, protocol::Status::kGoOn, shared->service.backend());
        shared->service.Answer(*owned);
      });
      shared->Leave();
    });
  } catch (...) {
    shared_->Leave();
    throw;
  }
}

}  // namespace tessocl
