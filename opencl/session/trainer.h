// SPDX-License-Identifier: Apache-2.0
//
// One network in training. If its device fails or is found wrong, the host repeats the calls since
// the last state that came back, and goes on.

#ifndef TESSOCL_SESSION_TRAINER_H_
#define TESSOCL_SESSION_TRAINER_H_

#include <functional>
#include <list>
#include <vector>

#include "backend.h"
#include "session/sampler.h"
#include "training/plan.h"

namespace tessocl {

class Trainer {
 public:
  struct Backends {
    Backend* device;  // May be null.
    // If it has no name it is slow: it then only saves what the device has lost.
    Backend& host;
    Sampler& sampler;
    // Runs a call to the device, and returns whether it came to its end.
    std::function<bool(const std::function<void()>&)> attempt;
  };

  // The state comes back from the device once the calls since then take this much memory.
  static constexpr size_t kJournalBytes = size_t{32} << 20;

  Trainer(const ModelPtr& model, std::vector<TessOclLayerState> layers, int32_t first_learner,
          Backends backends, size_t journal_bytes = kJournalBytes);
  ~Trainer();
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  bool on_device() const { return backends_.device != nullptr; }
  // Takes "forward", "backward" and "step" of training/stages.h, and without a device those of a
  // team. Throws Declined if the caller must do the line.
  void Run(Call& call);
  // Brings the caller's arrays up to date.
  void WriteBack();

 private:
  struct Entry {
    Call call;
    std::list<std::string> arrays;
  };

  Call CallOf(const char* stage) const { return {stage, {}, {}, model_, owner_}; }
  void Load(Backend& backend);
  void Save(Backend& backend, std::vector<float>& state);
  void Record(const Call& call);
  void RepeatOnHost();
  void OnDevice(const std::function<void()>& work);
  void FetchState();
  void BeginStep(const Call& call);
  void CompareStates();

  const ModelPtr model_;
  const training::Plan plan_;
  const std::vector<TessOclLayerState> layers_;
  const int32_t first_learner_;
  Backends backends_;
  const size_t most_journal_bytes_;
  const uint64_t owner_ = NewOwner();
  bool learnt_ = false;
  bool failed_ = false;
  double sample_cost_ = 0;  // Not 0 while the step is one that the host computes too.

  // While there is a device, it has run the journal's calls on this state.
  std::vector<float> state_;
  std::list<Entry> journal_;
  size_t journal_bytes_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_TRAINER_H_
