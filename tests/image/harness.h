// SPDX-License-Identifier: Apache-2.0
//
// Runs an image job on a device and on the host, and compares every word of the results.

#ifndef TESSOCL_TESTS_IMAGE_HARNESS_H_
#define TESSOCL_TESTS_IMAGE_HARNESS_H_

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "image/samples.h"
#include "runtime/device.h"

namespace tessocl {

using Words = std::vector<uint32_t>;

class ImageHarness {
 public:
  // There is no fallback here: whatever the device declines or fails is thrown.
  explicit ImageHarness(std::shared_ptr<Device> device);

  Device& device() const { return *device_; }
  const ProgramPtr& program() const { return program_; }

  // Returns the bytes that were uploaded.
  size_t Run(const ImageCall& call) const;

  // Empty if the device's results equal the host's; otherwise the job and the first difference.
  std::string Difference(const TessOclImageJob& job, const Words& source) const;
  std::string Difference(const TessOclImageJob& job, uint32_t seed) const;

 private:
  std::shared_ptr<Device> device_;
  ProgramPtr program_;
};

std::string Describe(const TessOclImageJob& job);

// As ImageHarness::Difference, for results that are already there.
std::string Compare(const TessOclImageJob& job, const ImageResults& expected,
                    const ImageResults& found);
ImageResults HostResults(const TessOclImageJob& job, const Words& source);

TessOclImageJob WithRectangle(TessOclImageJob job, int left, int top, int width, int height);
TessOclImageJob WithSizes(TessOclImageJob job, int first, int second = 0, int third = 0);
TessOclImageJob WithFactor(TessOclImageJob job, float factor);

// A source whose words are all `word`.
Words Filled(const TessOclImageJob& job, uint32_t word);

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  int Between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  Words Noise(const TessOclImageJob& job);

 private:
  std::mt19937 random_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_IMAGE_HARNESS_H_
