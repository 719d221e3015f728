// SPDX-License-Identifier: Apache-2.0

#include "server/service.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "runtime/log.h"
#include "runtime/os.h"

namespace tessocl {

using protocol::Place;
using protocol::Status;
using Seconds = std::chrono::duration<double>;

// So that the number of spare memories, each with its descriptor, is bounded too.
constexpr size_t kSpareOverhead = size_t{1} << 20;

// One call's share of the limits.
class Service::Lease {
 public:
  explicit Lease(Service& service) : service_(service) {
    const std::lock_guard lock(service_.mutex_);
    admitted_ = ++service_.calls_ <= service_.limits_.calls;
  }
  ~Lease() {
    const std::lock_guard lock(service_.mutex_);
    --service_.calls_;
    service_.leased_bytes_ -= bytes_;
    service_.since_last_call_ = {};
    service_.ended_.notify_all();
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  // The next part of the shared memory.
  Place Take(uint64_t bytes) {
    const ServerLimits& limits = service_.limits_;
    Require(admitted_, "the server has too many calls");
    Require(bytes <= limits.call_bytes && bytes_ <= limits.call_bytes - bytes,
            "the call is too large for a server");
    const size_t more = RoundUp(bytes, protocol::kAlignment);
    std::unique_lock lock(service_.mutex_);
    Require(bytes_ + more <= limits.buffer_bytes &&
                service_.ended_.wait_for(
                    lock, Seconds(limits.queue_seconds),
                    [&] { return more <= limits.buffer_bytes - service_.leased_bytes_; }),
            "the server has no memory left for the call");
    service_.leased_bytes_ += more;
    return {std::exchange(bytes_, bytes_ + more), bytes};
  }

 private:
  Service& service_;
  bool admitted_;
  size_t bytes_ = 0;
};

Service::Service(std::shared_ptr<Backend> backend, ServerLimits limits)
    : backend_(std::move(backend)), limits_(std::move(limits)), models_(limits_.models) {}

void Service::Note(LogLevel level, const std::string& message) const {
  if (!limits_.private_log) {
    Log(level, message);
  }
}

double Service::IdleSeconds() {
  const std::lock_guard lock(mutex_);
  return calls_ > 0 ? 0 : since_last_call_.Milliseconds() / 1000;
}

void Service::Drain(double seconds) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, Seconds(seconds), [&] { return calls_ == 0; });
}

void Service::Admit(Descriptor connection) {
  const auto channel =
      std::make_shared<Channel>(std::move(connection), limits_.timeout_seconds,
                                limits_.private_log ? [] {} : std::function<void()>());
  os::StartThread([self = shared_from_this(), channel] {
    try {
      self->Serve(*channel);
    } catch (const Stuck&) {
      self->Note(LogLevel::kDebug, "closed a silent connection");
    } catch (const std::exception& error) {
      self->Note(LogLevel::kError, std::string("dropped a connection: ") + error.what());
    }
  });
}

void Service::Serve(const Channel& channel) {
  Memories own;
  if (const std::lock_guard lock(mutex_); !spare_.empty()) {
    own.splice(own.end(), spare_, spare_.begin());
    spare_bytes_ -= own.front().used_bytes() + kSpareOverhead;
  }
  protocol::SharedMemory& memory = own.empty() ? own.emplace_back(NewSharedFile()) : own.front();
  try {
    const protocol::Greeting greeting;
    channel.Send({&greeting, sizeof greeting});
    protocol::SendReply(channel, {Status::kDone, backend_->name()});
    channel.SendDescriptor(memory.file());
    while (true) {
      Answer(channel, memory);
    }
  } catch (const Hangup&) {
    // Only a client that has hung up is sure to write there no more.
    const size_t bytes = memory.used_bytes() + kSpareOverhead;
    const std::lock_guard lock(mutex_);
    if (memory.used_bytes() <= memory.kMostKeptBytes &&
        spare_bytes_ + bytes <= limits_.buffer_bytes / 4) {
      spare_bytes_ += bytes;
      spare_.splice(spare_.begin(), own);
    }
  }
}

void Service::Answer(const Channel& channel, protocol::SharedMemory& memory) {
  const auto request = channel.Receive<protocol::Request>();
  protocol::CheckGreeting(request.greeting);
  if (uint64_t{request.input_count} + request.result_count > protocol::kMaxArrays) {
    throw Failure("a request has too many arrays");
  }
  std::vector<protocol::Array> arrays(request.input_count + request.result_count);
  channel.Receive(MutableBytesOf(arrays));
  Lease lease(*this);
  std::vector<Place> places(request.result_count);
  protocol::Reply reply;
  try {
    reply.status = Run(request, arrays, memory, lease, places);
  } catch (const SourceLost&) {
    reply.status = Status::kSourceLost;
  } catch (const Declined& declined) {
    Note(LogLevel::kInfo, std::string("declined a call: ") + declined.what());
    reply = {Status::kDeclined, declined.what()};
  } catch (const std::exception& failure) {
    Note(LogLevel::kNone, std::string("a call failed: ") + failure.what());
    reply = {backend_->given_up() ? Status::kGivenUp : Status::kFailed, failure.what()};
  }
  memory.EndCall();
  places.resize(reply.status == Status::kDone ? places.size() : 0);
  reply.log = limits_.private_log ? limits_.private_log() : "";
  protocol::SendReply(channel, reply, places);
}

Status Service::Run(const protocol::Request& request, const std::vector<protocol::Array>& arrays,
                    protocol::SharedMemory& memory, Lease& lease, std::vector<Place>& places) {
  Call call{protocol::TextOf(request.stage), {}, {}, nullptr, request.owner};
  const char* const shared = memory.At(lease.Take(request.input_bytes));
  std::list<std::vector<double>> copies;
  uint64_t end = 0;
  for (size_t i = 0; i < request.input_count; ++i) {
    const auto& [name, type, number, place] = arrays[i];
    Input& input = call.inputs.emplace_back(
        Input{protocol::TextOf(name), type, nullptr, static_cast<size_t>(place.bytes), number});
    if (place.offset == Place::kNowhere) {
      continue;
    }
    Require(place.offset >= end && place.offset % protocol::kAlignment == 0 &&
                place.offset <= request.input_bytes &&
                place.bytes <= request.input_bytes - place.offset,
            "an array is outside the call's memory");
    end = place.offset + place.bytes;
    input.data = shared + place.offset;
    if (type != TESSOCL_BYTES && type != TESSOCL_WORDS) {
      input.data = std::memcpy(copies.emplace_back(input.bytes / sizeof(double) + 1).data(),
                               input.data, input.bytes);
    }
  }
  for (size_t i = 0; i < places.size(); ++i) {
    const protocol::Array& array = arrays[request.input_count + i];
    Result& result = call.results.emplace_back(
        Result{protocol::TextOf(array.name), array.type, nullptr, array.number});
    if (array.place.offset != Place::kNowhere) {
      result.room = [&, i](size_t bytes) { return memory.At(places[i] = lease.Take(bytes)); };
    }
  }
  const std::string identity = protocol::TextOf(request.model);
  if (!identity.empty() && !(call.model = models_.Find(identity))) {
    if (call.Inputs("model", TESSOCL_BYTES).empty()) {
      return Status::kSendModel;
    }
    const ModelPtr model = Model::FromBytes(call.Text("model"));
    Require(model->identity() == identity, "the model is not the one that the call names");
    Note(LogLevel::kInfo, "received model " + identity);
    call.model = models_.Add(identity, model, 1);
  }
  backend_->Run(call);
  return Status::kDone;
}

}  // namespace tessocl
