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

#include "image/kept_images.h"
#include "image/stage_names.h"
#include "runtime/device.h"

namespace tessocl {

using Words = std::vector<uint32_t>;

class ImageHarness {
 public:
  // There is no fallback here: whatever the device declines or fails is thrown.
  explicit ImageHarness(std::shared_ptr<Device> device);

  Device& device() const { return *device_; }
  KeptImages& kept() const { return kept_; }

  // Returns the bytes that were uploaded or downloaded.
  size_t Run(const ImageCall& call) const;

  // Empty if the device's results equal the host's; otherwise the job and the first difference.
  std::string Difference(const ImageJob& job, const Words& source) const;
  std::string Difference(const ImageJob& job, uint32_t seed) const;

 private:
  std::shared_ptr<Device> device_;
  mutable KeptImages kept_;
  ProgramPtr program_;
};

std::string Describe(const ImageJob& job);

// As ImageHarness::Difference, for results that are already there.
std::string Compare(const ImageJob& job, const ImageResults& expected, const ImageResults& found);
ImageResults HostResults(const ImageJob& job, const Words& source);

ImageJob WithRectangle(ImageJob job, int left, int top, int width, int height);
// The first parameters, and the last.
ImageJob WithSizes(ImageJob job, int first, int second = -1, int third = -1);
ImageJob WithFactor(ImageJob job, float factor);

// A source whose words are all `word`.
Words Filled(const ImageJob& job, uint32_t word);

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  int Between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  Words Noise(const ImageJob& job);

 private:
  std::mt19937 random_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_IMAGE_HARNESS_H_
