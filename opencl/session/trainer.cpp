// SPDX-License-Identifier: Apache-2.0

#include "session/trainer.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "training/stages.h"

namespace tessocl {
namespace {

// What a sampled line costs for each byte of the state, and for each weight and time step.
constexpr double kMillisecondsPerByte = 2e-6;
constexpr double kMillisecondsPerWork = 6e-8;

}  // namespace

Trainer::Trainer(const ModelPtr& model, std::vector<TessOclLayerState> layers,
                 int32_t first_learner, Backends backends, size_t journal_bytes)
    : model_(model),
      plan_(model, first_learner),
      layers_(std::move(layers)),
      first_learner_(first_learner),
      backends_(std::move(backends)),
      most_journal_bytes_(journal_bytes),
      state_(plan_.Pack(layers_)) {
  if (on_device()) {
    OnDevice([this] { Load(*backends_.device); });
  } else {
    Load(backends_.host);
    state_ = std::vector<float>();
  }
}

Trainer::~Trainer() {
  backends_.host.Forget(owner_);
  if (on_device()) {
    backends_.attempt([this] { backends_.device->Forget(owner_); });
  }
}

void Trainer::Load(Backend& backend) {
  Call call = CallOf("load");
  call.inputs = {{"state", TESSOCL_WORDS, state_.data(), plan_.StateBytes()},
                 {"first_learner", TESSOCL_INTS, &first_learner_, sizeof first_learner_}};
  backend.Run(call);
}

void Trainer::Save(Backend& backend, std::vector<float>& state) {
  Call call = CallOf("save");
  call.results = {ResultIn("state", TESSOCL_WORDS, state)};
  backend.Run(call);
  if (BytesOf(state).size != plan_.StateBytes()) {
    throw Failure("the state of the training has another size");
  }
}

void Trainer::Record(const Call& call) {
  Entry& entry = journal_.emplace_back(Entry{call, {}});
  for (Input& input : entry.call.inputs) {
    input.data =
        entry.arrays.emplace_back(static_cast<const char*>(input.data), input.bytes).data();
    journal_bytes_ += input.bytes;
  }
  for (Result& result : entry.call.results) {
    result = ResultIn(result.name, result.type, entry.arrays.emplace_back());
  }
}

void Trainer::RepeatOnHost() {
  Load(backends_.host);
  for (Entry& entry : journal_) {
    backends_.host.Run(entry.call);
  }
}

// The journal stays until the host has caught up, so that a lack of memory here loses nothing.
void Trainer::OnDevice(const std::function<void()>& work) {
  if (!on_device() || (!failed_ && backends_.attempt(work))) {
    return;
  }
  failed_ = true;
  RepeatOnHost();
  backends_.attempt(
      [device = std::exchange(backends_.device, nullptr), this] { device->Forget(owner_); });
  state_ = std::vector<float>();
  journal_.clear();
}

void Trainer::FetchState() {
  if (!journal_.empty()) {
    OnDevice([this] {
      std::vector<float> fresh;
      Save(*backends_.device, fresh);
      state_ = std::move(fresh);
      journal_.clear();
      journal_bytes_ = 0;
    });
  }
}

void Trainer::BeginStep(const Call& call) {
  if (!journal_.empty() && journal_.back().call.stage == "forward") {
    journal_.pop_back();  // Nothing was learnt from that line.
  }
  const Input& widths = call.Get("widths", TESSOCL_INTS);
  double cost = kMillisecondsPerByte * static_cast<double>(plan_.StateBytes());
  std::for_each_n(static_cast<const int32_t*>(widths.data), widths.bytes / sizeof(int32_t),
                  [&](int32_t width) { cost += kMillisecondsPerWork * model_->Work(width); });
  if (sample_cost_ == 0 && backends_.sampler.Afford(Sampler::kLines, cost)) {
    sample_cost_ = cost;
    backends_.sampler.Spend(Sampler::kLines, 0, [this] { FetchState(); });
  } else if (journal_bytes_ > most_journal_bytes_) {
    FetchState();
  }
}

// The state after a step depends on all that was computed for it.
void Trainer::CompareStates() {
  std::vector<float> expected;
  std::vector<float> found;
  RepeatOnHost();
  Save(backends_.host, expected);
  backends_.host.Forget(owner_);
  Save(*backends_.device, found);
  if (std::memcmp(found.data(), expected.data(), plan_.StateBytes()) != 0) {
    throw WrongResult("the device's weights differ from the host's");
  }
}

void Trainer::Run(Call& call) {
  call.model = model_;
  call.owner = owner_;
  if (training::Stages::IsForTeam(call.stage)) {
    Require(!on_device(), "workers need the native back end");
    if (call.stage == "team_update") {
      learnt_ = true;
    }
    return backends_.host.Run(call);
  }
  const bool forward = call.stage == "forward";
  const bool backward = call.stage == "backward";
  Require(forward || backward || call.stage == "step", "the stage is unknown here");
  learnt_ = learnt_ || !forward;
  if (!backward && on_device()) {
    BeginStep(call);
  }
  OnDevice([&] { backends_.device->Run(call); });
  if (!on_device()) {
    Require(!forward || !backends_.host.name().empty(),
            "there is neither a device nor the native back end");
    return backends_.host.Run(call);
  }
  Record(call);
  if (!forward && sample_cost_ != 0) {
    backends_.sampler.Spend(Sampler::kLines, std::exchange(sample_cost_, 0),
                            [this] { OnDevice([this] { CompareStates(); }); });
  }
}

void Trainer::WriteBack() {
  if (std::exchange(learnt_, false)) {
    FetchState();
    if (!on_device()) {
      Save(backends_.host, state_);
    }
    plan_.Unpack(state_, layers_);
  }
}

}  // namespace tessocl
