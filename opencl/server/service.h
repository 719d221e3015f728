// SPDX-License-Identifier: Apache-2.0
//
// The server's side of one call: it checks the request and hands it to a backend.

#ifndef TESSOCL_SERVER_SERVICE_H_
#define TESSOCL_SERVER_SERVICE_H_

#include <cstddef>
#include <memory>

#include "backend.h"
#include "common/settings.h"
#include "server/buffer_pool.h"
#include "server/model_cache.h"
#include "server/protocol.h"

namespace tessocl {

struct ServerLimits {
  size_t connections = 256;
  size_t buffer_bytes = size_t{2048} << 20;
  size_t models = 16;
  // How long a client may take over one message.
  double timeout_seconds = GetSettings().timeout_seconds;
  // How long a call waits for buffers before it is declined.
  double queue_seconds = 1;
  // How soon an idle server notices that it must stop.
  double tick_seconds = 0.2;
  // How long it stays without a call; 0 for ever.
  double idle_seconds = 0;
  // How long the calls in progress get when the server stops.
  double grace_seconds = 3;
};

class Service {
 public:
  Service(std::shared_ptr<Backend> backend, const ServerLimits& limits);

  Backend& backend() const { return *backend_; }

  // Any thread may call it. Throws Failure if the client is malformed, stalls or goes away.
  void Answer(const Socket& socket);

 private:
  void Dispatch(const Socket& socket, const protocol::Request& request);
  void RunImage(const Socket& socket, const protocol::Request& request);
  void RunLines(const Socket& socket, const protocol::Request& request);
  ModelPtr ObtainModel(const Socket& socket, const protocol::Request& request);

  std::shared_ptr<Backend> backend_;
  BufferPool buffers_;
  ModelCache models_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SERVICE_H_
