// SPDX-License-Identifier: Apache-2.0
//
// Plays a peer that misbehaves, for the shell tests. It prints "ready", and runs until it is
// killed.
//
//   bad_peer newer SOCKET               a server of the protocol's next version
//   bad_peer relay SOCKET SERVER BYTES  stands for SERVER, but hangs up after BYTES of an answer
//   bad_peer idle SERVER                a client that says nothing

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "server/listener.h"
#include "server/protocol.h"

namespace tessocl {
namespace {

constexpr double kTimeoutSeconds = 600;

void SayReady() {
  std::puts("ready");
  std::fflush(stdout);
}

[[noreturn]] void Serve(const std::string& path, const std::function<void(const Socket&)>& talk) {
  const Listener listener(path);
  SayReady();
  for (;;) {
    if (auto socket = listener.Accept(kTimeoutSeconds, kTimeoutSeconds)) {
      std::thread([talk, client = std::move(*socket)] {
        try {
          talk(client);
        } catch (const Hangup&) {
          // The client may leave first.
        }
      }).detach();
    }
  }
}

size_t PassOn(const Socket& from, const Socket& to, size_t limit) {
  std::array<char, 65536> buffer{};
  const ssize_t size = read(from.number(), buffer.data(), std::min(limit, buffer.size()));
  if (size <= 0) {
    throw Hangup("the connection was closed");
  }
  to.Send({{buffer.data(), static_cast<size_t>(size)}});
  return static_cast<size_t>(size);
}

void Relay(const Socket& client, const Socket& server, size_t bytes_left) {
  while (bytes_left != 0) {
    std::array<pollfd, 2> waited = {{{client.number(), POLLIN, 0}, {server.number(), POLLIN, 0}}};
    poll(waited.data(), waited.size(), -1);
    if (waited[0].revents != 0) {
      PassOn(client, server, SIZE_MAX);
    }
    if (waited[1].revents != 0) {
      bytes_left -= PassOn(server, client, bytes_left);
    }
  }
}

int Main(const std::vector<std::string>& words) {
  if (words.at(0) == "newer") {
    Serve(words.at(1), [](const Socket& client) {
      const protocol::Greeting greeting{protocol::kMagic, protocol::kVersion + 1};
      client.Send({{&greeting, sizeof greeting}});
    });
  }
  if (words.at(0) == "relay") {
    Serve(words.at(1), [&](const Socket& client) {
      Relay(client, Socket::Connect(words.at(2), kTimeoutSeconds), std::stoul(words.at(3)));
    });
  }
  // An earlier client may still hold the place.
  for (;;) {
    const Socket server = Socket::Connect(words.at(1), kTimeoutSeconds);
    server.Receive<protocol::Greeting>();
    if (protocol::ReceiveReply(server).status == protocol::Status::kGoOn) {
      SayReady();
      return pause();
    }
  }
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  return tessocl::Main({argv + 1, argv + argc});
}
