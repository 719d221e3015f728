// SPDX-License-Identifier: Apache-2.0
//
// What crosses the socket. A connection carries one call, so neither side keeps any state that a
// fork or a restart could spoil: a model or a page's image that the server lacks is sent again.
// Numbers are in the host's byte order.
//
//   server                                   client
//   Greeting, then kGoOn or kDeclined
//     with the device's name            ->
//                                       <-   Request, and a LineHead for each line
//   kSendModel, if it lacks the model   ->
//                                       <-   the model's bytes
//   kGoOn, for lines, or for an image
//     that it lacks                     ->
//                                       <-   the source, or each line's pixels
//   kResults, then the results' lengths
//     and the results, or a byte for
//     each line and the outputs of those
//     where it is 1                     ->
//   kDone                               ->
//
// kDeclined, kSourceLost or kFailed, with the reason, may stand for any reply and ends the call.

#ifndef TESSOCL_SERVER_PROTOCOL_H_
#define TESSOCL_SERVER_PROTOCOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "image/stages.h"
#include "network/model.h"
#include "server/socket.h"

namespace tessocl::protocol {

constexpr uint32_t kMagic = 0x4c434f54;
// It must change with any message, with the layout of Model::bytes() and with a stage's meaning.
constexpr uint32_t kVersion = 2;

constexpr size_t kMaxTextBytes = 1024;
constexpr size_t kMaxLines = 1024;
// A call's inputs and results together.
constexpr size_t kMaxCallBytes = size_t{512} << 20;

// The same in every version.
struct Greeting {
  uint32_t magic = kMagic;
  uint32_t version = kVersion;
};

enum class Call : uint32_t { kPrepareImageStage, kRunImage, kPrepareModel, kRunLines, kForgetPage };

struct Request {
  Greeting greeting;
  Call call = Call::kPrepareImageStage;
  // For images. Bit i of `wanted` asks for result i.
  uint32_t wanted = 0;
  std::array<char, 32> stage{};
  ImageShape job;
  uint64_t page = 0;
  uint32_t source_number = 0;
  uint32_t has_source = 0;
  std::array<uint32_t, kMostResults> keep_as{};
  // For the network.
  std::array<char, kHashLength> identity{};
  uint32_t model_bytes = 0;
  uint32_t line_count = 0;
};

struct LineHead {
  int32_t width = 0;
  std::array<float, kGreyLevels> levels{};
};

static_assert(sizeof(Request) == 216 && sizeof(LineHead) == 1028, "kVersion must change");

enum class Status : uint32_t {
  kGoOn,
  kSendModel,
  kResults,
  kDone,
  kDeclined,
  kSourceLost,
  kFailed
};

struct ReplyHead {
  Status status = Status::kDone;
  uint32_t text_bytes = 0;
};

struct Reply {
  Status status;
  std::string text;
};

// Throws Failure for another protocol or version.
void CheckGreeting(const Greeting& greeting);

// Cuts the text to kMaxTextBytes.
void SendReply(const Socket& socket, Status status, std::string_view text = {});
// Throws Failure for a malformed one.
Reply ReceiveReply(const Socket& socket);

Request RequestFor(Call call, const Model& model, size_t line_count);

Request RequestFor(Call call, const ImageStage& stage);
Request RequestFor(const ImageCall& call);

using ResultLengths = std::array<uint64_t, kMostResults>;

// Both throw Declined.
ImageJob JobOf(const Request& request);
// CheckJob's sizes, with 0 for the results that are not wanted.
ImageSizes SizesOf(const Request& request);

}  // namespace tessocl::protocol

#endif  // TESSOCL_SERVER_PROTOCOL_H_
