// SPDX-License-Identifier: Apache-2.0

#include "server/protocol.h"

#include <algorithm>

#include "runtime/stopwatch.h"

namespace tessocl {

// The timeout covers the whole message, so a peer cannot prolong it byte by byte.
void Channel::Transfer(void* data, size_t size, bool sending, int* descriptor) const {
  Stopwatch stopwatch;
  for (size_t done = 0; done < size;) {
    const double left = std::max(0.0, timeout_seconds_ - stopwatch.Milliseconds() / 1000);
    done += Move(static_cast<char*>(data) + done, size - done, sending, descriptor, left);
    if (done < size && left == 0) {
      if (!overdue_) {
        throw Stuck("the connection timed out");
      }
      overdue_();
      stopwatch = {};
    }
  }
}

namespace protocol {

Name NameOf(std::string_view text) {
  Name name{};
  Require(text.size() <= name.size(), "a name is too long for a server");
  text.copy(name.data(), name.size());
  return name;
}

std::string TextOf(const Name& name) {
  return {name.begin(), std::find(name.begin(), name.end(), '\0')};
}

void CheckGreeting(const Greeting& greeting) {
  if (greeting.magic != kMagic) {
    throw Failure("the peer speaks another protocol");
  }
  if (greeting.version != kVersion) {
    throw Failure("the peer speaks version " + std::to_string(greeting.version) +
                  " of the protocol, not " + std::to_string(kVersion));
  }
}

void SendReply(const Channel& channel, const Reply& reply, const std::vector<Place>& places) {
  const ReplyHead head{reply.status,
                       static_cast<uint32_t>(std::min(reply.text.size(), kMaxTextBytes)),
                       static_cast<uint32_t>(std::min(reply.log.size(), kMaxLogBytes))};
  std::string message(reinterpret_cast<const char*>(&head), sizeof head);
  message.append(reply.text, 0, head.text_bytes).append(reply.log, 0, head.log_bytes);
  message.append(reinterpret_cast<const char*>(places.data()), BytesOf(places).size);
  channel.Send(BytesOf(message));
}

Reply ReceiveReply(const Channel& channel) {
  const auto head = channel.Receive<ReplyHead>();
  if (head.status > Status::kGivenUp || head.text_bytes > kMaxTextBytes ||
      head.log_bytes > kMaxLogBytes) {
    throw Failure("a reply is malformed");
  }
  Reply reply{head.status, std::string(head.text_bytes, '\0'), std::string(head.log_bytes, '\0')};
  channel.Receive({reply.text.data(), reply.text.size()});
  channel.Receive({reply.log.data(), reply.log.size()});
  return reply;
}

char* SharedMemory::At(Place place) {
  // Pages are taken only as they are touched, but each view has to fault them in anew.
  constexpr size_t kLeastViewBytes = size_t{64} << 20;
  constexpr uint64_t kMostBytes = std::min<uint64_t>(uint64_t{1} << 34, SIZE_MAX / 2);
  Require(place.bytes <= kMostBytes && place.offset <= kMostBytes - place.bytes,
          "the call is too large for a server");
  const auto end = static_cast<size_t>(place.offset + place.bytes);
  if (!view_ || end > view_bytes_) {
    const size_t bytes = RoundUp(std::max(end + 1, view_bytes_ + view_bytes_ / 2), kLeastViewBytes);
    earlier_views_.push_back(view_);
    view_ = MapSharedFile(file_, bytes);
    view_bytes_ = bytes;
  }
  used_bytes_ = std::max(used_bytes_, end);
  return view_.get() + place.offset;
}

}  // namespace protocol
}  // namespace tessocl
