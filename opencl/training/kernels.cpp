// SPDX-License-Identifier: Apache-2.0

#include "training/kernels.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "network/weights.h"
#include "oclkernels/embedded.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

using StepWords = std::array<uint32_t, DivideUp(sizeof(Step), sizeof(uint32_t))>;

// For the Pacer, in multiply-adds.
constexpr double kActivationCost = 20;
// From this many terms on, a result is worth several work-items.
constexpr int kDeep = 1024;
// See oclkernels/training_spread.cl.
constexpr size_t kShare = 4;
constexpr size_t kSpreadGroupSize = 256;
constexpr size_t kLeastSpreadGroupSize = 16 * kShare;
constexpr size_t kSpreadOwnBytes = 2048;

}  // namespace

ProgramSource SourceFor(const DeviceInfo& device, const Kernels& kernels, ModelKind kind) {
  return ProgramSource::Assemble(
      device, kind.Name() + (kernels.spread ? " spread training" : " training"),
      {kernels::kNetwork, kernels::kTrainingSteps, kernels::kTraining, kernels::kTrainingLstm,
       kernels.spread ? kernels::kTrainingSpread : "",
       kernels.doubles ? kernels::kTrainingUpdate : ""},
      ArithmeticOptions(kernels.lanes, kind));
}

class DeviceArena::Launcher {
 public:
  Launcher(const DeviceArena& arena, Lane& lane, const Buffer& steps, size_t at)
      : arena_(arena), lane_(lane), steps_(steps), at_(at) {}

  void operator()(const CutTaps& step) const { Items("cut_taps", step.width * step.height, kTaps); }
  void operator()(const Multiply& step) const {
    if (arena_.kernels_.lanes == 1 && step.depth >= kDeep && step.parts == 1 && step.biased == 0) {
      lane_.Run({arena_.kernels_.program, "multiply_deep"},
                {static_cast<size_t>(step.rows) * step.columns / kPadding, size_t{16} * kPadding,
                 static_cast<double>(step.depth) * kPadding},
                {arena_.arena_, arena_.tables_, steps_, at_});
    } else {
      Blocks("multiply", step.rows * step.columns, step.depth * step.parts);
    }
  }
  void operator()(const Pool& step) const {
    Blocks("pool", step.width / step.x * (step.height / step.y) * step.features,
           kActivationCost * step.x * step.y);
  }
  void operator()(const Unpool& step) const {
    Blocks("unpool", step.pool.width * step.pool.height * step.pool.features, kActivationCost);
  }
  void operator()(const Advance& step) const {
    if (!Spread("advance_spread", step.lstm, step.lstm.inputs + step.lstm.units, 1)) {
      Chain("advance", step.lstm);
    }
  }
  void operator()(const Retrace& step) const {
    if (!Spread("retrace_spread", step.lstm, step.lstm.units, 4)) {
      Chain("retrace", step.lstm);
    }
  }
  void operator()(const Transpose& step) const {
    Items("transpose", step.columns * step.to.stride, 1);
  }
  void operator()(const SumRows& step) const { Blocks("sum_rows", step.columns, step.rows); }
  void operator()(const Update& step) const {
    if (arena_.kernels_.doubles) {
      Items("update", step.count, kActivationCost);
    } else {
      arena_.UpdateOnHost(lane_, step);
    }
  }

 private:
  void Items(const char* kernel, int items, double cost_each) const {
    lane_.RunItems({arena_.kernels_.program, kernel}, items, cost_each,
                   {arena_.arena_, arena_.tables_, steps_, at_});
  }

  void Blocks(const char* kernel, int numbers, double cost_each) const {
    const auto lanes = static_cast<int>(arena_.kernels_.lanes);
    Items(kernel, numbers / lanes, cost_each * lanes);
  }

  // A sequence is cut into stretches, so that even one work-group keeps to the Pacer's allowance.
  void Chain(const char* kernel, const Lstm& lstm) const {
    const KernelName name = {arena_.kernels_.program, kernel};
    const double step_cost = 4.0 * lstm.padded * (lstm.inputs + lstm.units + kActivationCost);
    const size_t size = arena_.kernels_.lanes == 1 ? 4 * lstm.padded : 1;
    for (int from = 0, to = 0; from < lstm.steps; from = to) {
      // The allowance may have been measured with every compute unit at work.
      const double allowed =
          name.program->PacerOf(kernel).allowance() / lane_.device().compute_units;
      to = from + static_cast<int>(std::clamp<double>(allowed / step_cost, 1, lstm.steps - from));
      lane_.Run(name, {static_cast<size_t>(lstm.sequences), size, step_cost * (to - from)},
                {arena_.arena_, arena_.tables_, steps_, at_, from, to});
    }
  }

  // Returns false unless the device has room for all groups at once. Each turn, a unit sums `depth`
  // terms for each gate, and passes on `words` results.
  bool Spread(const char* kernel, const Lstm& lstm, size_t depth, size_t words) const {
    if (!arena_.kernels_.spread || lstm.sequences != 1) {
      return false;
    }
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
        lane_.GroupSize(name, kSpreadGroupSize) < kLeastSpreadGroupSize) {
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
      lane_.Run(
          name, {groups, kSpreadGroupSize, turn_cost * turns},
          {arena_.arena_, arena_.tables_, steps_, at_, boxes, weights, values, from, from + turns});
    }
    return true;
  }

  const DeviceArena& arena_;
  Lane& lane_;
  const Buffer& steps_;
  size_t at_;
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
  planes = twin.Run({planes.size(), 0, {}, {compact}, 0, planes.size()});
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
  std::vector<StepWords> words(job.steps.size());
  for (size_t i = 0; i < words.size(); ++i) {
    std::visit([&](const auto& step) { std::memcpy(&words[i], &step, sizeof step); }, job.steps[i]);
  }
  Buffer steps = lane.Place(slot, BytesOf(words));
  lane.Upload(arena_, {BytesOf(job.input)}, job.input_at * sizeof(float));
  return steps;
}

void DeviceArena::Launch(Lane& lane, const Job& job, const Buffer& steps) const {
  for (size_t i = 0; i < job.steps.size(); ++i) {
    std::visit(Launcher(*this, lane, steps, i * StepWords().size()), job.steps[i]);
  }
}

}  // namespace tessocl::training
