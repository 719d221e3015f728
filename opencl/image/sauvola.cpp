// SPDX-License-Identifier: Apache-2.0
//
// Sauvola's threshold from each pixel's window.

#include <algorithm>
#include <cmath>

#include "image/stages.h"

namespace tessocl {
namespace {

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
  const TessOclImageJob& job = work.call.job;
  const size_t width = job.width;
  const size_t reach = job.sizes[0];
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

}  // namespace

void RunSauvola(const ImageWork& work) {
  const TessOclImageJob& job = work.call.job;
  const size_t width = job.width;
  const size_t reach = job.sizes[0];
  const size_t words = RowWords(width, 8);
  const auto area = static_cast<double>((2 * reach + 1) * (2 * reach + 1));
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job), {{kGreySlot, words * 4, reach}, {kLargeSlot, width * kSumBytes}});
  const Buffer factors = work.lane.Place(kSlot4, BytesOf(Factors(job.factor)));
  SourceRows source(work, kGreySlot);
  for (const Band band : bands) {
    const Band grown = band.Grown(reach, job.height);
    const Buffer sums = WindowSums(work, source.Get(grown), grown.top, band);
    const Buffer levels = work.lane.Scratch(kSlot3, band.rows() * words * 4);
    work.lane.RunItems(work.Kernel("sauvola_levels"), band.rows() * words, 256,
                       {sums, width, band.rows(), reach, static_cast<float>(1.0 / area), factors,
                        kVariances - 1, words, levels});
    ApplyLevels(work, source.Get(grown), grown.top, {levels, band.top, width, band.rows(), 1, 1},
                band);
    DownloadBand(work, levels, 1, 8, band);
  }
  KeepResult(work, bands, kBinarySlot, 0);
}

}  // namespace tessocl
