// SPDX-License-Identifier: Apache-2.0

#include "image/harness.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "image/stages.h"
#include "image/twins.h"
#include "runtime/watch.h"

namespace tessocl {

ImageHarness::ImageHarness(std::shared_ptr<Device> device) : device_(std::move(device)) {
  device_->Execute(
      [this](Lane&) { program_ = device_->Build(ImageProgramSource(device_->info())); },
      kBuildPatience);
}

size_t ImageHarness::Run(const ImageCall& call) const {
  CheckJob(call.job);
  size_t uploaded = 0;
  // Some drivers compile at a kernel's first launch.
  device_->Execute(
      [&](Lane& lane) {
        const size_t before = lane.uploaded_bytes();
        RunImageStage({lane, program_, call});
        uploaded = lane.uploaded_bytes() - before;
      },
      kBuildPatience);
  return uploaded;
}

std::string ImageHarness::Difference(const TessOclImageJob& job, const Words& source) const {
  ImageResults found(job);
  Run(found.Call(job, source.data()));
  return Compare(job, HostResults(job, source), found);
}

std::string ImageHarness::Difference(const TessOclImageJob& job, uint32_t seed) const {
  return Difference(job, SampleSource(job, seed));
}

std::string Describe(const TessOclImageJob& job) {
  std::ostringstream text;
  text << StageName(job.stage) << " of " << job.width << "x" << job.height << "x" << job.depth
       << ", rectangle " << job.rect_width << "x" << job.rect_height << "+" << job.left << "+"
       << job.top << ", sizes " << job.sizes[0] << " " << job.sizes[1] << " " << job.sizes[2]
       << ", factor " << job.factor;
  return text.str();
}

std::string Compare(const TessOclImageJob& job, const ImageResults& expected,
                    const ImageResults& found) {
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

ImageResults HostResults(const TessOclImageJob& job, const Words& source) {
  ImageResults results(job);
  RunOnHost(results.Call(job, source.data()));
  return results;
}

TessOclImageJob WithRectangle(TessOclImageJob job, int left, int top, int width, int height) {
  job.left = left;
  job.top = top;
  job.rect_width = width;
  job.rect_height = height;
  return job;
}

TessOclImageJob WithSizes(TessOclImageJob job, int first, int second, int third) {
  job.sizes[0] = first;
  job.sizes[1] = second;
  job.sizes[2] = third;
  return job;
}

TessOclImageJob WithFactor(TessOclImageJob job, float factor) {
  job.factor = factor;
  return job;
}

Words Filled(const TessOclImageJob& job, uint32_t word) {
  Words words(DivideUp(CheckJob(job).source, 4), word);
  return words;
}

Words Dice::Noise(const TessOclImageJob& job) {
  Words words = Filled(job, 0);
  std::generate(words.begin(), words.end(), [&] { return static_cast<uint32_t>(random_()); });
  return words;
}

}  // namespace tessocl
