// SPDX-License-Identifier: Apache-2.0

#include "server/protocol.h"

namespace tessocl::protocol {

void CheckGreeting(const Greeting& greeting) {
  if (greeting.magic != kMagic) {
    throw Failure("the peer speaks another protocol");
  }
  if (greeting.version != kVersion) {
    throw Failure("the peer speaks version " + std::to_string(greeting.version) +
                  " of the protocol, not " + std::to_string(kVersion));
  }
}

void SendReply(const Socket& socket, Status status, std::string_view text) {
  text = text.substr(0, kMaxTextBytes);
  const ReplyHead head{status, static_cast<uint32_t>(text.size())};
  socket.Send({{&head, sizeof head}, BytesOf(text)});
}

Reply ReceiveReply(const Socket& socket) {
  const auto head = socket.Receive<ReplyHead>();
  if (head.status > Status::kFailed || head.text_bytes > kMaxTextBytes) {
    throw Failure("a reply is malformed");
  }
  Reply reply{head.status, std::string(head.text_bytes, '\0')};
  socket.Receive({{reply.text.data(), reply.text.size()}});
  return reply;
}

Request RequestFor(Call call, const Model& model, size_t line_count) {
  Request request;
  request.call = call;
  model.identity().copy(request.identity.data(), request.identity.size());
  request.model_bytes = static_cast<uint32_t>(model.bytes().size());
  request.line_count = static_cast<uint32_t>(line_count);
  return request;
}

ImageSizes SizesOf(const Request& request) {
  ImageSizes sizes = CheckJob(request.job);
  uint64_t total = sizes.source;
  for (size_t i = 0; i < sizes.results.size(); ++i) {
    if ((request.wanted >> i & 1U) == 0) {
      if (i < sizes.required_results) {
        throw Declined("a required result has no memory");
      }
      sizes.results[i] = 0;
    }
    total += sizes.results[i];
  }
  if (total > kMaxCallBytes) {
    throw Declined("the image and its results are over " + std::to_string(kMaxCallBytes >> 20) +
                   " MB, too much for a server");
  }
  return sizes;
}

}  // namespace tessocl::protocol
