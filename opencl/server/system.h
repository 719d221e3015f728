// SPDX-License-Identifier: Apache-2.0
//
// What a client and its server need from the operating system: channels, shared memory and a
// process. No descriptor survives exec, takes a standard stream's number or raises SIGPIPE. All
// functions throw Failure.

#ifndef TESSOCL_SERVER_SYSTEM_H_
#define TESSOCL_SERVER_SYSTEM_H_

#ifndef _WIN32
#include <sys/socket.h>
#endif

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "runtime/bytes.h"
#include "runtime/errors.h"

// macOS takes this flag only afterwards.
#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif

namespace tessocl {

// `what`, with the text of the system's last error.
std::string WithLastError(const std::string& what);

// On Windows it is a handle, which has 32 significant bits.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  int number() const { return number_; }

 private:
  int number_;
};

// A stream of bytes in both directions: a Unix socket, or a named pipe on Windows.
class Channel {
 public:
  static std::pair<Descriptor, Descriptor> Pair();
  static Descriptor StandardInput();

  // Each time that a message outlasts the timeout, `overdue` is called. If it is empty, Stuck is
  // thrown. `peer` is the other process, which Windows needs unless that made the pair.
  Channel(Descriptor descriptor, double timeout_seconds, std::function<void()> overdue = nullptr,
          long peer = 0);

  int number() const { return descriptor_.number(); }
  void Send(Bytes bytes) const {
    Transfer(const_cast<void*>(bytes.data), bytes.size, true, nullptr);
  }
  void Receive(MutableBytes bytes) const { Transfer(bytes.data, bytes.size, false, nullptr); }
  template <typename T>
  T Receive() const {
    T value{};
    Receive({&value, sizeof value});
    return value;
  }
  void SendDescriptor(const Descriptor& descriptor) const;
  Descriptor ReceiveDescriptor() const;
  // The peer gets a Hangup, even if a forked child has the descriptor too.
  void Shut() const;

 private:
  void Transfer(void* data, size_t size, bool sending, int* descriptor) const;
  // Returns 0 if nothing has moved within that time.
  size_t Move(void* data, size_t size, bool sending, int* descriptor, double seconds) const;

  Descriptor descriptor_;
  double timeout_seconds_;
  std::function<void()> overdue_;
  [[maybe_unused]] long peer_;
};

// A file in memory, which can only grow, so that no view of it ever loses its pages.
Descriptor NewSharedFile();
// Makes the file at least that large, and maps so much of it.
std::shared_ptr<char> MapSharedFile(const Descriptor& file, size_t bytes);

// The one argument of a hidden process.
constexpr const char* kPrivateArgument = "--private-server";

// A process that ends when its standard input is shut, and when this process ends in any way. It
// gets no other descriptor. This process's `wait` does not see it.
struct HiddenProcess {
  static HiddenProcess Start(const std::string& program, Descriptor input);

  long id;  // 0 if this system needs none.
  // Waits until it has gone, and kills it after that many seconds.
  std::function<void(double seconds)> await;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SYSTEM_H_
