// SPDX-License-Identifier: Apache-2.0
//
// A command queue whose copies go through pinned memory, and whose commands are all checked.
//
// The driver never sees a caller's pointer, so a driver that wakes up after it was given up can
// harm nothing.

#ifndef TESSOCL_RUNTIME_COMMAND_QUEUE_H_
#define TESSOCL_RUNTIME_COMMAND_QUEUE_H_

#include <array>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/device_info.h"
#include "runtime/opencl.h"
#include "runtime/pacer.h"
#include "runtime/stopwatch.h"

namespace tessocl {

class CommandQueue {
 public:
  CommandQueue(const cl::Context& context, const DeviceInfo& device, size_t max_staging_bytes);
  ~CommandQueue();
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  void Write(const cl::Buffer& buffer, size_t offset, const std::vector<Bytes>& pieces);
  void Read(const cl::Buffer& buffer, size_t offset, const std::vector<MutableBytes>& pieces);
  void Copy(const cl::Buffer& from, size_t from_offset, const cl::Buffer& to, size_t to_offset,
            size_t bytes);
  // Sets the kernel's LAUNCH arguments. Finish tells `pacer` how long the launch took, and Read
  // or Verify throws CutShort unless it came to its end.
  void Launch(cl::Kernel& kernel, size_t first_group, size_t groups, size_t group_size,
              Pacer& pacer, double cost);
  void Finish();
  void Verify();

 private:
  struct Command {
    cl::Event event;
    Pacer* pacer = nullptr;
    double cost = 0;
    Stopwatch age;
  };

  // The next free part of the staging memory, waiting for the queue if it is used up.
  char* TakeStaging(size_t bytes);
  cl::Event* NewCommand();
  void ReadTally();
  void CheckTally();
  void RecordTimes();

  size_t staging_bytes_;
  size_t chunk_bytes_;

  // See reach_end in oclkernels/common.cl.
  using Tally = std::array<cl_uint, 2>;
  Tally due_{};
  Tally found_{};
  cl::Buffer tally_;

  cl::CommandQueue queue_;
  cl::Buffer staging_buffer_;
  char* staging_;
  size_t staging_used_ = 0;
  std::vector<Command> pending_;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_COMMAND_QUEUE_H_
