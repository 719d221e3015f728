// SPDX-License-Identifier: Apache-2.0
//
// Serves a backend on a Unix socket, with a thread for each connection.

#ifndef TESSOCL_SERVER_SERVER_H_
#define TESSOCL_SERVER_SERVER_H_

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "server/listener.h"
#include "server/service.h"

namespace tessocl {

class Server {
 public:
  // Creates the socket. Throws Failure.
  Server(const std::string& socket_path, std::shared_ptr<Backend> backend,
         const ServerLimits& limits)
      : Server(std::make_unique<Listener>(socket_path), std::move(backend), limits) {}
  Server(std::unique_ptr<Listener> listener, std::shared_ptr<Backend> backend,
         const ServerLimits& limits);

  // Serves until `stop` is set, the backend is given up or it has been idle too long. Then it
  // removes the socket and waits for the calls in progress. Those that outlast the grace period run
  // on, and own what they use.
  void Run(const std::atomic<bool>& stop);

 private:
  struct Shared;

  void Admit(Socket socket);

  ServerLimits limits_;
  std::shared_ptr<Shared> shared_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SERVER_H_
