// SPDX-License-Identifier: Apache-2.0
//
// Tesseract's choice of thresholds from histograms. It needs 64-bit floats, so it runs on the host.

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
