// SPDX-License-Identifier: Apache-2.0

#include "runtime/command_queue.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <thread>
#include <utility>

#include "runtime/copies.h"
#include "runtime/errors.h"
#include "runtime/log.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// It holds a grey page at 300 dpi.
constexpr size_t kMaxStagingBytes = size_t{12} << 20;
constexpr size_t kAlignment = 64;
constexpr size_t kMaxParcelBytes = size_t{128} << 10;
// The watch hears of progress only when the queue is drained.
constexpr size_t kMaxPending = 128;
constexpr std::chrono::microseconds kPollInterval(20);

// As in oclkernels/checksum.cl. `from` is a whole number of words.
[[gnu::always_inline]] inline uint32_t PlainChecksum(const char* bytes, size_t from, size_t to) {
  using Words = uint32_t __attribute__((vector_size(32)));
  const auto add = [](auto& sums, auto& words, const auto& places) {
    words += places;
    words = (words ^ words >> 16) * 0x85ebca6bU;
    sums += words ^ words >> 15;
  };
  constexpr uint32_t kStep = 0x9e3779b1;
  Words places = (Words{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<uint32_t>(from / 4)) * kStep;
  Words sums{};
  for (; from + sizeof(Words) <= to; from += sizeof(Words), places += 8 * kStep) {
    Words words;
    std::memcpy(&words, bytes + from, sizeof words);
    add(sums, words, places);
  }
  uint32_t sum = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
  for (uint32_t place = places[0]; from < to; from += 4, place += kStep) {
    uint32_t word = 0;
    std::memcpy(&word, bytes + from, std::min<size_t>(4, to - from));
    add(sum, word, place);
  }
  return sum;
}

#if defined(__x86_64__) && !defined(TESSOCL_MISALIGNED_STACK)
// SSE2 cannot multiply four words at once.
[[gnu::target("avx2")]] uint32_t Avx2Checksum(const char* bytes, size_t from, size_t to) {
  return PlainChecksum(bytes, from, to);
}
#endif

uint32_t Checksum(const char* bytes, size_t from, size_t to) {
#if defined(__x86_64__) && !defined(TESSOCL_MISALIGNED_STACK)
  if (__builtin_cpu_supports("avx2")) {
    return Avx2Checksum(bytes, from, to);
  }
#endif
  return PlainChecksum(bytes, from, to);
}

// Calls copy(from, to) to cover the staging memory's bytes, and returns their checksum afterwards.
template <typename Copy>
uint32_t CopyAndSum(const char* staging, size_t bytes, const Copy& copy) {
  std::atomic<uint32_t> sum = 0;
  InChunks(bytes, [&](size_t from, size_t to) {
    copy(from, to);
    sum += Checksum(staging, from, to);
  });
  return sum;
}

size_t ParcelBytes(size_t most_staging) {
  return std::clamp(most_staging / 16 / kAlignment * kAlignment, kAlignment, kMaxParcelBytes);
}

// Without the end of the buffer, which is for the parcel.
size_t StagingBytes(size_t most) {
  Require(most >= 2 * kAlignment, "the device's buffers are too small for any work");
  return std::min(most - ParcelBytes(most), kMaxStagingBytes) / kAlignment * kAlignment;
}

bool LogsLaunches() {
  return GetSettings().log == LogLevel::kDebug;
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
                           const Program& checksums, size_t max_staging_bytes)
    : sleeps_(device.dp4a),
      staging_bytes_(StagingBytes(max_staging_bytes)),
      parcel_bytes_(ParcelBytes(max_staging_bytes)),
      checksum_(checksums.handle(), "checksum"),
      checksum_group_size_(std::clamp<size_t>(checksum_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(
                                                  cl::Device(static_cast<cl_device_id>(device.id))),
                                              1, std::min<size_t>(device.max_group_size, 128))),
      tally_(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, parcel_bytes_,
             std::vector<char>(parcel_bytes_).data()),
      queue_(context, cl::Device(static_cast<cl_device_id>(device.id)), CL_QUEUE_PROFILING_ENABLE),
      staging_buffer_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                      staging_bytes_ + parcel_bytes_),
      staging_(static_cast<char*>(queue_.enqueueMapBuffer(staging_buffer_, CL_TRUE,
                                                          CL_MAP_READ | CL_MAP_WRITE, 0,
                                                          staging_bytes_ + parcel_bytes_))) {}

CommandQueue::~CommandQueue() {
  // The C calls, because nothing can be done here about an error.
  clEnqueueUnmapMemObject(queue_(), staging_buffer_(), staging_, 0, nullptr, nullptr);
  clFinish(queue_());
}

cl::Event* CommandQueue::NewCommand() {
  return &pending_.emplace_back().event;
}

void CommandQueue::SumOnDevice(const cl::Buffer& buffer, size_t offset, size_t bytes,
                               Counter counter, size_t place_in_parcel) {
  constexpr size_t kMostGroups = 256;
  const size_t groups = std::min(DivideUp(bytes, 16 * checksum_group_size_), kMostGroups);
  checksum_.setArg(3, buffer);
  checksum_.setArg(4, static_cast<cl_uint>(offset));
  checksum_.setArg(5, static_cast<cl_uint>(bytes));
  checksum_.setArg(6, static_cast<cl_uint>(counter));
  checksum_.setArg(7, static_cast<cl_uint>(place_in_parcel / sizeof(cl_uint)));
  Enqueue(checksum_, 0, groups, checksum_group_size_, /*timed=*/false);
}

char* CommandQueue::TakeStaging(size_t bytes) {
  if (staging_used_ + bytes > staging_bytes_) {
    Verify();
  }
  return staging_ + std::exchange(staging_used_, RoundUp(staging_used_ + bytes, kAlignment));
}

void CommandQueue::Write(const cl::Buffer& buffer, size_t offset, const std::vector<Bytes>& pieces,
                         bool steers) {
  const size_t total = TotalSize(pieces);
  for (size_t start = 0; start < total; start += staging_bytes_) {
    const size_t bytes = std::min(staging_bytes_, total - start);
    char* const staging = TakeStaging(bytes);
    unchecked_steering_ = unchecked_steering_ || steers;
    due_[kUploads] += CopyAndSum(staging, bytes, [&](size_t from, size_t to) {
      Gather(pieces, start + from, start + to, staging + from);
    });
    queue_.enqueueWriteBuffer(buffer, CL_FALSE, offset + start, bytes, staging, nullptr,
                              NewCommand());
    SumOnDevice(buffer, offset + start, bytes, kUploads);
  }
}

void CommandQueue::Read(const cl::Buffer& buffer, size_t offset,
                        const std::vector<MutableBytes>& pieces) {
  const size_t total = TotalSize(pieces);
  if (const size_t padded = RoundUp(total, sizeof(cl_uint));
      total > 0 && padded <= parcel_bytes_ - parcel_used_) {
    const size_t place = std::exchange(parcel_used_, parcel_used_ + padded);
    SumOnDevice(buffer, offset, total, kDownloads, place);
    arrivals_.push_back({parcel() + place, 0, padded, pieces});
    arrivals_.back().pieces.push_back({nullptr, padded - total});
    return;
  }
  for (size_t start = 0; start < total; start += staging_bytes_) {
    const size_t bytes = std::min(staging_bytes_, total - start);
    char* const staging = TakeStaging(bytes);
    SumOnDevice(buffer, offset + start, bytes, kDownloads);
    queue_.enqueueReadBuffer(buffer, CL_FALSE, offset + start, bytes, staging, nullptr,
                             NewCommand());
    arrivals_.push_back({staging, start, bytes, pieces});
  }
}

void CommandQueue::DropReads() {
  for (Arrival& arrival : arrivals_) {
    for (MutableBytes& piece : arrival.pieces) {
      piece.data = nullptr;
    }
  }
}

void CommandQueue::Expect(const cl::Buffer& buffer, Bytes content) {
  SumOnDevice(buffer, 0, content.size, kControls);
  due_[kControls] += Checksum(static_cast<const char*>(content.data), 0, content.size);
}

void CommandQueue::Copy(const cl::Buffer& from, size_t from_offset, const cl::Buffer& to,
                        size_t to_offset, size_t bytes) {
  queue_.enqueueCopyBuffer(from, to, from_offset, to_offset, bytes, nullptr, NewCommand());
}

void CommandQueue::CheckTally() {
  const Tally due = std::exchange(due_, found_);
  unchecked_steering_ = false;
  if (due[kUploads] != found_[kUploads] || due[kDownloads] != found_[kDownloads]) {
    throw WrongResult("a copy to or from the device has a wrong checksum");
  }
  if (due[kGroups] != found_[kGroups] || due[kShortLoops] != found_[kShortLoops]) {
    throw CutShort("the driver ended a kernel early, and reported no error");
  }
  if (due[kControls] != found_[kControls]) {
    throw WrongResult("the kernels gave wrong results for a control");
  }
}

void CommandQueue::Verify() {
  if (found_ != due_) {
    // Not straight into this object, which may be gone before a failing driver has written. The
    // driver itself keeps the staging memory for as long as it needs it.
    queue_.enqueueReadBuffer(tally_, CL_FALSE, 0, std::exchange(parcel_used_, sizeof found_),
                             parcel(), nullptr, NewCommand());
    Finish();
    std::memcpy(found_.data(), parcel(), sizeof found_);
  }
  Finish();
  for (const Arrival& arrival : std::exchange(arrivals_, {})) {
    due_[kDownloads] += CopyAndSum(arrival.staging, arrival.bytes, [&](size_t from, size_t to) {
      Scatter(arrival.pieces, arrival.start + from, arrival.start + to, arrival.staging + from);
    });
  }
  staging_used_ = 0;
  CheckTally();
}

void CommandQueue::Enqueue(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
                           bool timed) {
  kernel.setArg(0, static_cast<cl_uint>(first_group));
  kernel.setArg(1, tally_);
  kernel.setArg(2, cl_uint{9});
  cl::Event* const event = NewCommand();
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size, nullptr,
                              timed || purpose_ == Purpose::kSelfTest ? event : nullptr);
  due_[kGroups] += static_cast<cl_uint>(groups);
}

void CommandQueue::Launch(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
                          Pacer& pacer, double cost) {
  if (unchecked_steering_ || pending_.size() >= kMaxPending) {
    Verify();
  }
  Enqueue(kernel, first_group, groups, group_size, pacer.WantsTime(cost) || LogsLaunches());
  pending_.back().pacer = &pacer;
  pending_.back().cost = cost;
}

// A driver's timer may be absent, made up or in another unit. The host's clock bounds it: no launch
// took longer than the wait for all, and one of them took at least its share of that wait.
void CommandQueue::RecordTimes() {
  const auto is_launch = [](const Command& command) { return command.pacer != nullptr; };
  const auto first = std::find_if(pending_.begin(), pending_.end(), is_launch);
  const double most = first == pending_.end() ? 0 : first->age.Milliseconds() * 1e-3;
  const auto launches = static_cast<double>(std::count_if(first, pending_.end(), is_launch));
  for (const Command& command : pending_) {
    if (!is_launch(command)) {
      continue;
    }
    if (command.device_seconds) {
      const double least = std::max(*command.device_seconds, most / launches);
      command.pacer->Record(command.cost, least, std::max(least, most));
    } else if (most > Pacer::kTargetSeconds) {
      command.pacer->Doubt();
    }
    if (LogsLaunches()) {
      Warn("launch of " + command.pacer->kernel() + " took " +
           std::to_string(std::lround(command.device_seconds.value_or(0) * 1e6)) + " us");
    }
  }
}

void CommandQueue::Finish() {
  if (pending_.empty()) {
    return;
  }
  if (sleeps_ && purpose_ != Purpose::kUrgent && pending_.back().event() != nullptr) {
    queue_.flush();
    while (pending_.back().event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
      std::this_thread::sleep_for(kPollInterval);
    }
  }
  queue_.finish();
  for (Command& command : pending_) {
    if (const cl::Event event = std::move(command.event); event() != nullptr) {
      CheckEnd(event);
      command.device_seconds = command.pacer != nullptr ? DeviceSeconds(event) : 0;
    }
  }
  NoteProgress();
  RecordTimes();
  pending_.clear();
}

}  // namespace tessocl
