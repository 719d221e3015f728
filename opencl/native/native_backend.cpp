// SPDX-License-Identifier: Apache-2.0

#include "native/native_backend.h"

#include <algorithm>
#include <cstring>

#include "image/arrays.h"
#include "image/known_answers.h"
#include "image/stages.h"
#include "lines/on_host.h"
#include "lines/reading.h"
#include "native/learner.h"
#include "native/packing.h"
#include "network/arrays.h"
#include "network/twin.h"
#include "network/variants.h"
#include "stages/array_stage.h"

namespace tessocl::native {

NativeBackend::NativeBackend(std::optional<InstructionSet> set)
    : set_(set),
      training_(
          [this](const ModelPtr& model) -> std::unique_ptr<training::Arena> {
            return set_ ? std::make_unique<Learner>(model, *set_)
                        : std::make_unique<training::Twin>(model);
          },
          SIZE_MAX) {}

std::optional<InstructionSet> NativeBackend::BestSet() {
  const std::vector<InstructionSet> sets = InstructionSets();
  return sets.empty() ? std::nullopt : std::optional(sets[0]);
}

void NativeBackend::Run(Call& call) {
  if (call.stage == kIntegerNetwork.name && lines::HasBoxes(call)) {
    const lines::Page page = lines::PageOf(call);
    if (page.words == nullptr) {
      throw SourceLost();
    }
    lines::ReadBoxes(call, [&](const std::vector<lines::Cut>& cuts, std::vector<NetworkLine>& all) {
      RunCuts(call.model, page, cuts, all);
    });
  } else if (call.stage == kIntegerNetwork.name) {
    std::vector<NetworkLine> lines = LinesOf(call);
    RunLines(call.model, lines);
    DeliverDone(lines, call);
  } else if (training::Stages::Has(call.stage) || training::Stages::IsForTeam(call.stage)) {
    training_.Run(call);
  } else if (call.stage == kForget) {
    training_.Forget(call.owner);
  } else if (call.stage != kPrepare) {
    if (!call.HasAllData()) {
      throw SourceLost();
    }
    const ArrayStage* const stage = FindArrayStage(call.stage);
    if (stage == nullptr) {
      RunOnHost(ImageCallOf(call));
    } else if (stage->with_routines != nullptr && set_) {
      stage->with_routines(call, &set_->routines.layout);
    } else {
      stage->native(call);
    }
  }
}

void NativeBackend::RunLines(const ModelPtr& model, std::vector<NetworkLine>& lines) {
  if (!set_) {
    for (NetworkLine& line : lines) {
      if (model->Takes(line)) {
        RunLineOnHost(*model, line);
        line.done = 1;
      }
    }
    return;
  }
  DropUnusedModels();
  std::unique_lock lock(mutex_);
  if (networks_.count(model.get()) == 0) {
    networks_.emplace(model.get(), std::make_shared<Network>(model, *set_));
  }
  const std::shared_ptr<const Network> network = networks_[model.get()];
  lock.unlock();
  network->Run(lines.data(), lines.size());
}

void NativeBackend::RunCuts(const ModelPtr& model, const lines::Page& page,
                            const std::vector<lines::Cut>& cuts, std::vector<NetworkLine>& lines) {
  std::vector<lines::Line> made(cuts.size());
  for (size_t i = 0; i < cuts.size(); ++i) {
    made[i] = CutOnHost(page, cuts[i], model->integer());
    lines[i].levels = made[i].levels.data();
    lines[i].pixels = made[i].pixels.data();
  }
  RunLines(model, lines);
}

void NativeBackend::Softmax(float* values, size_t rows, size_t count) const {
  const size_t stride = DivideUp(count, kUnits);
  std::vector<Floats> padded(kRows * stride);
  for (size_t first = 0; first < rows; first += kRows) {
    const size_t some = std::min(kRows, rows - first);
    for (size_t row = 0; row < some; ++row) {
      padded[row * stride + stride - 1].fill(kFarBelow);
      std::memcpy(padded[row * stride].data(), values + (first + row) * count,
                  count * sizeof(float));
    }
    set_->routines.softmax(padded.data(), stride, some, count);
    for (size_t row = 0; row < some; ++row) {
      std::memcpy(values + (first + row) * count, padded[row * stride].data(),
                  count * sizeof(float));
    }
  }
}

void NativeBackend::DropUnusedModels() {
  const std::lock_guard lock(mutex_);
  for (auto entry = networks_.begin(); entry != networks_.end();) {
    entry = entry->second->model().use_count() == 1 ? networks_.erase(entry) : std::next(entry);
  }
}

}  // namespace tessocl::native
