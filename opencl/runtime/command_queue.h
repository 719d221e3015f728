// SPDX-License-Identifier: Apache-2.0
//
// The OpenCL command queue inside a Lane. It copies through pinned memory. The device and the CPU
// each make a checksum of every copy between them, and the device keeps a tally of those and of the
// work-groups that have ended, so that a garbled copy or a skipped kernel is noticed.
//
// NVIDIA's driver takes one command at a time from all queues together, so their number limits a
// job on many cores. Hence small downloads come in one parcel with the tally, and most launches
// have no event.

#ifndef TESSOCL_RUNTIME_COMMAND_QUEUE_H_
#define TESSOCL_RUNTIME_COMMAND_QUEUE_H_

#include <array>
#include <optional>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/device_info.h"
#include "runtime/lane.h"
#include "runtime/opencl.h"
#include "runtime/pacer.h"
#include "runtime/program.h"
#include "runtime/stopwatch.h"

namespace tessocl {

class CommandQueue {
 public:
  CommandQueue(const cl::Context& context, const DeviceInfo& device, const Program& checksums,
               size_t max_staging_bytes);
  ~CommandQueue();
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  // `steers` is for data that may hold offsets or counts. No kernel then runs before the copy is
  // checked.
  void Write(const cl::Buffer& buffer, size_t offset, const std::vector<Bytes>& pieces,
             bool steers);
  // The pieces are filled by the next Verify.
  void Read(const cl::Buffer& buffer, size_t offset, const std::vector<MutableBytes>& pieces);
  void DropReads();
  void Expect(const cl::Buffer& buffer, Bytes content);
  void Copy(const cl::Buffer& from, size_t from_offset, const cl::Buffer& to, size_t to_offset,
            size_t bytes);
  // Sets the kernel's LAUNCH arguments. Finish tells `pacer` how long the launch took, and Verify
  // throws CutShort unless it came to its end.
  void Launch(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
              Pacer& pacer, double cost);
  void set_purpose(Purpose purpose) { purpose_ = purpose; }
  void Flush() { queue_.flush(); }
  void Finish();
  // Also throws WrongResult if a copy has not arrived as it was sent.
  void Verify();

 private:
  struct Command {
    cl::Event event;
    Pacer* pacer = nullptr;
    double cost = 0;
    Stopwatch age;
    std::optional<double> device_seconds;
  };

  // A part of a download that is on its way into the staging memory.
  struct Arrival {
    const char* staging;
    size_t start;
    size_t bytes;
    std::vector<MutableBytes> pieces;
  };

  // See reach_end in oclkernels/common.cl, and checksum.cl.
  enum Counter { kGroups, kShortLoops, kUploads, kDownloads, kControls, kCounters };
  using Tally = std::array<cl_uint, kCounters>;

  cl::Event* NewCommand();
  char* TakeStaging(size_t bytes);
  char* parcel() const { return staging_ + staging_bytes_; }
  void Enqueue(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
               bool timed);
  void SumOnDevice(const cl::Buffer& buffer, size_t offset, size_t bytes, Counter counter,
                   size_t place_in_parcel = 0);
  void CheckTally();
  void RecordTimes();

  // NVIDIA's driver waits by spinning, which takes a core from the pages. We then wait ourselves.
  bool sleeps_;
  Purpose purpose_ = Purpose::kOrdinary;
  size_t staging_bytes_;
  size_t parcel_bytes_;
  Tally due_{};
  Tally found_{};
  cl::Kernel checksum_;
  size_t checksum_group_size_;
  cl::Buffer tally_;  // The rest of the parcel follows it.

  cl::CommandQueue queue_;
  cl::Buffer staging_buffer_;
  char* staging_;
  size_t staging_used_ = 0;
  size_t parcel_used_ = sizeof(Tally);
  bool unchecked_steering_ = false;
  std::vector<Arrival> arrivals_;
  std::vector<Command> pending_;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_COMMAND_QUEUE_H_
