// SPDX-License-Identifier: Apache-2.0

#include "server/client.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include "server/default_socket.h"
#include "server/protocol.h"

namespace tessocl {
namespace {

using protocol::Call;
using protocol::Reply;
using protocol::Request;
using protocol::RequestFor;
using protocol::Status;

constexpr int kMaxFailures = 3;
// More lines than this go in several calls, which leaves the server's memory to others.
constexpr size_t kLineCallBytes = size_t{64} << 20;

using Lines = std::vector<TessOclFullLine*>;

// The server answered properly that its device failed. Counting those is the server's business.
struct DeviceFailure : Failure {
  using Failure::Failure;
};

void Expect(Status expected, const Reply& reply) {
  if (reply.status == Status::kDeclined) {
    throw Declined(reply.text);
  }
  if (reply.status == Status::kSourceLost) {
    throw SourceLost();
  }
  if (reply.status == Status::kFailed) {
    throw DeviceFailure("in the server: " + reply.text);
  }
  if (reply.status != expected) {
    throw Failure("a reply is out of order");
  }
}

void Expect(Status expected, const Socket& socket) {
  Expect(expected, protocol::ReceiveReply(socket));
}

Reply ReceiveGreeting(const Socket& socket) {
  if (!socket.PeerIsThisUser()) {
    throw Failure("it belongs to another user");
  }
  protocol::CheckGreeting(socket.Receive<protocol::Greeting>());
  Reply reply = protocol::ReceiveReply(socket);
  if (reply.status != Status::kGoOn && reply.status != Status::kDeclined) {
    throw Failure("its greeting is malformed");
  }
  return reply;
}

void ReceiveResults(const Socket& socket, const ImageCall& call, const ResultBytes& sizes) {
  const auto lengths = socket.Receive<protocol::ResultLengths>();
  std::vector<MutableBytes> results(kMostResults);
  for (size_t i = 0; i < kMostResults; ++i) {
    const bool open = sizes[i] == kOpenLength;
    if (open ? lengths[i] > protocol::kMaxCallBytes : lengths[i] != sizes[i]) {
      throw Failure("a reply is malformed");
    }
    const auto length = static_cast<size_t>(lengths[i]);
    results[i] = {open ? call.rooms[i](length) : call.results[i], length};
  }
  socket.Receive(results);
}

// Returns the first reply that is not about the model.
Reply OfferModel(const Socket& socket, const Model& model) {
  Reply reply = protocol::ReceiveReply(socket);
  if (reply.status != Status::kSendModel) {
    return reply;
  }
  socket.Send({BytesOf(model.bytes())});
  return protocol::ReceiveReply(socket);
}

void SendLines(const Socket& socket, const Model& model, const Lines& lines) {
  std::vector<protocol::LineHead> heads(lines.size());
  std::vector<Bytes> pixels(lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    heads[i].width = lines[i]->width;
    std::copy_n(lines[i]->levels, kGreyLevels, heads[i].levels.begin());
    pixels[i] = {lines[i]->pixels, model.PixelBytes(lines[i]->width)};
  }
  const Request request = RequestFor(Call::kRunLines, model, lines.size());
  socket.Send({{&request, sizeof request}, BytesOf(heads)});
  Expect(Status::kGoOn, OfferModel(socket, model));
  socket.Send(pixels);
}

void ReceiveOutputs(const Socket& socket, const Model& model, const Lines& lines) {
  Expect(Status::kResults, socket);
  std::vector<uint8_t> done(lines.size());
  socket.Receive({MutableBytesOf(done)});
  std::vector<MutableBytes> outputs(lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    if (done[i] > 1) {
      throw Failure("a reply is malformed");
    }
    outputs[i] = {lines[i]->outputs, done[i] * model.OutputBytes(lines[i]->width)};
  }
  socket.Receive(outputs);
  // Only the last reply shows that both sides agree on where the outputs end.
  const Reply last = protocol::ReceiveReply(socket);
  if (last.status >= Status::kDone) {
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i]->done = done[i];
    }
  }
  Expect(Status::kDone, last);
}

// The lines that a server takes, call by call.
std::vector<Lines> SplitIntoCalls(const Model& model, TessOclFullLine* lines, size_t count) {
  std::vector<Lines> calls;
  size_t call_bytes = 0;
  for (TessOclFullLine* line = lines; line != lines + count; ++line) {
    // Lines with noise of their own come from training, which lasts too long to need a server.
    if (line->noise != nullptr || !model.Takes(*line)) {
      continue;
    }
    const size_t bytes = model.PixelBytes(line->width) + model.OutputBytes(line->width);
    if (bytes > protocol::kMaxCallBytes) {
      continue;
    }
    if (calls.empty() || calls.back().size() == protocol::kMaxLines ||
        call_bytes + bytes > kLineCallBytes) {
      calls.emplace_back();
      call_bytes = 0;
    }
    calls.back().push_back(line);
    call_bytes += bytes;
  }
  return calls;
}

// The program may change its directory between calls.
std::string Anchored(const std::string& path) {
  std::error_code error;
  const std::string absolute = std::filesystem::absolute(path, error).string();
  return error || absolute.size() > Socket::MaxPathBytes() ? path : absolute;
}

class Client : public Backend {
 public:
  Client(const std::string& path, double timeout_seconds)
      : path_(Anchored(path)), timeout_seconds_(timeout_seconds) {
    Connected([&](const Socket& socket) { name_ = ReceiveGreeting(socket).text; });
  }

  std::string name() const override { return name_; }
  bool given_up() const override { return given_up_; }

  void PrepareImageStage(const ImageStage& stage) override {
    Tell(RequestFor(Call::kPrepareImageStage, stage));
  }

  void RunImage(const ImageCall& call) override {
    const Request request = RequestFor(call);
    const ImageSizes sizes = protocol::SizesOf(request);
    MakeCall([&](const Socket& socket) {
      socket.Send({{&request, sizeof request}});
      Reply reply = protocol::ReceiveReply(socket);
      if (reply.status == Status::kGoOn && call.source != nullptr) {
        socket.Send({{call.source, sizes.source}});
        reply = protocol::ReceiveReply(socket);
      }
      Expect(Status::kResults, reply);
      ReceiveResults(socket, call, sizes.results);
      Expect(Status::kDone, socket);
    });
  }

  void ForgetPage(uint64_t page) override {
    Request request;
    request.call = Call::kForgetPage;
    request.page = page;
    Tell(request);
  }

  void PrepareModel(const ModelPtr& model) override {
    const Request request = RequestFor(Call::kPrepareModel, *model, 0);
    MakeCall([&](const Socket& socket) {
      socket.Send({{&request, sizeof request}});
      Expect(Status::kDone, OfferModel(socket, *model));
    });
  }

  void RunLines(const ModelPtr& model, TessOclFullLine* lines, size_t count) override {
    for (const Lines& some : SplitIntoCalls(*model, lines, count)) {
      MakeCall([&](const Socket& socket) {
        SendLines(socket, *model, some);
        ReceiveOutputs(socket, *model, some);
      });
    }
  }

 private:
  using Talk = std::function<void(const Socket&)>;

  void Tell(const Request& request) {
    MakeCall([&](const Socket& socket) {
      socket.Send({{&request, sizeof request}});
      Expect(Status::kDone, socket);
    });
  }

  void MakeCall(const Talk& talk) {
    if (given_up_) {
      throw Declined("the server was given up after it failed");
    }
    Connected([&](const Socket& socket) {
      if (ReceiveGreeting(socket).status == Status::kDeclined) {
        throw Declined("the server has too many connections");
      }
      talk(socket);
    });
  }

  void Connected(const Talk& talk) {
    try {
      talk(Socket::Connect(path_, timeout_seconds_));
      failures_ = 0;
    } catch (const DeviceFailure&) {
      failures_ = 0;
      throw;
    } catch (const Stuck& stuck) {
      given_up_ = true;
      throw Stuck(Describe(stuck));
    } catch (const Failure& failure) {
      if (++failures_ >= kMaxFailures) {
        given_up_ = true;
      }
      throw Failure(Describe(failure));
    }
  }

  std::string Describe(const Failure& failure) const {
    return "the server at " + path_ + ": " + failure.what();
  }

  std::string path_;
  double timeout_seconds_;
  std::string name_;
  std::atomic<int> failures_ = 0;
  std::atomic<bool> given_up_ = false;
};

}  // namespace

std::shared_ptr<Backend> ConnectToServer(const std::string& socket_path, double timeout_seconds) {
  if (Normalize(socket_path) != "auto") {
    return std::make_shared<Client>(socket_path, timeout_seconds);
  }
  std::string causes;
  for (const std::string& path : DefaultSockets()) {
    try {
      return std::make_shared<Client>(path, timeout_seconds);
    } catch (const Stuck&) {
      throw;
    } catch (const Failure& failure) {
      causes.append(causes.empty() ? "" : "; ").append(failure.what());
    }
  }
  throw Failure(causes);
}

}  // namespace tessocl
