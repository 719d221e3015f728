// SPDX-License-Identifier: Apache-2.0
//
// One network in training. If its device fails, the host repeats the jobs since the last state that
// came back, and goes on.

#ifndef TESSOCL_TRAINING_TRAINER_H_
#define TESSOCL_TRAINING_TRAINER_H_

#include <functional>
#include <memory>
#include <vector>

#include "training/plan.h"

namespace tessocl::training {

struct Machines {
  std::unique_ptr<Machine> device;  // May be null.
  std::unique_ptr<Machine> host;
  // If not, the host only saves what the device has lost, and takes no new line.
  bool host_is_fast = false;
  // Runs a call to the device, and returns whether it came to its end.
  std::function<bool(const std::function<void()>&)> attempt;
};

class Trainer {
 public:
  // The state comes back from the device once the jobs since then take this much memory.
  static constexpr size_t kJournalBytes = size_t{32} << 20;

  Trainer(Plan plan, std::vector<TessOclLayerState> layers, Machines machines,
          size_t journal_bytes = kJournalBytes);

  const Model& model() const { return plan_.model(); }
  bool on_device() const { return machines_.device != nullptr; }

  // Gives the line the softmax's inputs. Throws Declined if the caller must do the line.
  void Forward(const TessOclFullLine& line);
  // Learns from the last line, with an update for each layer.
  void Backward(const float* deltas, const std::vector<TessOclUpdate>& updates);
  // Brings the caller's arrays up to date.
  void WriteBack();

 private:
  std::vector<float> Run(Job job);
  void OnDevice(const std::function<void()>& call);
  void FetchState();

  const Plan plan_;
  const std::vector<TessOclLayerState> layers_;
  Machines machines_;
  const size_t journal_bytes_;
  int width_ = 0;  // Of the line that waits for its way back, or 0.
  bool learnt_ = false;
  bool failed_ = false;
  // While there is a device, it has run the journal's jobs on this state.
  std::vector<float> state_;
  std::vector<Job> journal_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_TRAINER_H_
