// SPDX-License-Identifier: Apache-2.0
//
// A Lane is a command queue on a device together with its own scratch buffers. Stages do all their
// work on a device through one: they get buffers, copy data, and run kernels in launches of bounded
// length. A lane serves one call at a time, and a GPU may have several, so that calls can run side
// by side.

#ifndef TESSOCL_RUNTIME_LANE_H_
#define TESSOCL_RUNTIME_LANE_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/device_info.h"
#include "runtime/program.h"

namespace cl {
class Buffer;
}

namespace tessocl {

using Buffer = std::shared_ptr<cl::Buffer>;

// The scratch buffers, which stages reuse from call to call. Each stage names them by
// what it keeps there. The first may be five times as large as the others.
enum Slot { kLargeSlot, kSlotCount = 5 };

constexpr Slot SmallSlot(int index) {
  return static_cast<Slot>(1 + index);
}

struct LocalMemory {
  size_t bytes;
};

// A kernel's argument. Every integer is passed as 32 bits.
struct Argument {
  // NOLINTBEGIN(google-explicit-constructor): arguments are written as a plain list.
  Argument(const Buffer& value) : buffer(value.get()) {}
  Argument(LocalMemory value) : local_bytes(value.bytes) {}
  Argument(float value) { std::memcpy(&bits, &value, sizeof bits); }
  template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
  Argument(T value) : bits(static_cast<uint32_t>(value)) {}
  // NOLINTEND(google-explicit-constructor)

  const cl::Buffer* buffer = nullptr;
  size_t local_bytes = 0;
  uint32_t bits = 0;
};

using Arguments = std::initializer_list<Argument>;

struct KernelName {
  const ProgramPtr& program;
  std::string name;
};

// Every kernel is one-dimensional. It starts with LAUNCH, which the lane supplies, and ends with
// reach_end; see common.cl.
struct Groups {
  size_t count;
  size_t preferred_size;  // Lowered to what the device allows for the kernel.
  double cost_each;       // For the Pacer.
};

// What a lane's present call is for.
enum class Purpose : uint8_t {
  kOrdinary,
  // It waits for the device in the quickest way, whatever that costs the processor.
  kUrgent,
  // Its verdict lasts, so a launch that fails must not pass for one that ended early.
  kSelfTest,
};

class Lane {
 public:
  // For independent work-items. Starting one takes time, however little it does.
  static constexpr size_t kItemsPerGroup = 128;
  static constexpr double kLeastItemCost = 16;

  // `checksums` has the kernel of oclkernels/checksum.cl.
  Lane(const cl::Context& context, const DeviceInfo& device, const Program& checksums,
       size_t memory_bytes);
  ~Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  const DeviceInfo& device() const;

  size_t Capacity(Slot slot) const;
  // The slot's buffer, with undefined content. Throws Declined beyond the capacity.
  Buffer Scratch(Slot slot, size_t bytes);
  // One with undefined content, which serves again once the caller has let go of it. It shares the
  // lane's memory with the slots. Throws Declined beyond that.
  Buffer Temporary(size_t bytes);
  // A buffer of its own, with undefined content.
  Buffer Allocate(size_t bytes);
  // One that any lane may read once this returns.
  Buffer Constant(Bytes content);

  // The pieces lie one after another in the buffer. Both are done with the pieces on return.
  void Upload(const Buffer& buffer, const std::vector<Bytes>& pieces, size_t offset = 0);
  void Download(const Buffer& buffer, size_t offset, const std::vector<MutableBytes>& pieces);
  // An upload of which any bits are valid. Other uploads may hold offsets, so the next kernel waits
  // until they are checked.
  void UploadPixels(const Buffer& buffer, Bytes content);

  // Downloads that nobody waits for one by one. Their memory is filled by the next Download or
  // Verify, unless this has ended before.
  class Downloads {
   public:
    explicit Downloads(Lane& lane) : lane_(lane) {}
    ~Downloads();
    Downloads(const Downloads&) = delete;
    Downloads& operator=(const Downloads&) = delete;

    void Add(const Buffer& buffer, size_t offset, MutableBytes room) const;

   private:
    Lane& lane_;
  };

  // The next Download or Verify throws WrongResult unless the buffer now starts with that content.
  void Expect(const Buffer& buffer, Bytes content);
  // Scratch and Upload in one.
  Buffer Place(Slot slot, Bytes content);
  void Copy(const Buffer& from, size_t from_offset, const Buffer& to, size_t to_offset,
            size_t bytes);
  // Up and down together.
  size_t transferred_bytes() const;

  size_t GroupSize(const KernelName& kernel, size_t preferred);
  // Runs the groups in as many launches as the kernel's Pacer asks for.
  void Run(const KernelName& kernel, const Groups& groups, Arguments arguments);
  // Likewise for independent work-items. The kernel gets `items` after LAUNCH.
  void RunItems(const KernelName& kernel, size_t items, double cost_each, Arguments arguments);

  void SetPurpose(Purpose purpose);
  // Sees to it that all commands start.
  void Flush();
  // Waits for all commands.
  void Finish();
  // The same, and that all kernels came to their end and all copies arrived, as Download does.
  void Verify();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_LANE_H_
