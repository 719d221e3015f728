// SPDX-License-Identifier: Apache-2.0

#include "runtime/lane.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/command_queue.h"

namespace tessocl {
namespace {

constexpr size_t kLargeSlotShares = 5;
// LAUNCH in oclkernels/common.cl.
constexpr cl_uint kLaunchArguments = 3;

struct ScratchBuffer {
  Buffer buffer;
  size_t bytes = 0;
};

// Each lane has its own, because setting a kernel's arguments is not thread-safe.
struct Kernel {
  cl::Kernel handle;
  size_t max_group_size = 1;
  uint64_t local_bytes = 0;
  Pacer* pacer = nullptr;
};

}  // namespace

struct Lane::State {
  State(cl::Context shared_context, DeviceInfo info, const Program& checksums, size_t memory_bytes)
      : context(std::move(shared_context)),
        device(std::move(info)),
        share_bytes(memory_bytes / (kLargeSlotShares + kSlotCount - 1)),
        queue(context, device, checksums, Capacity(kLargeSlot)) {}

  size_t Capacity(Slot slot) const {
    const uint64_t bytes = share_bytes * (slot == kLargeSlot ? kLargeSlotShares : 1);
    // Kernels read whole words.
    return static_cast<size_t>(std::min(bytes, device.max_buffer_bytes)) / 4 * 4;
  }

  // Frees buffers that nobody holds if that much more would exceed the lane's memory, and returns
  // the room that is left.
  size_t MakeRoom(size_t bytes) {
    const auto room = [this] {
      size_t left = share_bytes * (kLargeSlotShares + kSlotCount - 1);
      for (const ScratchBuffer& scratch : buffers) {
        left -= scratch.bytes;
      }
      return left;
    };
    if (room() < bytes) {
      // Commands in flight would keep the old buffers alive beside the new one.
      queue.Verify();
      for (ScratchBuffer& scratch : buffers) {
        scratch = scratch.buffer.use_count() > 1 ? scratch : ScratchBuffer();
      }
    }
    return room();
  }

  Kernel& Find(const KernelName& name) {
    Kernel& kernel = kernels[{name.program, name.name}];
    if (kernel.pacer == nullptr) {
      const cl::Device target(static_cast<cl_device_id>(device.id));
      kernel.handle = cl::Kernel(name.program->handle(), name.name.c_str());
      kernel.max_group_size =
          std::clamp<size_t>(kernel.handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(target), 1,
                             device.max_group_size);
      kernel.local_bytes = kernel.handle.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(target);
      kernel.pacer = &name.program->PacerOf(name.name);
    }
    return kernel;
  }

  void SetArguments(Kernel& kernel, cl_uint index, Arguments arguments) const {
    uint64_t local_bytes = kernel.local_bytes;
    for (const Argument& argument : arguments) {
      if (argument.buffer != nullptr) {
        kernel.handle.setArg(index++, *argument.buffer);
      } else if (argument.local_bytes != 0) {
        local_bytes += argument.local_bytes;
        kernel.handle.setArg(index++, cl::Local(argument.local_bytes));
      } else {
        kernel.handle.setArg(index++, cl_uint{argument.bits});
      }
    }
    if (local_bytes > device.local_bytes) {
      throw Declined("the device has too little local memory");
    }
  }

  void LaunchPaced(Kernel& kernel, const Groups& groups) {
    for (size_t first = 0; first < groups.count;) {
      const auto left = static_cast<double>(groups.count - first);
      const auto count =
          static_cast<size_t>(std::clamp(kernel.pacer->allowance() / groups.cost_each, 1.0, left));
      queue.Launch(kernel.handle, first, count,
                   std::min(groups.preferred_size, kernel.max_group_size), *kernel.pacer,
                   groups.cost_each * static_cast<double>(count));
      first += count;
      if (first < groups.count) {
        queue.Finish();
      }
    }
  }

  cl::Context context;
  DeviceInfo device;
  size_t share_bytes;
  // The slots, and then the temporary ones.
  std::vector<ScratchBuffer> buffers = std::vector<ScratchBuffer>(kSlotCount);
  std::map<std::pair<ProgramPtr, std::string>, Kernel> kernels;
  size_t transferred_bytes = 0;
  // Last, so that it has finished before the buffers and kernels go.
  CommandQueue queue;
};

Lane::Lane(const cl::Context& context, const DeviceInfo& device, const Program& checksums,
           size_t memory_bytes)
    : state_(std::make_unique<State>(context, device, checksums, memory_bytes)) {}

Lane::~Lane() = default;

const DeviceInfo& Lane::device() const {
  return state_->device;
}

size_t Lane::Capacity(Slot slot) const {
  return state_->Capacity(slot);
}

Buffer Lane::Scratch(Slot slot, size_t bytes) {
  if (bytes > Capacity(slot)) {
    throw Declined("the work does not fit the device's memory");
  }
  ScratchBuffer& scratch = state_->buffers[slot];
  if (!scratch.buffer || bytes > scratch.bytes) {
    // Commands in flight would keep the old buffer alive beside the new one.
    Verify();
    scratch = {};
    size_t roomy = std::min(Capacity(slot), RoundUp(bytes + bytes / 2 + 1, 4096));
    roomy = std::min(roomy, state_->MakeRoom(roomy));
    Require(bytes <= roomy, "the work does not fit the device's memory");
    scratch.buffer = Allocate(roomy);
    scratch.bytes = roomy;
  }
  return scratch.buffer;
}

Buffer Lane::Temporary(size_t bytes) {
  std::vector<ScratchBuffer>& buffers = state_->buffers;
  // Allocating takes longer than a stage, so a buffer may be well larger than asked.
  const size_t roomy = RoundUp(bytes + bytes / 4 + 1, 4096);
  const ScratchBuffer* best = nullptr;
  for (auto scratch = buffers.begin() + kSlotCount; scratch != buffers.end(); ++scratch) {
    if (scratch->buffer.use_count() == 1 && bytes <= scratch->bytes &&
        scratch->bytes < (best != nullptr ? best->bytes : 16 * roomy)) {
      best = &*scratch;
    }
  }
  if (best != nullptr) {
    return best->buffer;
  }
  const auto size = static_cast<size_t>(
      std::min<uint64_t>({roomy, state_->MakeRoom(roomy), device().max_buffer_bytes}));
  Require(RoundUp(bytes + 1, 4) <= size, "the work does not fit the device's memory");
  buffers.erase(std::remove_if(buffers.begin() + kSlotCount, buffers.end(),
                               [](const ScratchBuffer& scratch) { return !scratch.buffer; }),
                buffers.end());
  return buffers.emplace_back(ScratchBuffer{Allocate(size), size}).buffer;
}

Buffer Lane::Allocate(size_t bytes) {
  return std::make_shared<cl::Buffer>(state_->context, CL_MEM_READ_WRITE, bytes);
}

Buffer Lane::Constant(Bytes content) {
  if (content.size > device().max_buffer_bytes) {
    throw Declined("the model does not fit the device's buffers");
  }
  auto buffer = std::make_shared<cl::Buffer>(state_->context, CL_MEM_READ_ONLY, content.size);
  Upload(buffer, {content});
  Verify();
  return buffer;
}

void Lane::Upload(const Buffer& buffer, const std::vector<Bytes>& pieces, size_t offset) {
  state_->transferred_bytes += TotalSize(pieces);
  state_->queue.Write(*buffer, offset, pieces, /*steers=*/true);
}

void Lane::UploadPixels(const Buffer& buffer, Bytes content) {
  state_->transferred_bytes += content.size;
  state_->queue.Write(*buffer, 0, {content}, /*steers=*/false);
}

Lane::Downloads::~Downloads() {
  lane_.state_->queue.DropReads();
}

void Lane::Downloads::Add(const Buffer& buffer, size_t offset, MutableBytes room) const {
  lane_.state_->transferred_bytes += room.size;
  lane_.state_->queue.Read(*buffer, offset, {room});
}

void Lane::Download(const Buffer& buffer, size_t offset, const std::vector<MutableBytes>& pieces) {
  state_->transferred_bytes += TotalSize(pieces);
  state_->queue.Read(*buffer, offset, pieces);
  Verify();
}

void Lane::Expect(const Buffer& buffer, Bytes content) {
  state_->queue.Expect(*buffer, content);
}

Buffer Lane::Place(Slot slot, Bytes content) {
  Buffer buffer = Scratch(slot, content.size);
  Upload(buffer, {content});
  return buffer;
}

void Lane::Copy(const Buffer& from, size_t from_offset, const Buffer& to, size_t to_offset,
                size_t bytes) {
  state_->queue.Copy(*from, from_offset, *to, to_offset, bytes);
}

size_t Lane::transferred_bytes() const {
  return state_->transferred_bytes;
}

size_t Lane::GroupSize(const KernelName& kernel, size_t preferred) {
  return std::min(preferred, state_->Find(kernel).max_group_size);
}

void Lane::Run(const KernelName& kernel, const Groups& groups, Arguments arguments) {
  Kernel& found = state_->Find(kernel);
  state_->SetArguments(found, kLaunchArguments, arguments);
  state_->LaunchPaced(found, groups);
}

void Lane::RunItems(const KernelName& kernel, size_t items, double cost_each, Arguments arguments) {
  Kernel& found = state_->Find(kernel);
  state_->SetArguments(found, kLaunchArguments, {items});
  state_->SetArguments(found, kLaunchArguments + 1, arguments);
  const size_t size = std::min(kItemsPerGroup, found.max_group_size);
  const double cost =
      std::max(cost_each, kLeastItemCost) * static_cast<double>(std::min(items, size));
  state_->LaunchPaced(found, {DivideUp(items, size), size, cost});
}

void Lane::Verify() {
  state_->queue.Verify();
}

void Lane::SetPurpose(Purpose purpose) {
  state_->queue.set_purpose(purpose);
}

void Lane::Flush() {
  state_->queue.Flush();
}

void Lane::Finish() {
  state_->queue.Finish();
}

}  // namespace tessocl
