// SPDX-License-Identifier: Apache-2.0

#include "training/evaluation.h"

#include <algorithm>
#include <utility>

#include "base/parallel_for.h"
#include "module/loader.h"

namespace tessocl::glue {
namespace {

using tesseract::NetworkAccess;

// A batch has the outputs, the clipped outputs and the targets of its lines.
constexpr uint64_t kBatchBytes = uint64_t{96} << 20;
constexpr uint64_t kUsualSteps = 400;
constexpr int kMostLines = 192;

}  // namespace

Evaluation::Evaluation(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache& samples,
                       int count, FindTargets find_targets)
    : trainer_(trainer),
      samples_(samples),
      lines_left_(count),
      find_targets_(std::move(find_targets)) {
  const tesseract::Network& root = NetworkAccess::Root(trainer);
  if (Table() == nullptr && ProcessThreads() == 1) {
    return;
  }
  const LayerList& layers = reader_.emplace(trainer, LayerList(root, trainer.IsIntMode())).layers();
  if (layers.obstacle().empty()) {
    const uint64_t line_bytes = 3 * kUsualSteps * layers.outputs() * sizeof(float);
    batch_lines_ =
        memory_.Add(static_cast<int>(std::clamp<uint64_t>(kBatchBytes / line_bytes, 1, kMostLines)),
                    line_bytes);
  }
}

int Evaluation::Take(const tesseract::ImageData& sample, tesseract::NetworkIO* outputs) {
  const int serial = trainer_.sample_iteration() - 1;
  while (!lines_.empty() && lines_.front().serial < serial) {
    lines_.pop_front();
  }
  if (batch_lines_ > 0 && (lines_.empty() || lines_.front().serial != serial ||
                           lines_.front().sample->image_data() != sample.image_data() ||
                           InvertThreshold(*lines_.front().sample) != InvertThreshold(sample))) {
    ReadAhead(sample, serial);
  }
  --lines_left_;
  const TextLine* const text = lines_.empty() ? nullptr : &lines_.front().text;
  taken_ = text != nullptr && text->state == TextLine::State::kScored;
  if (text == nullptr || taken_) {
    CountLine(text);
  }
  if (!taken_) {
    return 0;
  }
  *outputs = *text->outputs;
  return lines_.front().pixels;
}

bool Evaluation::Recall(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
                        tesseract::NetworkIO* targets) {
  return std::exchange(taken_, false) && lines_.front().targets.Recall(labels, outputs, targets);
}

void Evaluation::ReadAhead(const tesseract::ImageData& sample, int serial) {
  std::vector<SamplePtr> samples =
      ReadSamples(samples_, serial + 1, std::min(batch_lines_, lines_left_) - 1);
  samples.insert(samples.begin(), std::make_unique<tesseract::ImageData>(sample));
  lines_.clear();
  for (SamplePtr& next : samples) {
    Line& line = lines_.emplace_back();
    line.serial = serial + static_cast<int>(lines_.size()) - 1;
    line.sample = std::move(next);
    trainer_.SetIteration(line.serial + 1);
    line.text.generator = NetworkAccess::SeededGenerator(trainer_);
  }
  trainer_.SetIteration(serial + 1);

  const LayerList& layers = reader_->layers();
  ParallelFor(lines_.size(), PageThreads(), [&](size_t index, int /*worker*/) {
    Line& line = lines_[index];
    line.text.image = ScaledImage(*line.sample, layers.height());
    Pix* const image = line.text.image.get();
    line.text.state = TextLine::State::kLeft;
    if (image != nullptr && IsLearnable(image, layers.step())) {
      line.text.state = TextLine::State::kPending;
      line.text.likely_steps = pixGetWidth(image) / layers.step();
      line.pixels = pixGetWidth(image) * layers.height();
    }
  });
  double steps = 0;
  for (const Line& line : lines_) {
    steps += static_cast<double>(line.text.likely_steps);
  }
  // The lines to come are taken to be like these.
  steps *= std::max(1.0, lines_left_ / static_cast<double>(lines_.size()));
  reader_->Expect(layers.weights() * steps);
  const int place = reader_->Place();
  for (const Line& line : lines_) {
    if (line.text.state == TextLine::State::kPending) {
      Score(InvertThreshold(*line.sample), place);
    }
  }
  if (PageThreads() > 1 && trainer_.OutputLossType() == tesseract::LT_CTC) {
    ParallelFor(lines_.size(), PageThreads(), [&](size_t index, int /*worker*/) {
      if (Line& line = lines_[index]; line.text.state == TextLine::State::kScored) {
        line.targets.Find(trainer_, find_targets_, *line.sample, *line.text.outputs);
      }
    });
  }
}

// All the lines that have that threshold.
void Evaluation::Score(float invert_threshold, int place) {
  ReadingRules rules;
  rules.invert_threshold = invert_threshold;
  rules.search = false;
  std::vector<TextLine*> batch;
  for (Line& line : lines_) {
    if (line.text.state == TextLine::State::kPending &&
        InvertThreshold(*line.sample) == invert_threshold) {
      batch.push_back(&line.text);
      rules.line_bytes = std::max(rules.line_bytes, uint64_t{line.text.likely_steps} << 16);
    }
  }
  reader_->Read(batch, place, rules);
}

}  // namespace tessocl::glue
