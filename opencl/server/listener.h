// SPDX-License-Identifier: Apache-2.0
//
// The listening socket of the shared server, which `tesseract-opencl serve` runs. It accepts
// clients and passes them to the Service, and it creates and removes the socket's file.

#ifndef TESSOCL_SERVER_LISTENER_H_
#define TESSOCL_SERVER_LISTENER_H_

#include <sys/stat.h>

#include <atomic>
#include <memory>
#include <string>

#include "server/service.h"
#include "server/socket.h"

namespace tessocl {

class Listener {
 public:
  // Throws Failure unless nothing is at `path`, or only a socket that no process listens on.
  static void CheckVacant(const std::string& path);

  // The socket that a service manager has passed by systemd's convention, or null. Its file stays
  // the manager's. Throws Failure.
  static std::unique_ptr<Listener> Inherit();

  // Replaces such a socket. Throws Failure.
  explicit Listener(std::string path);
  ~Listener() { RemoveFile(); }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  const std::string& path() const { return path_; }

  // It has the number -1 if no client comes within `wait_seconds`. Throws Failure.
  Descriptor Accept(double wait_seconds) const;
  // Passes the clients on until `stop` is set, the backend is given up, or there has been no call
  // for `idle_seconds`, unless that is 0. Then it removes the socket.
  void Serve(Service& service, const std::atomic<bool>& stop, double idle_seconds) const;
  // Leaves a file alone that someone has put in its place.
  void RemoveFile() const;

 private:
  Listener(std::string path, Descriptor descriptor);

  std::string path_;
  struct stat file_ {};
  Descriptor descriptor_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_LISTENER_H_
