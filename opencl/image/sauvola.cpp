// SPDX-License-Identifier: Apache-2.0
//
// Sauvola's threshold from each pixel's window.
//
// As pixSauvolaBinarize with a mirrored border. Source: 8 bits a pixel. Parameters: the window's
// half width, and k. Results: the binary image, and the thresholds at 8 bits a pixel.

#include <algorithm>
#include <cmath>

#include "image/shared_steps.h"

namespace tessocl {
namespace {

enum Parameter { kReach, kFactor, kParameterCount };

// Beyond this, Leptonica's own sums overflow and its window area is rounded.
constexpr int kMaxReach = 2047;
constexpr size_t kSumBytes = sizeof(uint64_t) + sizeof(uint32_t);
constexpr size_t kMinItemRows = 32;

// The variance of bytes is at most 127.5^2; a truncated mean adds up to 511.
constexpr size_t kVariances = 16257 + 512;

// What pixSauvolaGetThreshold multiplies the mean by, for each variance.
std::vector<double> Factors(float k) {
  std::vector<double> factors(kVariances);
  for (size_t variance = 0; variance < factors.size(); ++variance) {
    const double deviation = std::sqrt(static_cast<float>(variance));
    factors[variance] = 1.0 - k * (1.0 - deviation / 128.0);
  }
  return factors;
}

Buffer WindowSums(const ImageWork& work, const Buffer& grey, size_t grey_top, Band band) {
  const ImageJob& job = work.call.job;
  const size_t width = job.width;
  const size_t reach = job.Integer(kReach);
  Buffer sums = work.lane.Scratch(kLargeSlot, band.rows() * width * kSumBytes);
  // Each work-item first fills a window, so it takes more rows as the window grows.
  const size_t item_rows = std::max(kMinItemRows, reach / 2);
  work.lane.RunItems(work.Kernel("column_sums"), DivideUp(band.rows(), item_rows) * width,
                     16.0 * static_cast<double>(reach + item_rows),
                     {grey, job.stride / 4, grey_top, width, job.height, band.top, band.rows(),
                      item_rows, reach, sums});
  const size_t size = work.lane.GroupSize(work.Kernel("row_totals"), 64);
  work.lane.Run(work.Kernel("row_totals"),
                {band.rows(), size, 8.0 * static_cast<double>(width + size * size)},
                {width, band.rows(), sums, LocalMemory{size * sizeof(uint64_t)},
                 LocalMemory{size * sizeof(uint32_t)}});
  return sums;
}

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const size_t width = job.width;
  const size_t reach = job.Integer(kReach);
  const size_t words = RowWords(width, 8);
  const auto area = static_cast<double>((2 * reach + 1) * (2 * reach + 1));
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job), {{kGreySlot, words * 4, reach}, {kLargeSlot, width * kSumBytes}});
  const Buffer factors = work.lane.Place(kSpareSlot, BytesOf(Factors(job.Fraction(kFactor))));
  SourceRows source(work, kGreySlot);
  for (const Band band : bands) {
    const Band grown = band.Grown(reach, job.height);
    const Buffer sums = WindowSums(work, source.Get(grown), grown.top, band);
    const Buffer levels = work.lane.Scratch(kLevelsSlot, band.rows() * words * 4);
    work.lane.RunItems(work.Kernel("sauvola_levels"), band.rows() * words, 256,
                       {sums, width, band.rows(), reach, static_cast<float>(1.0 / area), factors,
                        kVariances - 1, words, levels});
    ApplyLevels(work, source.Get(grown), grown.top, {levels, band.top, width, band.rows(), 1, 1},
                band);
    DeliverBand(work, levels, 1, 8, band);
  }
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 8);
  Require(WholeWithin(job.parameters[kReach], 2, kMaxReach) &&
              2 * job.Integer(kReach) + 3 <= std::min(job.width, job.height),
          "the window is under 5 or over 4095 pixels, or does not fit the image");
  Require(Within(job.parameters[kFactor], 0, kMaxFactor), "k is out of range");
  return {ImageBytes(job, 1), ImageBytes(job, 8)};
}

void Twin(const ImageCall& call) {
  const ImageJob& job = call.job;
  Pix* levels = nullptr;
  Pix* binary = nullptr;
  // Tiles do not change the result. Stock uses them too, at about this size.
  const int tile = std::max(250, job.Integer(kReach) + 2);
  pixSauvolaBinarizeTiled(SourcePix(call).get(), job.Integer(kReach), job.Fraction(kFactor),
                          TileCount(job.width, tile), TileCount(job.height, tile), &levels,
                          &binary);
  Deliver(Own(binary), call.results[0]);
  Deliver(Own(levels), call.results[1]);
}

void Sample(ImageJob& job, int resolution) {
  const int reach = std::min({resolution * 33 / 100, job.width - 3, job.height - 3}) / 2;
  job.depth = 8;
  job.parameters = {1.0 * reach, 0.34F};
}

}  // namespace

extern const ImageStage kSauvolaStage = {{"sauvola", false, "thresholding_method=2", 1e-6},
                                         SourceKind::kWholeImage,
                                         kParameterCount,
                                         {"binary", "levels"},
                                         Limits,
                                         kernels::kSauvola,
                                         Run,
                                         Twin,
                                         Sample,
                                         {0x460494244503b64d, 0xf24c95be748a023c}};

}  // namespace tessocl
