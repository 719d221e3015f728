// SPDX-License-Identifier: Apache-2.0

#include "faults/job.h"

#include "module/stage_caller.h"
#include "network/arithmetic.h"
#include "network/twin.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl {
namespace {

template <bool kInteger>
const ModelPtr& SmallModel() {
  static const ModelPtr model = [] {
    SampleShape shape;
    shape.integer = kInteger;
    shape.height = 9;
    shape.column_units = 16;
    shape.line_units = {-16};
    shape.outputs = 12;
    shape.habits.dot_order = kInteger ? DotOrder::kSequential : DotOrder::kSixteenFused;
    shape.max_width = 400;
    return SampleModel(shape, 1);
  }();
  return model;
}

// As libtesseract would hand it over.
template <bool kInteger>
TessOclNetwork CallersNetwork() {
  TessOclNetwork network = SmallModel<kInteger>()->network();
  network.arithmetic = {
      [](float x) { return Tanh(SmallModel<kInteger>()->network(), false, x); },
      [](float x) { return Logistic(SmallModel<kInteger>()->network(), false, x); },
      [](float state, float forget, float input, float gate) {
        return state * forget + input * gate;
      },
      [](const float* u, const float* v, int n) {
        return Dot(SmallModel<kInteger>()->habits().dot_order, u, v, n);
      },
      [](int count, float* values) { Softmax(values, count); }};
  return network;
}

}  // namespace

Job::Job(int width, int height, const std::vector<int>& line_widths) : line_widths_(line_widths) {
  for (const ImageStage* const stage : ImageStages()) {
    const ImageJob job = TypicalJob(*stage, width, height, 70);
    Image& image =
        images_.emplace_back(Image{job, SampleSource(job, images_.size()), ImageResults(job)});
    RunTwin(image.expected.Call(job, image.source.data()));
  }
  SampleLines lines(*SmallModel<true>(), line_widths, 2);
  for (const TessOclFullLine& line : lines.lines()) {
    RunLineOnHost(*SmallModel<true>(), line);
  }
  expected_lines_ = lines.OutputBits();
}

Job::Job(const std::vector<int>& line_widths) : line_widths_(line_widths) {
  const ModelPtr& model = SmallModel<false>();
  const training::Plan plan(model, 0);
  training::Twin twin(model);
  training::TrainOnSamples(plan, twin, line_widths);
  const training::SampleState state(*model);
  plan.Unpack(twin.Save(), state.layers());
  expected_state_ = state.Bits();
}

// As TrainOnSamples does.
void Job::Train(const TessOclTable& table, Outcome& outcome) const {
  const Model& model = *SmallModel<false>();
  const training::SampleState state(model);
  SampleLines sample(model, line_widths_, 1);
  sample.DrawNoise(model, 2);
  const TessOclNetwork network = CallersNetwork<false>();
  TessOclTraining training{};
  training.network = &network;
  training.states = state.layers().data();
  TessOclTrainer* const trainer = table.open_trainer(&training);
  for (size_t i = 0; i < line_widths_.size(); ++i) {
    if (trainer == nullptr || table.train_forward(trainer, &sample.lines()[i]) == 0) {
      ++outcome.on_host;
      break;
    }
    const int lesson =
        table.train_backward(trainer, training::SampleDeltas(model, line_widths_[i], i).data(),
                             training::SampleUpdates(model, i).data());
    ++(lesson == TESSOCL_LEARNT_ON_DEVICE ? outcome.on_device : outcome.on_host);
  }
  if (trainer == nullptr || table.close_trainer(trainer) == 0 || state.Bits() != expected_state_) {
    outcome.wrong += "training ";
  }
}

Job::Outcome Job::Run(const TessOclTable& table) const {
  Outcome outcome;
  if (!expected_state_.empty()) {
    Train(table, outcome);
    return outcome;
  }
  for (const Image& image : images_) {
    ImageResults found(image.job);
    StageCaller caller(image.job, image.source.data(), &found);
    // One stage keeps its source and a result, so that those steps meet faults too.
    TessOclPage* const page = &image == &images_[1] ? table.open_page() : nullptr;
    caller.call.page = page;
    caller.call.source_number = page != nullptr ? 1 : 0;
    caller.wanted[0].keep_as = page != nullptr ? 2 : 0;
    const bool done = table.run_stage(&caller.call) == TESSOCL_DONE;
    table.close_page(page);
    ++(done ? outcome.on_device : outcome.on_host);
    if (done && found.words != image.expected.words) {
      outcome.wrong += std::string(image.job.stage->name) + " ";
    }
  }
  RunLines(table, outcome);
  return outcome;
}

void Job::RunLines(const TessOclTable& table, Outcome& outcome) const {
  SampleLines sample(*SmallModel<true>(), line_widths_, 2);
  std::vector<TessOclFullLine>& lines = sample.lines();
  const TessOclNetwork network = CallersNetwork<true>();
  if (TessOclModel* const model =
          table.open_network(&network, sizeof network, sizeof(TessOclLayer))) {
    table.read_lines(model, lines.data(), static_cast<int32_t>(lines.size()),
                     sizeof(TessOclFullLine));
    table.close_model(model);
  }
  const std::vector<std::vector<uint32_t>> found = sample.OutputBits();
  for (size_t i = 0; i < lines.size(); ++i) {
    table.count_line(lines[i].done, 1, 0);
    ++(lines[i].done != 0 ? outcome.on_device : outcome.on_host);
    if (lines[i].done != 0 && found[i] != expected_lines_[i]) {
      outcome.wrong += "network ";
    }
  }
}

}  // namespace tessocl
