// SPDX-License-Identifier: Apache-2.0

#include "training/trainer.h"

#include <stdexcept>
#include <utility>

#include "runtime/errors.h"

namespace tessocl::training {

Trainer::Trainer(Plan plan, std::vector<TessOclLayerState> layers, Machines machines,
                 size_t journal_bytes)
    : plan_(std::move(plan)),
      layers_(std::move(layers)),
      machines_(std::move(machines)),
      journal_bytes_(journal_bytes),
      state_(plan_.Pack(layers_)) {
  if (on_device()) {
    OnDevice([this] { machines_.device->Load(state_); });
  } else {
    machines_.host->Load(std::exchange(state_, {}));
  }
}

// The device stays until the host has caught up, so that a lack of memory here loses nothing.
void Trainer::OnDevice(const std::function<void()>& call) {
  if (!on_device() || (!failed_ && machines_.attempt(call))) {
    return;
  }
  failed_ = true;
  machines_.host->Load(state_);
  for (const Job& job : journal_) {
    machines_.host->Run(job);
  }
  machines_.device.reset();
  state_ = std::vector<float>();
  journal_.clear();
}

std::vector<float> Trainer::Run(Job job) {
  std::vector<float> output;
  journal_.reserve(journal_.size() + 1);
  OnDevice([&] { output = machines_.device->Run(job); });
  if (!on_device()) {
    return machines_.host->Run(job);
  }
  journal_.push_back(std::move(job));
  return output;
}

void Trainer::FetchState() {
  OnDevice([this] {
    state_ = machines_.device->Save();
    journal_.clear();
  });
}

void Trainer::Forward(const TessOclFullLine& line) {
  if (std::exchange(width_, 0) != 0 && on_device()) {
    journal_.pop_back();  // Nothing was learnt from that line.
  }
  if (!on_device() && !machines_.host_is_fast) {
    throw Declined("there is neither a device nor the native back end");
  }
  if (!model().Takes(line)) {
    throw Declined("a line's width or contrast is out of range");
  }
  size_t bytes = 0;
  for (const Job& job : journal_) {
    bytes += job.input.size() * sizeof(float) + job.steps.size() * sizeof(Step);
  }
  if (bytes > journal_bytes_) {
    FetchState();
  }
  if (!plan_.ReadOutput(Run(plan_.Forward(line)), line)) {
    throw Declined("a weight of the network is out of range");
  }
  width_ = line.width;
}

void Trainer::Backward(const float* deltas, const std::vector<TessOclUpdate>& updates) {
  if (width_ == 0) {
    throw std::logic_error("no line has gone forward");
  }
  learnt_ = true;
  Run(plan_.Backward(std::exchange(width_, 0), deltas, updates));
}

void Trainer::WriteBack() {
  width_ = 0;
  if (!std::exchange(learnt_, false)) {
    return;
  }
  FetchState();
  if (on_device()) {
    plan_.Unpack(state_, layers_);
  } else {
    plan_.Unpack(machines_.host->Save(), layers_);
  }
}

}  // namespace tessocl::training
