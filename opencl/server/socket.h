// SPDX-License-Identifier: Apache-2.0
//
// Creates, and connects to, the Unix socket of a shared server. Each side refuses a peer that
// belongs to another user.

#ifndef TESSOCL_SERVER_SOCKET_H_
#define TESSOCL_SERVER_SOCKET_H_

#include <memory>
#include <string>

#include "backend.h"
#include "common/settings.h"
#include "server/system.h"

namespace tessocl {

// No process has the socket open: its file is missing, or was left behind.
struct NobodyListens : Failure {
  using Failure::Failure;
};

// All of these throw Failure.
// Where a server listens if the user names no socket. It makes the directory.
std::string PrepareDefaultSocket();
Descriptor ConnectSocket(const std::string& path);
// Creates the file, with mode 0600.
Descriptor ListenAt(const std::string& path);
void RequireOwnUser(const Descriptor& socket);

// The client of the server at `path`, for which "auto" stands for the default sockets.
std::shared_ptr<Backend> ConnectToServer(const std::string& path,
                                         double timeout_seconds = GetSettings().timeout_seconds);

}  // namespace tessocl

#endif  // TESSOCL_SERVER_SOCKET_H_
