// SPDX-License-Identifier: Apache-2.0
//
// Unix sockets whose every wait is bounded. They raise no SIGPIPE and do not survive exec.

#ifndef TESSOCL_SERVER_SOCKET_H_
#define TESSOCL_SERVER_SOCKET_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/errors.h"

namespace tessocl {

// The peer closed the connection.
struct Hangup : Failure {
  using Failure::Failure;
};

// No process has the socket open: its file is missing, or was left behind.
struct NobodyListens : Failure {
  using Failure::Failure;
};

// `what`, with the text of errno.
std::string WithErrno(const std::string& what);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;

  int number() const { return number_; }

 private:
  int number_;
};

// All functions throw Failure. One Send or Receive that outlasts the timeout throws Stuck.
class Socket {
 public:
  static Socket Connect(const std::string& path, double timeout_seconds);
  // Nothing if no client is waiting.
  static std::optional<Socket> Accept(const Descriptor& listener, double timeout_seconds);
  // Creates the file, with mode 0600.
  static Descriptor Listen(const std::string& path);
  static size_t MaxPathBytes();

  int number() const { return descriptor_.number(); }
  bool PeerIsThisUser() const;

  void Send(const std::vector<Bytes>& pieces) const;
  void Receive(const std::vector<MutableBytes>& pieces) const;

  template <typename T>
  T Receive() const {
    T value{};
    Receive({{&value, sizeof value}});
    return value;
  }

 private:
  Socket(Descriptor descriptor, double timeout_seconds);

  Descriptor descriptor_;
  double timeout_seconds_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SOCKET_H_
