// SPDX-License-Identifier: Apache-2.0
//
// Where a server and its clients meet if the user names no socket.

#ifndef TESSOCL_SERVER_DEFAULT_SOCKET_H_
#define TESSOCL_SERVER_DEFAULT_SOCKET_H_

#include <string>
#include <vector>

namespace tessocl {

// For a client, in the order to try them. A job of cron's and a login differ in their variables.
std::vector<std::string> DefaultSockets();

// For a server: the first of those, with its directory made. Throws Failure.
std::string PrepareDefaultSocket();

}  // namespace tessocl

#endif  // TESSOCL_SERVER_DEFAULT_SOCKET_H_
