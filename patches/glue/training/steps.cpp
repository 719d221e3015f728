// SPDX-License-Identifier: Apache-2.0

#include "training/steps.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/parallel_for.h"

namespace tessocl::glue {
namespace {

// After so many lines the trainer needs the weights, so a step ends there.
constexpr int kRound = 100;

// A network that reads little needs many updates, and gains nothing from larger ones.
int SizeAt(double error) {
  const double inverse = 100 / std::max(error, 1.0);
  return std::clamp(static_cast<int>(inverse * inverse), 1, LinesPerStep());
}

}  // namespace

int LinesPerStep() {
  const char* const text = std::getenv("TESSERACT_OPENCL_LINES_PER_STEP");
  return text == nullptr ? 0 : std::clamp<int>(std::strtol(text, nullptr, 10), 0, kRound);
}

Steps::Steps(tesseract::LSTMRecognizer& trainer, ModuleTrainer& module,
             const UpdateSettings& settings, const tesseract::DocumentCache& samples, Round round)
    : trainer_(trainer),
      module_(module),
      settings_(settings),
      find_targets_(std::move(round.find_targets)),
      first_serial_(trainer.sample_iteration()),
      first_iteration_(trainer.training_iteration()),
      size_(SizeAt(round.error)),
      // The trainer's rate is meant for whole steps.
      share_of_rate_(std::sqrt(std::sqrt(static_cast<float>(size_) / LinesPerStep()))),
      // A worker has four numbers for each weight, two lines' gradients, and a long line's values.
      threads_(1 + memory_.Add(std::min(PageThreads(), size_) - 1,
                               static_cast<uint64_t>(32 * module.layers().weights()) +
                                   (uint64_t{64} << 20))) {
  const int count = round.end_iteration - first_iteration_;
  for (SamplePtr& sample : ReadSamples(samples, first_serial_, count)) {
    trainer.SetIteration(first_serial_ + static_cast<int>(lines_.size()));
    Line& line = lines_.emplace_back();
    line.sample = std::move(sample);
    line.generator = tesseract::NetworkAccess::SeededGenerator(trainer);
  }
  trainer.SetIteration(first_serial_);
  // The tool looks for this.
  std::fprintf(stderr, "Taking %d lines a step\n", size_);
  StartStep();
}

ModuleTrainer::Line Steps::Prepare(Line& line) const {
  const PixPtr image = ScaledImage(*line.sample, module_.layers().height());
  return image && IsLearnable(image.get(), module_.layers().step())
             ? module_.Prepare(image.get(), line.generator, &line.outputs)
             : ModuleTrainer::Line();
}

bool Steps::FindTargetsOf(Line& line, const ModuleTrainer::Line& input) const {
  if (line.targets.Find(trainer_, find_targets_, *line.sample, line.outputs)) {
    line.pixels = pixGetWidth(input.grey.get()) * pixGetHeight(input.grey.get());
  }
  return line.pixels > 0;
}

void Steps::LearnOnCores(size_t first, size_t count, const UpdateSettings& settings) {
  ParallelFor(count, threads_, [&](size_t place, int worker) {
    Line& line = lines_[first + place];
    const ModuleTrainer::Line input = Prepare(line);
    if (input.grey && module_.Forward({&input}, worker)[0] && FindTargetsOf(line, input)) {
      module_.AddGradients(line.targets.Deltas(), worker, static_cast<int>(place));
    }
  });
  module_.Update(settings, share_of_rate_);
}

void Steps::LearnOnDevice(size_t first, size_t count, const UpdateSettings& settings) {
  std::vector<ModuleTrainer::Line> inputs(count);
  ParallelFor(count, threads_, [&](size_t place, int /*worker*/) {
    inputs[place] = Prepare(lines_[first + place]);
  });
  std::vector<Line*> lines;
  std::vector<const ModuleTrainer::Line*> sent;
  for (size_t place = 0; place < count; ++place) {
    if (inputs[place].grey) {
      lines.push_back(&lines_[first + place]);
      sent.push_back(&inputs[place]);
    }
  }
  const std::vector<bool> done = sent.empty() ? std::vector<bool>() : module_.Forward(sent);
  std::vector<tesseract::NetworkIO> deltas(sent.size());
  std::vector<const tesseract::NetworkIO*> found(sent.size());
  ParallelFor(sent.size(), threads_, [&](size_t index, int /*worker*/) {
    if (done[index] && FindTargetsOf(*lines[index], *sent[index])) {
      deltas[index] = lines[index]->targets.Deltas();
      found[index] = &deltas[index];
    }
  });
  const bool on_device = std::find(done.begin(), done.end(), true) != done.end() &&
                         module_.Backward(found, settings, share_of_rate_);
  for (Line* const line : lines) {
    line->on_device = on_device;
  }
}

void Steps::StartStep() {
  const size_t first = started_;
  if (first == lines_.size()) {
    return;
  }
  const int iteration = first_iteration_ + static_cast<int>(first);
  const int in_round = iteration % kRound;
  started_ = std::min(first + size_ - in_round % size_, lines_.size());
  // Adam's corrections go by the number of updates.
  UpdateSettings settings = settings_;
  settings.samples = iteration / kRound * ((kRound + size_ - 1) / size_) + in_round / size_ + 1;
  const auto step = [this, first, count = started_ - first, settings] {
    const ThreadShare share(threads_);
    module_.on_device() ? LearnOnDevice(first, count, settings)
                        : LearnOnCores(first, count, settings);
  };
  running_ = std::async(
      threads_ > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred, step);
}

int Steps::Take(tesseract::NetworkIO* outputs) {
  while (learnt_ <= Present()) {
    running_.get();
    learnt_ = started_;
    StartStep();
  }
  const Line& line = lines_[Present()];
  if (line.pixels > 0) {
    *outputs = line.outputs;
  }
  return line.pixels;
}

}  // namespace tessocl::glue
