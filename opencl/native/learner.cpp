// SPDX-License-Identifier: Apache-2.0

#include "native/learner.h"

#include <algorithm>

#include "native/packing.h"

namespace tessocl::native {
namespace {

// So many sequences go through all their steps together, and stay in the cache. The last group
// takes the rest too.
constexpr int kGroup = 2 * kTileHeight;

int GroupAt(const training::Lstm& lstm, int first) {
  return lstm.sequences - first < 2 * kGroup ? lstm.sequences - first : kGroup;
}

}  // namespace

Learner::Learner(const ModelPtr& model, const InstructionSet& set)
    : Twin(model),
      routines_(set.routines),
      learning_(routines_.learning[model->rounding().fused ? 1 : 0]),
      activations_(PackActivations(*model, routines_)),
      product_(routines_, RuleOf(model->rounding().dot_order)) {}

void Learner::RunSteps(const training::Wave& steps) {
  for (const training::Step& step : steps) {
    std::visit([this](const auto& known) { Do(known); }, step);
  }
}

void Learner::Do(const training::Advance& step) {
  const training::Lstm& lstm = step.lstm;
  for (int sequence = 0; sequence < lstm.sequences; ++sequence) {
    std::fill_n(arena() + RowAt(lstm.source, sequence * lstm.steps) + lstm.inputs, lstm.padded,
                0.0F);
  }
  product_.Keep(ProductOf(step, 0, GroupAt(lstm, 0), 0), arena());
  for (int first = 0; first < lstm.sequences; first += GroupAt(lstm, first)) {
    const int count = GroupAt(lstm, first);
    for (int time = 0; time < lstm.steps; ++time) {
      product_.RunKept(ProductOf(step, first, count, time), arena());
      for (int sequence = first; sequence < first + count; ++sequence) {
        learning_.advance_cells(activations_, step, arena(), sequence, time);
      }
    }
  }
}

void Learner::Do(const training::Retrace& step) {
  const training::Lstm& lstm = step.lstm;
  product_.Keep(ProductOf(step, 0, GroupAt(lstm, 0), 0), arena());
  for (int first = 0; first < lstm.sequences; first += GroupAt(lstm, first)) {
    const int count = GroupAt(lstm, first);
    for (int time = lstm.steps - 1; time >= 0; --time) {
      if (time + 1 < lstm.steps) {
        product_.RunKept(ProductOf(step, first, count, time), arena());
      }
      for (int sequence = first; sequence < first + count; ++sequence) {
        learning_.retrace_cells(step, arena(), sequence, time);
      }
    }
  }
}

void Learner::Do(const training::Update& step) {
  if (step.adam == 0) {
    Twin::Do(step);
  } else if (!learning_.adam(step, arena())) {
    arena()[step.alarm] = 1;
  }
}

}  // namespace tessocl::native
