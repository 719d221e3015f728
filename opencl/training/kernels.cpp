// SPDX-License-Identifier: Apache-2.0

#include "training/kernels.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "network/weights.h"
#include "oclkernels/embedded.h"
#include "runtime/stretches.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

// See kStepWords.
struct StepWords {
  int32_t items;
  std::array<uint32_t, kStepWords - 1> step;
};

// For the Pacer, in multiply-adds.
constexpr double kActivationCost = 20;
// From this many terms on, a result is worth several work-items.
constexpr int kDeep = 1024;
constexpr size_t kLargestGroup = 256;
constexpr size_t kWarp = 32;
// See oclkernels/training_spread.cl. A turn is about that many times as fast there.
constexpr int64_t kSpreadGain = 4;
constexpr size_t kShare = 4;
constexpr size_t kLeastSpreadGroupSize = 16 * kShare;
constexpr size_t kSpreadOwnBytes = 2048;

// SPAN in oclkernels/training.cl. Only NVIDIA's GPUs have the registers for four.
int SpanOf(const Kernels& kernels) {
  return kernels.lanes > 1 ? static_cast<int>(kernels.lanes) : kernels.spread ? 4 : 2;
}

// The kernel for a step, and its work-items.
struct Work {
  const char* kernel;
  int items;
  double cost_each;
  // If it has turns, an item takes a work-group with so many numbers, and the cost is a turn's.
  int turns = 0;
  int numbers = 0;
};

class WorkOf {
 public:
  explicit WorkOf(const Kernels& kernels)
      : lanes_(static_cast<int>(kernels.lanes)), span_(SpanOf(kernels)) {}

  Work operator()(const CutTaps& step) const {
    return {"cut_taps", step.width * step.height, kTaps};
  }
  Work operator()(const Multiply& step) const {
    return {"multiply", step.rows * step.columns / span_, 1.0 * span_ * step.depth * step.parts};
  }
  Work operator()(const Pool& step) const {
    return InBlocks("pool", step.width / step.x * (step.height / step.y) * step.features,
                    kActivationCost * step.x * step.y);
  }
  Work operator()(const Unpool& step) const {
    return InBlocks("unpool", step.pool.width * step.pool.height * step.pool.features,
                    kActivationCost);
  }
  Work operator()(const Advance& step) const { return Turn("advance", step.lstm); }
  Work operator()(const Retrace& step) const { return Turn("retrace", step.lstm); }
  Work operator()(const Transpose& step) const {
    return {"transpose", step.columns * step.to.stride, 1};
  }
  Work operator()(const SumRows& step) const {
    return InBlocks("sum_rows", step.columns, step.rows);
  }
  Work operator()(const Update& step) const { return {"update", step.count, kActivationCost}; }
  Work operator()(const Soften& step) const {
    return {"soften", step.text.steps, kActivationCost * step.text.classes};
  }
  Work operator()(const Align& step) const {
    return {"align", 1, 4 * kActivationCost * step.text.places, TURNS_TO_ALIGN(step.text),
            step.text.places};
  }
  Work operator()(const Compare& step) const {
    return {"compare", step.text.steps, kActivationCost * (step.text.classes + step.text.places)};
  }

 private:
  Work InBlocks(const char* kernel, int numbers, double cost_each) const {
    return {kernel, numbers / lanes_, cost_each * lanes_};
  }
  Work Turn(const char* kernel, const Lstm& lstm) const {
    return {kernel, lstm.sequences,
            4.0 * lstm.padded * (lstm.inputs + lstm.units + kActivationCost), lstm.steps,
            4 * lstm.padded / span_};
  }

  int lanes_;
  int span_;
};

const Lstm* LstmOf(const Step& step) {
  const auto* const advance = std::get_if<Advance>(&step);
  const auto* const retrace = std::get_if<Retrace>(&step);
  return advance != nullptr ? &advance->lstm : retrace != nullptr ? &retrace->lstm : nullptr;
}

}  // namespace

ProgramSource SourceFor(const DeviceInfo& device, const Kernels& kernels, ModelKind kind) {
  return ProgramSource::Assemble(
      device, kind.Name() + (kernels.spread ? " spread training" : " training"),
      {kernels::kNetwork, kernels::kTrainingSteps, kernels::kTraining, kernels::kTrainingLstm,
       kernels::kTrainingCtc, kernels.spread ? kernels::kTrainingSpread : "",
       kernels.doubles ? kernels::kTrainingUpdate : ""},
      ArithmeticOptions(kernels.lanes, kind) + " -DSPAN=" + std::to_string(SpanOf(kernels)));
}

// Launches one wave, whose first step has that number in `steps`.
class DeviceArena::Launcher {
 public:
  Launcher(const DeviceArena& arena, Lane& lane, const Wave& wave, const Buffer& steps,
           size_t first)
      : arena_(arena), lane_(lane), wave_(wave), steps_(steps), at_(first * kStepWords) {
    for (const Step& step : wave) {
      const Work work = std::visit(WorkOf(arena.kernels_), step);
      largest_ = {work.kernel, std::max(work.items, largest_.items),
                  std::max(work.cost_each, largest_.cost_each),
                  std::max(work.turns, largest_.turns), std::max(work.numbers, largest_.numbers)};
      all_turns_ += work.turns;
    }
  }

  void Launch() const {
    const auto* const product = std::get_if<Multiply>(&wave_.front());
    if (largest_.turns != 0) {
      if (!SpreadEach()) {
        Chain();
      }
    } else if (std::holds_alternative<Update>(wave_[0]) && !arena_.kernels_.doubles) {
      for (const Step& step : wave_) {
        arena_.UpdateOnHost(lane_, std::get<Update>(step));
      }
    } else if (product != nullptr && arena_.kernels_.lanes == 1 &&
               largest_.cost_each >= kDeep * SpanOf(arena_.kernels_) && product->parts == 1 &&
               product->biased == 0) {
      InGroups("multiply_deep", kPadding / SpanOf(arena_.kernels_), size_t{16} * kPadding);
    } else {
      const size_t size =
          lane_.GroupSize({arena_.kernels_.program, largest_.kernel}, Lane::kItemsPerGroup);
      InGroups(largest_.kernel, size, size);
    }
  }

 private:
  // Each work-group does that many of a step's items.
  void InGroups(const char* kernel, size_t items, size_t size) const {
    const size_t groups_each = DivideUp(largest_.items, items);
    const double cost = std::max(largest_.cost_each, Lane::kLeastItemCost) *
                        static_cast<double>(std::min<size_t>(items, largest_.items));
    lane_.Run({arena_.kernels_.program, kernel}, {wave_.size() * groups_each, size, cost},
              {arena_.arena_, arena_.tables_, steps_, at_, groups_each});
  }

  // A few lines take the whole device one after another. Many have a work-group each.
  bool SpreadEach() const {
    bool spread = arena_.kernels_.spread && LstmOf(wave_[0]) != nullptr && largest_.items == 1 &&
                  all_turns_ <= kSpreadGain * largest_.turns;
    for (size_t i = 0; spread && i < wave_.size(); ++i) {
      const Lstm& lstm = *LstmOf(wave_[i]);
      const size_t at = at_ + i * kStepWords;
      spread = std::holds_alternative<Advance>(wave_[i])
                   ? Spread("advance_spread", at, lstm, lstm.inputs + lstm.units, 1)
                   : Spread("retrace_spread", at, lstm, lstm.units, 4);
    }
    return spread;
  }

  // Each sequence has a work-group.
  void Chain() const {
    const KernelName name = {arena_.kernels_.program, largest_.kernel};
    // The items take equal parts, in whole warps.
    const size_t parts = DivideUp(largest_.numbers, kLargestGroup);
    const size_t size =
        arena_.kernels_.lanes == 1 ? RoundUp(DivideUp(largest_.numbers, parts), kWarp) : 1;
    const std::vector<size_t> turns(wave_.size() * largest_.items, largest_.turns);
    RunInStretches(lane_, name, size, largest_.cost_each, turns,
                   [&](const Groups& groups, size_t from, size_t to) {
                     lane_.Run(
                         name, groups,
                         {arena_.arena_, arena_.tables_, steps_, at_, largest_.items, from, to});
                   });
  }

  // Returns false unless the device has room for all groups at once, which is the same for all
  // lines. Each turn, a unit sums `depth` terms for each gate, and passes on `words` results.
  bool Spread(const char* kernel, size_t at, const Lstm& lstm, size_t depth, size_t words) const {
    const KernelName name = {arena_.kernels_.program, kernel};
    const DeviceInfo& device = lane_.device();
    const size_t groups = lstm.padded / kShare;
    const LocalMemory weights = {4 * kShare * depth * sizeof(float)};
    const LocalMemory values = {words * depth * sizeof(float)};
    const uint64_t groups_per_unit = std::min<uint64_t>(
        device.local_bytes / (weights.bytes + values.bytes + kSpreadOwnBytes), 2);
    const size_t turn_words = words * lstm.padded;
    const size_t most_turns = lane_.Capacity(SmallSlot(1)) / sizeof(float) / turn_words;
    if (groups_per_unit == 0 || most_turns == 0 ||
        (device.dp4a && groups > groups_per_unit * device.compute_units) ||
        lane_.GroupSize(name, kLargestGroup) < kLeastSpreadGroupSize) {
      return false;
    }
    const double turn_cost = 4.0 * kShare * (static_cast<double>(depth) + kActivationCost);
    for (int from = 0, turns = 0; from < lstm.steps; from += turns) {
      // Half the allowance, so that the lane does not part the groups. Elsewhere than on the GPUs
      // that are known to run them together, a launch is one turn.
      const double allowed = name.program->PacerOf(kernel).allowance() / 2 / groups / turn_cost;
      turns = static_cast<int>(std::clamp<double>(device.dp4a ? allowed : 1, 1,
                                                  std::min<size_t>(lstm.steps - from, most_turns)));
      const Buffer boxes = lane_.Scratch(SmallSlot(1), turns * turn_words * sizeof(float));
      lane_.RunItems({name.program, "empty_boxes"}, turns * turn_words, 1, {boxes});
      lane_.Run(name, {groups, kLargestGroup, turn_cost * turns},
                {arena_.arena_, arena_.tables_, steps_, at, groups, boxes, weights, values, from,
                 from + turns});
    }
    return true;
  }

  const DeviceArena& arena_;
  Lane& lane_;
  const Wave& wave_;
  const Buffer& steps_;
  size_t at_;
  Work largest_{};
  int64_t all_turns_ = 0;
};

DeviceArena::DeviceArena(Lane& lane, Kernels kernels, ModelPtr model, Bytes state,
                         size_t most_bytes)
    : kernels_(std::move(kernels)),
      model_(std::move(model)),
      state_floats_(state.size / sizeof(float)),
      most_floats_(std::min<uint64_t>(most_bytes, lane.device().max_buffer_bytes) / sizeof(float)),
      tables_(lane.Constant(BytesOf(PackTables(model_->network())))) {
  Reserve(lane, state_floats_);
  lane.Upload(arena_, {state});
}

void DeviceArena::Reserve(Lane& lane, size_t floats) {
  if (floats > most_floats_) {
    throw Declined("the training does not fit the device's memory");
  }
  if (floats <= floats_) {
    return;
  }
  const size_t roomy = std::min(floats + floats / 2, most_floats_);
  Buffer larger = lane.Allocate(roomy * sizeof(float));
  if (arena_) {
    lane.Copy(arena_, 0, larger, 0, state_floats_ * sizeof(float));
    lane.Finish();
  }
  arena_ = std::move(larger);
  floats_ = roomy;
}

std::vector<float> DeviceArena::Read(Lane& lane, size_t at, size_t count) const {
  std::vector<float> numbers(count);
  lane.Download(arena_, at * sizeof(float), {MutableBytesOf(numbers)});
  return numbers;
}

void DeviceArena::UpdateOnHost(Lane& lane, const Update& step) const {
  std::vector<float> planes;
  for (int plane = 0; plane < 4; ++plane) {
    const std::vector<float> part = Read(lane, step.weights + plane * step.plane, step.count);
    planes.insert(planes.end(), part.begin(), part.end());
  }
  Update compact = step;
  compact.weights = 0;
  compact.plane = step.count;
  compact.alarm = 4 * step.count;
  planes.push_back(0);
  Twin twin(model_);
  twin.Load(BytesOf(planes));
  planes = twin.Run({planes.size(), 0, {}, {{compact}}, 0, planes.size()});
  const size_t bytes = step.count * sizeof(float);
  for (size_t plane = 0; plane < 3; ++plane) {
    lane.Upload(arena_, {{&planes[plane * step.count], bytes}},
                (step.weights + plane * step.plane) * sizeof(float));
  }
  if (planes.back() != 0) {
    lane.Upload(arena_, {{&planes.back(), sizeof(float)}}, step.alarm * sizeof(float));
  }
}

Buffer DeviceArena::Upload(Lane& lane, const Job& job, Slot slot) {
  Reserve(lane, job.floats);
  std::vector<StepWords> words;
  const auto add = [&](const auto& step) {
    static_assert(sizeof step <= sizeof words[0].step);
    words.push_back({WorkOf(kernels_)(step).items, {}});
    std::memcpy(words.back().step.data(), &step, sizeof step);
  };
  for (const Wave& wave : job.waves) {
    for (const Step& step : wave) {
      std::visit(add, step);
    }
  }
  Buffer steps = lane.Place(slot, BytesOf(words));
  lane.Upload(arena_, {BytesOf(job.input)}, job.input_at * sizeof(float));
  return steps;
}

void DeviceArena::Launch(Lane& lane, const Job& job, const Buffer& steps, size_t from,
                         size_t to) const {
  for (size_t index = 0, first = 0; index < std::min(to, job.waves.size());
       first += job.waves[index++].size()) {
    if (index >= from) {
      Launcher(*this, lane, job.waves[index], steps, first).Launch();
    }
  }
}

}  // namespace tessocl::training
