// SPDX-License-Identifier: Apache-2.0

#include "training/steps.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/parallel_for.h"
#include "common/training_pauses.h"
#include "training/targets.h"

namespace tessocl::glue {
namespace {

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
      encode_(std::move(round.encode)),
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
}

size_t Steps::EndOfStep(size_t first) const {
  return std::min(first + size_, lines_.size());
}

void Steps::Prepare(Line& line) const {
  const SamplePtr sample = std::move(line.sample);
  if (!sample || !HasCodesFor(trainer_, sample->transcription()) ||
      !encode_(sample->transcription(), &line.codes)) {
    return;
  }
  const int step = module_.layers().step();
  const PixPtr image = ScaledImage(*sample, module_.layers().height());
  if (image && IsLearnable(image.get(), step)) {
    // Steps would learn their lines by heart sooner than single lines do.
    const PixPtr varied = Varied(image.get(), tesseract::TRand(line.generator).IntRand());
    const bool fits = varied && IsLearnable(varied.get(), step) &&
                      pixGetWidth(varied.get()) >= step * static_cast<int>(line.codes.size());
    module_.Prepare(fits ? varied.get() : image.get(), line.generator, &line);
  }
}

void Steps::PrepareStep(size_t first) {
  const ThreadShare share(threads_);
  ParallelFor(EndOfStep(first) - first, threads_,
              [&](size_t place, int /*worker*/) { Prepare(lines_[first + place]); });
}

void Steps::LearnOnCores(size_t first, const UpdateSettings& settings) {
  const ThreadShare share(threads_);
  ParallelFor(EndOfStep(first) - first, threads_, [&](size_t place, int worker) {
    Line& line = lines_[first + place];
    Prepare(line);
    if (line.grey) {
      module_.AddToStep(&line, worker, static_cast<int>(place));
    }
  });
  module_.EndStep(settings, share_of_rate_);
}

void Steps::LearnOnDevice(size_t first, const UpdateSettings& settings) {
  if (PageThreads() > 1) {
    // With both policies, it runs at its turn if no thread can be had.
    preparing_ = std::async(std::launch::async | std::launch::deferred, &Steps::PrepareStep, this,
                            EndOfStep(first));
  }
  std::vector<ModuleTrainer::Line*> usable;
  for (size_t index = first; index < EndOfStep(first); ++index) {
    if (lines_[index].grey) {
      usable.push_back(&lines_[index]);
    }
  }
  on_device_ = module_.Step(usable, settings, share_of_rate_);
}

void Steps::LearnNextStep() {
  const size_t first = std::exchange(learnt_, EndOfStep(learnt_));
  // Adam's corrections go by the number of updates.
  UpdateSettings settings = settings_;
  settings.samples = (first_iteration_ + static_cast<int>(first)) / size_ + 1;
  if (preparing_.valid()) {
    preparing_.get();
  } else if (module_.on_device()) {
    PrepareStep(first);
  }
  if (module_.on_device()) {
    LearnOnDevice(first, settings);
  } else {
    LearnOnCores(first, settings);
  }
}

const LineOfStep* Steps::Take() {
  while (learnt_ <= Present()) {
    LearnNextStep();
  }
  Line& line = lines_[Present()];
  line.grey.reset();
  line.noise = std::vector<float>();
  if (!line.learnt) {
    return nullptr;
  }
  const int null = line.codes[0];
  taken_ = {line.codes, {}, &errors_};
  errors_.Resize2d(false, line.summary.Width(), 1);
  for (int time = 0, last = null; time < line.summary.Width(); ++time) {
    const auto best = static_cast<int>(line.summary.f(time)[0]);
    if (std::exchange(last, best) != best && best != null) {
      taken_.read.push_back(best);
    }
    *errors_.f(time) = line.summary.f(time)[1];
  }
  return &taken_;
}

}  // namespace tessocl::glue
