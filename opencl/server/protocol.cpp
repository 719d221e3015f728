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

Request RequestFor(Call call, const ImageStage& stage) {
  Request request;
  request.call = call;
  std::string_view(stage.name).copy(request.stage.data(), request.stage.size() - 1);
  return request;
}

Request RequestFor(const ImageCall& call) {
  Request request = RequestFor(Call::kRunImage, *call.job.stage);
  for (size_t i = 0; i < kMostResults; ++i) {
    request.wanted |= call.results[i] != nullptr || call.rooms[i] ? 1U << i : 0;
  }
  request.job = call.job;
  request.page = call.page;
  request.source_number = call.source_number;
  request.has_source = call.source != nullptr ? 1 : 0;
  request.keep_as = call.keep_as;
  return request;
}

ImageJob JobOf(const Request& request) {
  const ImageStage* const stage =
      request.stage.back() == '\0' ? FindImageStage(request.stage.data()) : nullptr;
  Require(stage != nullptr, "the server does not know the stage");
  return {request.job, stage};
}

ImageSizes SizesOf(const Request& request) {
  ImageSizes sizes = CheckJob(JobOf(request));
  uint64_t total = sizes.source;
  for (size_t i = 0; i < kMostResults; ++i) {
    sizes.results[i] = (request.wanted >> i & 1U) != 0 ? sizes.results[i] : 0;
    total += sizes.results[i] != kOpenLength ? sizes.results[i] : 0;
  }
  if (total > kMaxCallBytes) {
    throw Declined("the image and its results are over " + std::to_string(kMaxCallBytes >> 20) +
                   " MB, too much for a server");
  }
  return sizes;
}

}  // namespace tessocl::protocol
