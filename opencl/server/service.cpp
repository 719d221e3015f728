// SPDX-License-Identifier: Apache-2.0

#include "server/service.h"

#include <algorithm>
#include <exception>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "runtime/log.h"

namespace tessocl {
namespace {

using protocol::Call;
using protocol::LineHead;
using protocol::Request;
using protocol::SendReply;
using protocol::Status;

// What the backend threw, unless it declined. Any other Failure is the connection's.
struct BackendFailure : Failure {
  using Failure::Failure;
};

void InBackend(const std::function<void()>& work) {
  try {
    work();
  } catch (const Declined&) {
    throw;
  } catch (const std::exception& error) {
    throw BackendFailure(error.what());
  }
}

std::vector<LineHead> ReceiveHeads(const Socket& socket, const Request& request) {
  if (request.line_count == 0 || request.line_count > protocol::kMaxLines) {
    throw Declined("a call must have from 1 to " + std::to_string(protocol::kMaxLines) + " lines");
  }
  std::vector<LineHead> heads(request.line_count);
  socket.Receive({MutableBytesOf(heads)});
  return heads;
}

// The sizes of all lines' pixels, then of all their outputs.
std::vector<size_t> CheckLines(const Model& model, const std::vector<LineHead>& heads) {
  std::vector<size_t> sizes(2 * heads.size());
  for (size_t i = 0; i < heads.size(); ++i) {
    if (!model.Takes(heads[i].width) || !LevelsAreValid(model, heads[i].levels.data())) {
      throw Declined("a line's width or levels are outside what the model takes");
    }
    sizes[i] = model.PixelBytes(heads[i].width);
    sizes[heads.size() + i] = model.OutputBytes(heads[i].width);
  }
  return sizes;
}

void SendOutputs(const Socket& socket, const Model& model,
                 const std::vector<TessOclFullLine>& lines) {
  std::vector<uint8_t> done(lines.size());
  std::vector<Bytes> pieces = {BytesOf(done)};
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].done != 0) {
      done[i] = 1;
      pieces.push_back({lines[i].outputs, model.OutputBytes(lines[i].width)});
    }
  }
  SendReply(socket, Status::kResults);
  socket.Send(pieces);
}

}  // namespace

Service::Service(std::shared_ptr<Backend> backend, const ServerLimits& limits)
    : backend_(std::move(backend)),
      buffers_(limits.buffer_bytes, limits.queue_seconds),
      models_(limits.models) {}

void Service::Answer(const Socket& socket) {
  const auto request = socket.Receive<Request>();
  protocol::CheckGreeting(request.greeting);
  try {
    Dispatch(socket, request);
    SendReply(socket, Status::kDone);
  } catch (const SourceLost&) {
    SendReply(socket, Status::kSourceLost);
  } catch (const Declined& declined) {
    Log(LogLevel::kInfo, std::string("declined a call: ") + declined.what());
    SendReply(socket, Status::kDeclined, declined.what());
  } catch (const BackendFailure& failure) {
    Warn(std::string("a call failed: ") + failure.what());
    SendReply(socket, Status::kFailed, failure.what());
  }
}

void Service::Dispatch(const Socket& socket, const Request& request) {
  switch (request.call) {
    case Call::kPrepareImageStage:
      InBackend([&] { backend_->PrepareImageStage(*protocol::JobOf(request).stage); });
      return;
    case Call::kRunImage:
      RunImage(socket, request);
      return;
    case Call::kForgetPage:
      backend_->ForgetPage(request.page);
      return;
    case Call::kPrepareModel:
      InBackend([&, model = ObtainModel(socket, request)] { backend_->PrepareModel(model); });
      return;
    case Call::kRunLines:
      RunLines(socket, request);
      return;
  }
  throw Declined("the server does not know the call");
}

void Service::RunImage(const Socket& socket, const Request& request) {
  const ImageSizes sizes = protocol::SizesOf(request);
  ImageCall call{protocol::JobOf(request), nullptr,        {}, {}, request.page,
                 request.source_number,    request.keep_as};
  std::vector<size_t> known(sizes.results.begin(), sizes.results.end());
  std::replace(known.begin(), known.end(), kOpenLength, size_t{0});
  known.push_back(sizes.source);
  std::list<BufferPool::Lease> leases;
  std::vector<MutableBytes> pieces = leases.emplace_back(buffers_, known).pieces();
  for (size_t i = 0; i < kMostResults; ++i) {
    call.results[i] = pieces[i].data;
    if (sizes.results[i] == kOpenLength) {
      call.rooms[i] = [&, i](size_t bytes) {
        Require(bytes <= protocol::kMaxCallBytes, "a result is too large for a server");
        pieces[i] = {leases.emplace_back(buffers_, std::vector{bytes + 1}).pieces()[0].data, bytes};
        return pieces[i].data;
      };
    }
  }

  const auto ran = [&] {
    try {
      InBackend([&] { backend_->RunImage(call); });
    } catch (const SourceLost&) {
      return false;
    }
    return true;
  };
  if (request.source_number == 0 || !ran()) {
    if (request.has_source == 0) {
      throw SourceLost();
    }
    SendReply(socket, Status::kGoOn);
    socket.Receive({pieces.back()});
    call.source = pieces.back().data;
    InBackend([&] { backend_->RunImage(call); });
  }

  protocol::ResultLengths lengths{};
  std::vector<Bytes> answer = {{&lengths, sizeof lengths}};
  for (size_t i = 0; i < kMostResults; ++i) {
    lengths[i] = pieces[i].size;
    answer.push_back({pieces[i].data, pieces[i].size});
  }
  SendReply(socket, Status::kResults);
  socket.Send(answer);
}

void Service::RunLines(const Socket& socket, const Request& request) {
  const std::vector<LineHead> heads = ReceiveHeads(socket, request);
  const ModelPtr model = ObtainModel(socket, request);
  const BufferPool::Lease lease(buffers_, CheckLines(*model, heads));
  std::vector<MutableBytes> pixels = lease.pieces();
  pixels.resize(heads.size());
  SendReply(socket, Status::kGoOn);
  socket.Receive(pixels);

  std::vector<TessOclFullLine> lines(heads.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    lines[i] = {static_cast<const uint32_t*>(pixels[i].data),
                heads[i].levels.data(),
                static_cast<float*>(lease.pieces()[lines.size() + i].data),
                heads[i].width,
                0,
                nullptr};
  }
  try {
    InBackend([&] { backend_->RunLines(model, lines.data(), lines.size()); });
  } catch (const std::exception&) {
    // Some lines may be done.
    SendOutputs(socket, *model, lines);
    throw;
  }
  SendOutputs(socket, *model, lines);
}

ModelPtr Service::ObtainModel(const Socket& socket, const Request& request) {
  const std::string_view identity(request.identity.data(), request.identity.size());
  if (ModelPtr known = models_.Find(identity)) {
    return known;
  }
  if (request.model_bytes == 0 || request.model_bytes > Model::kMaxBytes) {
    throw Declined("the model is empty or too large");
  }
  // The lease only makes the model count against the limit while it arrives.
  const BufferPool::Lease lease(buffers_, {request.model_bytes});
  std::string bytes(request.model_bytes, '\0');
  SendReply(socket, Status::kSendModel);
  socket.Receive({{bytes.data(), bytes.size()}});
  const ModelPtr model = Model::FromBytes(std::move(bytes));
  if (model->identity() != identity) {
    throw Declined("the model is not the one that the call names");
  }
  Log(LogLevel::kInfo, "received model " + model->identity());
  return models_.Add(model);
}

}  // namespace tessocl
