// SPDX-License-Identifier: Apache-2.0
//
// The server's side of its connections, with a thread for each: it checks the requests and hands
// them to a backend.
//
// A client can change the shared memory at any time. So only bytes and words, which may hold any
// bits, are read in place. All else is copied first, and results are never read back.

#ifndef TESSOCL_SERVER_SERVICE_H_
#define TESSOCL_SERVER_SERVICE_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "backend.h"
#include "common/settings.h"
#include "network/model.h"
#include "runtime/recently_used.h"
#include "runtime/stopwatch.h"
#include "server/protocol.h"

namespace tessocl {

struct ServerLimits {
  size_t calls = 256;
  // Inputs and results: of one call, and of all that are in progress.
  size_t call_bytes = size_t{512} << 20;
  size_t buffer_bytes = size_t{2048} << 20;
  size_t models = 16;
  // How long a client may take over one message, or stay silent between calls.
  double timeout_seconds = GetSettings().timeout_seconds;
  // How long a call waits for memory before it is declined.
  double queue_seconds = 1;
  // Set in a private server, which waits for its client for ever, and says nothing of its own. It
  // gives the log's new lines.
  std::function<std::string()> private_log = nullptr;
};

// Any thread may call any function.
class Service : public std::enable_shared_from_this<Service> {
 public:
  Service(std::shared_ptr<Backend> backend, ServerLimits limits);

  Backend& backend() const { return *backend_; }
  // Whatever goes wrong with a connection costs only that connection.
  void Admit(Descriptor connection);
  // 0 while a call is in progress.
  double IdleSeconds();
  // Waits at most that long for the calls in progress.
  void Drain(double seconds);

 private:
  class Lease;
  using Memories = std::list<protocol::SharedMemory>;

  void Serve(const Channel& channel);
  void Answer(const Channel& channel, protocol::SharedMemory& memory);
  protocol::Status Run(const protocol::Request& request, const std::vector<protocol::Array>& arrays,
                       protocol::SharedMemory& memory, Lease& lease,
                       std::vector<protocol::Place>& places);
  void Note(LogLevel level, const std::string& message) const;

  const std::shared_ptr<Backend> backend_;
  const ServerLimits limits_;
  RecentlyUsed<Model> models_;

  std::mutex mutex_;
  std::condition_variable ended_;
  size_t calls_ = 0;
  size_t leased_bytes_ = 0;
  Stopwatch since_last_call_;
  // Of clients that have gone, since faulting fresh pages in costs more than filling them.
  Memories spare_;
  size_t spare_bytes_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SERVICE_H_
