// SPDX-License-Identifier: Apache-2.0

#include "server/client.h"

#include <cstdio>
#include <map>
#include <utility>

#include "network/model.h"
#include "runtime/copies.h"
#include "runtime/waiting.h"

namespace tessocl {
namespace {

using protocol::Place;
using protocol::Reply;
using protocol::Status;

// Each has its memory. A device has six lanes, and joins the lines of those that wait.
constexpr size_t kMostCalls = 10;

void SendRequest(const Channel& channel, protocol::SharedMemory& memory, const Call& call,
                 bool with_model) {
  std::vector<Input> inputs = call.inputs;
  if (with_model) {
    inputs.push_back(TextInput("model", call.model->bytes()));
  }
  Require(inputs.size() + call.results.size() <= protocol::kMaxArrays,
          "the call has too many arrays for a server");
  protocol::Request request;
  request.stage = protocol::NameOf(call.stage);
  request.model = protocol::NameOf(call.model ? call.model->identity() : "");
  request.owner = call.owner;
  request.input_count = static_cast<uint32_t>(inputs.size());
  request.result_count = static_cast<uint32_t>(call.results.size());
  std::vector<protocol::Array> arrays;
  std::vector<Bytes> pieces;
  for (const Input& input : inputs) {
    const bool sent = input.data != nullptr;
    arrays.push_back({protocol::NameOf(input.name),
                      input.type,
                      input.number,
                      {sent ? request.input_bytes : Place::kNowhere, input.bytes}});
    if (sent) {
      const size_t padded = RoundUp(input.bytes, protocol::kAlignment);
      pieces.insert(pieces.end(), {{input.data, input.bytes}, {nullptr, padded - input.bytes}});
      request.input_bytes += padded;
    }
  }
  char* const shared = memory.At({0, request.input_bytes});
  InChunks(request.input_bytes,
           [&](size_t from, size_t to) { Gather(pieces, from, to, shared + from); });
  for (const Result& result : call.results) {
    arrays.push_back({protocol::NameOf(result.name),
                      result.type,
                      result.keep_as,
                      {result.room ? 0 : Place::kNowhere, 0}});
  }
  std::string message(reinterpret_cast<const char*>(&request), sizeof request);
  channel.Send(
      BytesOf(message.append(reinterpret_cast<const char*>(arrays.data()), BytesOf(arrays).size)));
}

void CopyResults(const std::vector<Place>& places, protocol::SharedMemory& memory, Call& call) {
  std::map<uint64_t, MutableBytes> by_offset;
  for (size_t i = 0; i < places.size(); ++i) {
    if (Result& result = call.results[i]; result.room) {
      if (places[i].offset == Place::kNowhere) {
        throw Failure("a reply lacks a result");
      }
      memory.At(places[i]);
      if (result.Make(places[i].bytes); result.bytes > 0) {
        by_offset[places[i].offset] = {result.data, result.bytes};
      }
    }
  }
  const uint64_t first = by_offset.empty() ? 0 : by_offset.begin()->first;
  uint64_t end = first;
  std::vector<MutableBytes> pieces;
  for (const auto& [offset, room] : by_offset) {
    if (offset < end) {
      throw Failure("a reply is malformed");
    }
    pieces.insert(pieces.end(), {{nullptr, static_cast<size_t>(offset - end)}, room});
    end = offset + room.size;
  }
  const char* const shared = memory.At({first, end - first});
  InChunks(end - first, [&](size_t from, size_t to) { Scatter(pieces, from, to, shared + from); });
}

Reply Exchange(const Channel& channel, protocol::SharedMemory& memory, Call& call,
               bool with_model = false) {
  SendRequest(channel, memory, call, with_model);
  if (call.meanwhile) {
    call.meanwhile();
  }
  Waiting::Begin();
  Reply reply = protocol::ReceiveReply(channel);
  std::fputs(reply.log.c_str(), stderr);
  std::vector<Place> places(reply.status == Status::kDone ? call.results.size() : 0);
  channel.Receive(MutableBytesOf(places));
  CopyResults(places, memory, call);
  memory.EndCall();
  return reply;
}

}  // namespace

Client::Client(Server server) : server_(std::move(server)) {
  CountingFailures([this] { idle_ = Connect(&name_); });
}

Client::Connections Client::Connect(std::string* name) const {
  Channel channel = server_.connect();
  protocol::CheckGreeting(channel.Receive<protocol::Greeting>());
  const Reply reply = protocol::ReceiveReply(channel);
  if (name != nullptr) {
    *name = reply.text;
  }
  Descriptor file = channel.ReceiveDescriptor();
  Connections one;
  one.push_back({std::move(channel), protocol::SharedMemory(std::move(file))});
  return one;
}

Reply Client::Ask(Connections& own, Call& call) {
  const auto exchange = [&] {
    Connection& connection = own.front();
    const Reply reply = Exchange(connection.channel, connection.memory, call);
    return reply.status == Status::kSendModel && call.model
               ? Exchange(connection.channel, connection.memory, call, true)
               : reply;
  };
  try {
    if (!own.empty()) {
      return exchange();
    }
  } catch (const Hangup&) {
    // A shared server closes a connection that is idle, and it may have been restarted. A step of
    // training that ran before is declined the second time.
  }
  own = Connect();
  return exchange();
}

void Client::CountingFailures(const std::function<void()>& talk) {
  try {
    talk();
    failures_ = 0;
  } catch (const Stuck& stuck) {
    given_up_ = true;
    throw Stuck(server_.title + ": " + stuck.what());
  } catch (const Failure& failure) {
    given_up_ = ++failures_ >= server_.most_failures || given_up_;
    const std::string message = server_.title + ": " + failure.what();
    dynamic_cast<const Hangup*>(&failure) != nullptr ? throw Hangup(message)
                                                     : throw Failure(message);
  }
}

void Client::Run(Call& call) {
  std::unique_lock lock(mutex_);
  if (calls_ >= kMostCalls) {
    Waiting::Begin();
  }
  released_.wait(lock, [&] { return calls_ < kMostCalls; });
  Connections own;
  own.splice(own.end(), idle_, idle_.begin(), std::next(idle_.begin(), idle_.empty() ? 0 : 1));
  ++calls_;
  lock.unlock();
  Reply reply;
  std::exception_ptr error;
  try {
    Require(!given_up_, "the server was given up after it failed");
    CountingFailures([&] { reply = Ask(own, call); });
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  lock.lock();
  if (!error && own.front().memory.used_bytes() <= protocol::SharedMemory::kMostKeptBytes) {
    idle_.splice(idle_.begin(), own);
  }
  --calls_;
  released_.notify_one();
  lock.unlock();
  if (error) {
    std::rethrow_exception(error);
  }
  switch (reply.status) {
    case Status::kDone:
      return;
    case Status::kDeclined:
      throw Declined(reply.text);
    case Status::kSourceLost:
      throw SourceLost();
    default:
      // Counting its device's failures is the server's business.
      given_up_ = reply.status == Status::kGivenUp || given_up_;
      throw Failure(reply.text);
  }
}

}  // namespace tessocl
