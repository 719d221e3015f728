// SPDX-License-Identifier: Apache-2.0
//
// The backend that sends its work to a server, private or shared.

#ifndef TESSOCL_SERVER_CLIENT_H_
#define TESSOCL_SERVER_CLIENT_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "backend.h"
#include "server/protocol.h"

namespace tessocl {

// It gives up after one timeout, or when some calls in a row get no proper answer.
class Client : public Backend {
 public:
  struct Server {
    std::string title;  // For messages.
    std::function<Channel()> connect;
    int most_failures;
  };

  // Throws Failure unless a server of this protocol answers.
  explicit Client(Server server);

  std::string name() const override { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }
  bool given_up() const override { return given_up_; }
  void Run(Call& call) override;

 private:
  struct Connection {
    Channel channel;
    protocol::SharedMemory memory;
  };
  // Of one, or of none if the connection is lost.
  using Connections = std::list<Connection>;

  Connections Connect(std::string* name = nullptr) const;
  protocol::Reply Ask(Connections& own, Call& call);
  void CountingFailures(const std::function<void()>& talk);

  const Server server_;
  std::string name_;
  std::atomic<int> failures_ = 0;
  std::atomic<bool> given_up_ = false;

  std::mutex mutex_;
  std::condition_variable released_;
  Connections idle_;  // The last used first.
  size_t calls_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_CLIENT_H_
