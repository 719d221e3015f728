// SPDX-License-Identifier: Apache-2.0
//
// Plays a peer that misbehaves, for the shell tests. It prints "ready", and runs until it is
// killed.
//
//   bad_peer newer SOCKET   a server of the protocol's next version
//   bad_peer idle SERVER    a client that says nothing

#include <unistd.h>

#include <cstdio>
#include <string>

#include "server/listener.h"

int main(int /*argc*/, char** argv) {
  constexpr double kTimeoutSeconds = 600;
  const auto say_ready = [] {
    std::puts("ready");
    std::fflush(stdout);
  };
  if (std::string(argv[1]) == "idle") {
    const tessocl::Channel server(tessocl::ConnectSocket(argv[2]), kTimeoutSeconds);
    server.Receive<tessocl::protocol::Greeting>();
    say_ready();
    return pause();
  }
  const tessocl::Listener listener(argv[2]);
  say_ready();
  const tessocl::protocol::Greeting greeting{tessocl::protocol::kMagic,
                                             tessocl::protocol::kVersion + 1};
  for (;;) {
    try {
      tessocl::Channel(listener.Accept(kTimeoutSeconds), kTimeoutSeconds)
          .Send({&greeting, sizeof greeting});
    } catch (const tessocl::Hangup&) {
      // The client may leave first.
    }
  }
}
