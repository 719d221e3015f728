// SPDX-License-Identifier: Apache-2.0
//
// Limits how many of the threads that read pages compute at once, so that there can be more of them
// than cores. A thread must hold a Turn to compute. While it waits for a device, its core goes to
// another thread.

#ifndef TESSOCL_GLUE_BASE_CORE_TURNS_H_
#define TESSOCL_GLUE_BASE_CORE_TURNS_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <set>

namespace tessocl::glue {

class CoreTurns {
 public:
  // This thread has one of the cores while it lives, except when it waits for a device. Of the
  // threads that want one, that with the lowest `rank` is next.
  class Turn {
   public:
    Turn(CoreTurns& turns, size_t rank);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    friend CoreTurns;
    CoreTurns& turns_;
    // Its place in the queue. Queueing again within a call of the module then needs no memory.
    std::multiset<size_t>::node_type place_;
  };

  explicit CoreTurns(int cores) : free_(cores) {}

  // For the module's set_waiting.
  static void NoteWaiting(int waits);

  bool device_was_awaited() const { return device_was_awaited_; }
  // How often a thread has got a core while another was waiting for a device.
  size_t handovers() const { return handovers_; }

 private:
  void Take(Turn& turn);
  void Give();

  std::mutex mutex_;
  std::condition_variable changed_;
  int free_;
  std::multiset<size_t> ranks_;
  std::atomic<bool> device_was_awaited_{false};
  std::atomic<int> awaiting_device_{0};
  std::atomic<size_t> handovers_{0};
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_CORE_TURNS_H_
