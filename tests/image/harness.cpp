// SPDX-License-Identifier: Apache-2.0

#include "image/harness.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "image/stages.h"
#include "image/work.h"
#include "runtime/watch.h"

namespace tessocl {

ImageHarness::ImageHarness(std::shared_ptr<Device> device)
    : device_(std::move(device)), kept_(device_->kept_bytes()) {
  device_->Execute(
      [this](Lane&) { program_ = device_->Build(ImageProgramSource(device_->info())); },
      kBuildPatience);
}

size_t ImageHarness::Run(const ImageCall& call) const {
  CheckJob(call.job);
  size_t transferred = 0;
  // Some drivers compile at a kernel's first launch.
  device_->Execute(
      [&](Lane& lane) {
        const size_t before = lane.transferred_bytes();
        RunImageStage(lane, program_, call, &kept_);
        transferred = lane.transferred_bytes() - before;
      },
      kBuildPatience);
  return transferred;
}

std::string ImageHarness::Difference(const ImageJob& job, const Words& source) const {
  ImageResults found(job);
  Run(found.Call(job, source.data()));
  const ImageResults expected = HostResults(job, source);
  if (job.stage->native != nullptr) {
    ImageResults native(job);
    job.stage->native(native.Call(job, source.data()));
    if (native.words != expected.words) {
      return "natively, " + Compare(job, expected, native);
    }
  }
  return Compare(job, expected, found);
}

std::string ImageHarness::Difference(const ImageJob& job, uint32_t seed) const {
  return Difference(job, SampleSource(job, seed));
}

std::string Describe(const ImageJob& job) {
  std::ostringstream text;
  text << job.stage->name << " of " << job.width << "x" << job.height << "x" << job.depth
       << ", rectangle " << job.rect_width << "x" << job.rect_height << "+" << job.left << "+"
       << job.top << ", parameters";
  for (size_t i = 0; i < job.stage->parameter_count; ++i) {
    text << " " << job.parameters[i];
  }
  return text.str();
}

std::string Compare(const ImageJob& job, const ImageResults& expected, const ImageResults& found) {
  for (size_t result = 0; result < expected.words.size(); ++result) {
    const Words& words = expected.words[result];
    if (words == found.words[result]) {
      continue;
    }
    const auto [wanted, got] =
        std::mismatch(words.begin(), words.end(), found.words[result].begin());
    std::ostringstream text;
    text << Describe(job) << ": word " << wanted - words.begin() << " of result " << result
         << " is " << std::hex << *got << ", not " << *wanted;
    return text.str();
  }
  return "";
}

ImageResults HostResults(const ImageJob& job, const Words& source) {
  ImageResults results(job);
  RunTwin(results.Call(job, source.data()));
  return results;
}

ImageJob WithRectangle(ImageJob job, int left, int top, int width, int height) {
  job.left = left;
  job.top = top;
  job.rect_width = width;
  job.rect_height = height;
  return job;
}

ImageJob WithSizes(ImageJob job, int first, int second, int third) {
  job.parameters[0] = first;
  job.parameters[1] = second >= 0 ? second : job.parameters[1];
  job.parameters[2] = third >= 0 ? third : job.parameters[2];
  return job;
}

ImageJob WithFactor(ImageJob job, float factor) {
  job.parameters[job.stage->parameter_count - 1] = factor;
  return job;
}

Words Filled(const ImageJob& job, uint32_t word) {
  Words words(DivideUp(CheckJob(job).source, 4), word);
  return words;
}

Words Dice::Noise(const ImageJob& job) {
  Words words = Filled(job, 0);
  std::generate(words.begin(), words.end(), [&] { return static_cast<uint32_t>(random_()); });
  return words;
}

}  // namespace tessocl
