// SPDX-License-Identifier: Apache-2.0

#include "runtime/command_queue.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/errors.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// The host copies one chunk while the device transfers the one before. Together they hold a grey
// page at 300 dpi.
constexpr size_t kChunks = 12;
constexpr size_t kMaxChunkBytes = size_t{1} << 20;
// One core copies at a fifth of the bus's speed, so the waiting caller does half of a large upload.
constexpr size_t kLeastSharedBytes = size_t{4} << 20;
// The watch hears of progress only when the queue is drained.
constexpr size_t kMaxPending = 64;

// Takes the pieces as one, and calls copy(piece, offset in the piece, offset from `from`, size) to
// cover its bytes from `from` to `to`.
template <typename Piece, typename Copy>
void Cover(const std::vector<Piece>& pieces, size_t from, size_t to, const Copy& copy) {
  size_t start = 0;
  for (auto piece = pieces.begin(); start < to; start += piece++->size) {
    const size_t first = std::max(start, from);
    const size_t end = std::min(start + piece->size, to);
    if (first < end) {
      copy(*piece, first - start, first - from, end - first);
    }
  }
}

void Gather(const std::vector<Bytes>& pieces, size_t from, size_t to, char* target) {
  Cover(pieces, from, to, [&](const Bytes& piece, size_t inside, size_t at, size_t size) {
    std::memcpy(target + at, static_cast<const char*>(piece.data) + inside, size);
  });
}

void Scatter(const std::vector<MutableBytes>& pieces, size_t from, size_t to, const char* source) {
  Cover(pieces, from, to, [&](const MutableBytes& piece, size_t inside, size_t at, size_t size) {
    std::memcpy(static_cast<char*>(piece.data) + inside, source + at, size);
  });
}

size_t StagingBytes(size_t most) {
  if (most < kChunks) {
    throw Declined("the device's buffers are too small for any work");
  }
  return std::min(most, kChunks * kMaxChunkBytes);
}

void CheckEnd(const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) {
    throw cl::Error(status, "a queued command");
  }
  // NVIDIA's events may lag behind clFinish while other queues are busy.
  if (status != CL_COMPLETE) {
    event.wait();
  }
}

// 0 if the driver does not know.
double DeviceSeconds(const cl::Event& event) {
  try {
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return end > start ? static_cast<double>(end - start) * 1e-9 : 0;
  } catch (const cl::Error& error) {
    if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) {
      throw;
    }
    return 0;
  }
}

}  // namespace

CommandQueue::CommandQueue(const cl::Context& context, const DeviceInfo& device,
                           size_t max_staging_bytes)
    : staging_bytes_(StagingBytes(max_staging_bytes)),
      chunk_bytes_(staging_bytes_ / kChunks),
      tally_(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof found_, found_.data()),
      queue_(context, cl::Device(static_cast<cl_device_id>(device.id)), CL_QUEUE_PROFILING_ENABLE),
      staging_buffer_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, staging_bytes_),
      staging_(static_cast<char*>(queue_.enqueueMapBuffer(
          staging_buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, staging_bytes_))) {}

CommandQueue::~CommandQueue() {
  // The C calls, because nothing can be done here about an error.
  clEnqueueUnmapMemObject(queue_(), staging_buffer_(), staging_, 0, nullptr, nullptr);
  clFinish(queue_());
}

char* CommandQueue::TakeStaging(size_t bytes) {
  if (staging_used_ + bytes > staging_bytes_) {
    Finish();
  }
  char* const start = staging_ + staging_used_;
  staging_used_ = std::min(staging_bytes_, RoundUp(staging_used_ + bytes, 64));
  return start;
}

cl::Event* CommandQueue::NewCommand() {
  return &pending_.emplace_back().event;
}

void CommandQueue::Write(const cl::Buffer& buffer, size_t offset,
                         const std::vector<Bytes>& pieces) {
  const size_t total = TotalSize(pieces);
  for (size_t start = 0; start < total; start += staging_bytes_) {
    const size_t end = std::min(start + staging_bytes_, total);
    const size_t middle = end - start < kLeastSharedBytes ? end : (start + end) / 2 / 64 * 64;
    char* const staging = TakeStaging(end - start);
    const auto fill = [&](size_t from, size_t to) {
      Gather(pieces, from, to, staging + (from - start));
    };
    const auto send = [&](size_t from, size_t to) {
      queue_.enqueueWriteBuffer(buffer, CL_FALSE, offset + from, to - from,
                                staging + (from - start), nullptr, NewCommand());
      queue_.flush();
    };
    const auto send_front = [&] {
      for (size_t from = start; from < middle; from += chunk_bytes_) {
        const size_t to = std::min(from + chunk_bytes_, middle);
        WithCallersMemory([&] { fill(from, to); });
        send(from, to);
      }
    };
    if (middle == end) {
      send_front();
    } else {
      ShareWithCaller([&] { fill(middle, end); }, send_front);
      send(middle, end);
    }
  }
}

void CommandQueue::Read(const cl::Buffer& buffer, size_t offset,
                        const std::vector<MutableBytes>& pieces) {
  const size_t total = TotalSize(pieces);
  const size_t round_bytes = kChunks * chunk_bytes_;
  for (size_t start = 0; start < total; start += round_bytes) {
    const size_t bytes = std::min(round_bytes, total - start);
    // The queue runs in order, so earlier writes have left the staging memory before these reads.
    const size_t first_command = pending_.size();
    for (size_t at = 0; at < bytes; at += chunk_bytes_) {
      queue_.enqueueReadBuffer(buffer, CL_FALSE, offset + start + at,
                               std::min(chunk_bytes_, bytes - at), staging_ + at, nullptr,
                               NewCommand());
    }
    ReadTally();
    queue_.flush();
    for (size_t at = 0; at < bytes; at += chunk_bytes_) {
      pending_[first_command + at / chunk_bytes_].event.wait();
      WithCallersMemory([&] {
        Scatter(pieces, start + at, start + std::min(at + chunk_bytes_, bytes), staging_ + at);
      });
    }
    CheckTally();
  }
}

void CommandQueue::Copy(const cl::Buffer& from, size_t from_offset, const cl::Buffer& to,
                        size_t to_offset, size_t bytes) {
  queue_.enqueueCopyBuffer(from, to, from_offset, to_offset, bytes, nullptr, NewCommand());
}

void CommandQueue::ReadTally() {
  if (found_ != due_) {
    queue_.enqueueReadBuffer(tally_, CL_FALSE, 0, sizeof found_, found_.data(), nullptr,
                             NewCommand());
  }
}

void CommandQueue::CheckTally() {
  Finish();
  if (std::exchange(due_, found_) != found_) {
    throw CutShort("the driver ended a kernel early, and reported no error");
  }
}

void CommandQueue::Verify() {
  ReadTally();
  CheckTally();
}

void CommandQueue::Launch(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
                          Pacer& pacer, double cost) {
  // Kernels take offsets from what was uploaded, so none may run after an upload that failed.
  if (staging_used_ > 0 || pending_.size() >= kMaxPending) {
    Finish();
  }
  kernel.setArg(0, static_cast<cl_uint>(first_group));
  kernel.setArg(1, tally_);
  kernel.setArg(2, cl_uint{9});
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size, nullptr,
                              NewCommand());
  pending_.back().pacer = &pacer;
  pending_.back().cost = cost;
  due_[0] += static_cast<cl_uint>(groups);
}

// A driver's timer may be absent, made up or in another unit. The host's clock bounds it: no launch
// took longer than the wait for all, and one of them took at least its share of that wait.
void CommandQueue::RecordTimes() {
  const auto is_launch = [](const Command& command) { return command.pacer != nullptr; };
  const auto first = std::find_if(pending_.begin(), pending_.end(), is_launch);
  const double most = first == pending_.end() ? 0 : first->age.Milliseconds() * 1e-3;
  const auto launches = static_cast<double>(std::count_if(first, pending_.end(), is_launch));
  for (const Command& command : pending_) {
    if (is_launch(command)) {
      const double least = std::max(DeviceSeconds(command.event), most / launches);
      command.pacer->Record(command.cost, least, std::max(least, most));
    }
  }
}

void CommandQueue::Finish() {
  if (pending_.empty()) {
    return;
  }
  queue_.finish();
  NoteProgress();
  for (const Command& command : pending_) {
    CheckEnd(command.event);
  }
  RecordTimes();
  pending_.clear();
  staging_used_ = 0;
}

}  // namespace tessocl
