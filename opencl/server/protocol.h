// SPDX-License-Identifier: Apache-2.0
//
// The messages between a client and its server. A call's arrays lie in memory that the two share,
// so only their offsets and lengths are sent. Numbers are in the machine's own byte order.
//
//   server                                              client
//   Greeting, a reply with the device's name, and
//     the descriptor of the shared memory          ->
//                                                  <-   Request, and an Array for each input and
//                                                         result
//   a reply; with kDone, a Place for each result   ->
//                                                  <-   the next Request, and so on
//
// A model or a page's array that the server lacks is sent again, so a restart spoils nothing.

#ifndef TESSOCL_SERVER_PROTOCOL_H_
#define TESSOCL_SERVER_PROTOCOL_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/system.h"

namespace tessocl::protocol {

constexpr uint32_t kMagic = 0x4c434f54;
// It must change with any message, with the layout of Model::bytes() and with a stage's meaning.
constexpr uint32_t kVersion = 3;

constexpr size_t kMaxTextBytes = 1024;
constexpr size_t kMaxLogBytes = size_t{1} << 16;
constexpr size_t kMaxArrays = size_t{1} << 16;
constexpr size_t kAlignment = 64;

// Calls that only a private server takes. The first gives "list". The second takes the "number" of
// one in it, and the "variant" of its kernels. The third gives the server's "microseconds" as text.
constexpr const char* kListDevices = "list_devices";
constexpr const char* kOpenDevice = "open_device";
constexpr const char* kProcessorTime = "processor_time";

// The same in every version.
struct Greeting {
  uint32_t magic = kMagic;
  uint32_t version = kVersion;
};

// Padded with zeros.
using Name = std::array<char, kHashLength>;
Name NameOf(std::string_view text);
std::string TextOf(const Name& name);

struct Request {
  Greeting greeting;
  Name stage{};
  Name model{};  // Its identity. The input "model" has its bytes, if the server asks for them.
  uint64_t owner = 0;
  uint64_t input_bytes = 0;  // The inputs are within that much of the memory, and results follow.
  uint32_t input_count = 0;
  uint32_t result_count = 0;
};

struct Place {
  // For an input without data, and for a result that is not read.
  static constexpr uint64_t kNowhere = UINT64_MAX;

  uint64_t offset = kNowhere;
  uint64_t bytes = 0;
};

struct Array {
  Name name{};
  int32_t type = 0;
  uint32_t number = 0;
  Place place;
};

static_assert(sizeof(Request) == 96 && sizeof(Array) == 56, "kVersion must change");

enum class Status : uint32_t { kDone, kSendModel, kDeclined, kSourceLost, kFailed, kGivenUp };

struct ReplyHead {
  Status status = Status::kDone;
  uint32_t text_bytes = 0;
  uint32_t log_bytes = 0;
};

struct Reply {
  Status status = Status::kDone;
  std::string text = {};
  std::string log = {};  // A private server's lines for its client's standard error.
};

// Throws Failure for another protocol or version.
void CheckGreeting(const Greeting& greeting);

// Cuts the texts to their limits.
void SendReply(const Channel& channel, const Reply& reply, const std::vector<Place>& places = {});
// Throws Failure for a malformed one.
Reply ReceiveReply(const Channel& channel);

// One connection's memory.
class SharedMemory {
 public:
  // More than this is not kept from one call to the next.
  static constexpr size_t kMostKeptBytes = size_t{128} << 20;

  explicit SharedMemory(Descriptor file) : file_(std::move(file)) {}

  const Descriptor& file() const { return file_; }
  // How far any call has reached.
  size_t used_bytes() const { return used_bytes_; }
  // The address stays valid until EndCall. Throws Declined if there is no such place.
  char* At(Place place);
  void EndCall() { earlier_views_.clear(); }

 private:
  Descriptor file_;
  std::shared_ptr<char> view_;
  std::vector<std::shared_ptr<char>> earlier_views_;
  size_t view_bytes_ = 0;
  size_t used_bytes_ = 0;
};

}  // namespace tessocl::protocol

#endif  // TESSOCL_SERVER_PROTOCOL_H_
