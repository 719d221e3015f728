// SPDX-License-Identifier: Apache-2.0
//
// Chooses thresholds from an image's histograms by Otsu's method, with the results that Tesseract
// gets. That needs 64-bit floats, which the kernels do without, so this step of the stage
// "threshold" runs on the CPU.

#ifndef TESSOCL_IMAGE_OTSU_H_
#define TESSOCL_IMAGE_OTSU_H_

#include <array>
#include <cstdint>

namespace tessocl {

struct OtsuSplit {
  int threshold = -1;  // The last value of the low class; -1 without two classes.
  int64_t low = 0;     // How many pixels that class has.
  int64_t total = 0;
};

OtsuSplit SplitHistogram(const int32_t* bins);

// A pixel is black if any of its channels is.
struct ChannelRule {
  enum Side { kNeverBlack, kBlackAbove, kBlackUpTo };
  Side side = kNeverBlack;
  int threshold = 0;
};

// `bins` holds 256 counts for each channel. The result equals OtsuThreshold's.
std::array<ChannelRule, 4> ChooseRules(const int32_t* bins, int channels);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_OTSU_H_
