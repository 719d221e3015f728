// SPDX-License-Identifier: Apache-2.0

#include "faults/job.h"

#include "native/native_backend.h"
#include "network/twin.h"
#include "support/calls.h"
#include "support/network.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl {

Job::Job(int width, int height, const std::vector<int>& line_widths) : line_widths_(line_widths) {
  for (const ImageStage* const stage : ImageStages()) {
    const ImageJob job = TypicalJob(*stage, width, height, 70);
    Image& image =
        images_.emplace_back(Image{job, SampleSource(job, images_.size()), ImageResults(job)});
    RunTwin(image.expected.Call(job, image.source.data()));
  }
  SampleLines lines(*SmallModel<true>(), line_widths, 2);
  for (const NetworkLine& line : lines.lines()) {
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
  std::vector<float> learnt = plan.Pack(state.layers());
  twin.Save(MutableBytesOf(learnt));
  plan.Unpack(learnt, state.layers());
  expected_state_ = state.Bits();
}

// As TrainOnSamples does.
void Job::Train(const TessOclTable& table, Outcome& outcome) const {
  const Model& model = *SmallModel<false>();
  const training::SampleState state(model);
  SampleLines sample(model, line_widths_, 1);
  sample.DrawNoise(model, 2);
  const TessOclNetwork network = CallersNetwork<false>();
  TessOclModel* const trainer = table.open_training(&network, state.layers().data(), 0);
  for (size_t i = 0; i < line_widths_.size(); ++i) {
    if (trainer == nullptr ||
        RunAsCaller(table.run, LineArrays(SmallModel<false>(), {sample.lines()[i]}, "forward").call,
                    trainer) == TESSOCL_LEFT) {
      ++outcome.on_host;
      break;
    }
    const int place = RunAsCaller(table.run,
                                  BackwardCall(training::SampleDeltas(model, line_widths_[i], i),
                                               training::SampleUpdates(model, i)),
                                  trainer);
    ++(place == TESSOCL_ON_DEVICE ? outcome.on_device : outcome.on_host);
  }
  if (trainer != nullptr) {
    const std::vector<TessOclUpdate> updates = training::SampleUpdates(model, 0);
    const int place = RunAsCaller(
        table.run, StepArrays(SmallModel<false>(), sample.lines(), updates).call, trainer);
    ++(place == TESSOCL_ON_DEVICE ? outcome.on_device : outcome.on_host);
  }
  if (trainer == nullptr || table.close_model(trainer) == 0 || state.Bits() != expected_state_) {
    outcome.wrong += "training ";
  }
}

Job::Outcome Job::Run(const TessOclTable& table) const {
  Outcome outcome;
  if (stage_ != nullptr) {
    StageSample sample(stage_->name);
    stage_->sample(sample, 1000, SamplePurpose::kControl);
    const bool done = RunAsCaller(table.run, sample.call) == TESSOCL_ON_DEVICE;
    ++(done ? outcome.on_device : outcome.on_host);
    if (done && sample.results != NativeResults(*stage_, 1000, SamplePurpose::kControl)) {
      outcome.wrong = stage_->name;
    }
    return outcome;
  }
  if (!expected_state_.empty()) {
    Train(table, outcome);
    return outcome;
  }
  for (const Image& image : images_) {
    ImageResults found(image.job);
    ImageArrays arrays(image.job, image.source.data(), &found);
    // One stage keeps its source and a result, so that those steps meet faults too.
    TessOclPage* const page = &image == &images_[1] ? table.open_page() : nullptr;
    arrays.call.inputs[2].number = page != nullptr ? 1 : 0;
    arrays.call.results[0].keep_as = page != nullptr ? 2 : 0;
    const bool done = RunAsCaller(table.run, arrays.call, nullptr, page) == TESSOCL_ON_DEVICE;
    table.close_page(page);
    ++(done ? outcome.on_device : outcome.on_host);
    if (done && found.words != image.expected.words) {
      outcome.wrong += std::string(image.job.stage->name) + " ";
    }
  }
  images_.empty() ? RunBoxes(table, outcome) : RunLines(table, outcome);
  return outcome;
}

// The line is in doubt, so it runs twice.
void Job::RunBoxes(const TessOclTable& table, Outcome& outcome) {
  const std::vector<lines::Box> boxes = {{3, 2, 20, 12, 0, 0}};
  BoxArrays expected(SmallModel<true>(), boxes, 8, 2);
  BoxArrays found(SmallModel<true>(), boxes, 8, 2);
  native::NativeBackend(std::nullopt).Run(expected.call);
  const TessOclNetwork network = CallersNetwork<true>();
  TessOclModel* const model = table.open_model(&network);
  const bool ran = RunAsCaller(table.run, found.call, model) == TESSOCL_ON_DEVICE;
  table.close_model(model);
  const bool done = ran && found.done[0] != 0;
  table.count_line(done ? 1 : 0, 1, 0);
  ++(done ? outcome.on_device : outcome.on_host);
  if (done && (found.ranks != expected.ranks || found.done != expected.done)) {
    outcome.wrong += "boxes ";
  }
}

void Job::RunLines(const TessOclTable& table, Outcome& outcome) const {
  SampleLines sample(*SmallModel<true>(), line_widths_, 2);
  LineArrays arrays(SmallModel<true>(), sample.lines());
  const TessOclNetwork network = CallersNetwork<true>();
  TessOclModel* const model = table.open_model(&network);
  const bool ran = RunAsCaller(table.run, arrays.call, model) == TESSOCL_ON_DEVICE;
  table.close_model(model);
  const std::vector<std::vector<uint32_t>> found = sample.OutputBits();
  for (size_t i = 0; i < found.size(); ++i) {
    const bool done = ran && arrays.done[i] != 0;
    table.count_line(done ? 1 : 0, 1, 0);
    ++(done ? outcome.on_device : outcome.on_host);
    if (done && found[i] != expected_lines_[i]) {
      outcome.wrong += "network ";
    }
  }
}

}  // namespace tessocl
