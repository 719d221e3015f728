// SPDX-License-Identifier: Apache-2.0
//
// Histograms, then Tesseract's global threshold.

#include <algorithm>
#include <cstring>

#include "image/otsu.h"
#include "image/stages.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr size_t kBins = 256;
constexpr size_t kGreyHistogram = 4;  // After the channels'.
constexpr size_t kPixelsPerGroup = 16384;

struct Pixels {
  Buffer buffer;
  size_t words;
  size_t channels;
  size_t left;
};

void CountBand(const ImageWork& work, const Pixels& pixels, Band band, const Buffer& totals,
               size_t first_total) {
  const size_t width = work.call.job.rect_width;
  const size_t group_rows = std::min(band.rows(), DivideUp(kPixelsPerGroup, width));
  work.lane.Run(work.Kernel("histogram"),
                {DivideUp(band.rows(), group_rows) * pixels.channels, 256,
                 8.0 * static_cast<double>(group_rows * width + kBins)},
                {pixels.buffer, pixels.words, pixels.channels, pixels.left, width, band.rows(),
                 group_rows, totals, first_total});
}

void ThresholdBand(const ImageWork& work, const Pixels& pixels, Band band,
                   const std::array<ChannelRule, 4>& rules) {
  uint32_t levels = 0;
  uint32_t black_above = 0;
  uint32_t black_up_to = 0;
  for (size_t channel = 0; channel < pixels.channels; ++channel) {
    levels |= static_cast<uint32_t>(rules[channel].threshold) << (8 * channel);
    black_above |= rules[channel].side == ChannelRule::kBlackAbove ? 1U << channel : 0;
    black_up_to |= rules[channel].side == ChannelRule::kBlackUpTo ? 1U << channel : 0;
  }
  const size_t width = work.call.job.rect_width;
  const size_t words = RowWords(width, 1);
  const Buffer binary = work.lane.Scratch(kBinarySlot, band.rows() * words * 4);
  work.lane.RunItems(work.Kernel("threshold"), band.rows() * words,
                     128.0 * static_cast<double>(pixels.channels),
                     {pixels.buffer, pixels.words, pixels.channels, pixels.left, width, levels,
                      black_above, black_up_to, words, binary});
  DownloadBand(work, binary, 0, 1, band);
}

}  // namespace

Buffer NewHistograms(const ImageWork& work, Slot slot, size_t count) {
  Buffer totals = work.lane.Scratch(slot, count * kBins * sizeof(uint32_t));
  work.lane.RunItems(work.Kernel("clear_totals"), count * kBins, 4, {totals});
  return totals;
}

void RunThreshold(const ImageWork& work) {
  const TessOclImageJob& job = work.call.job;
  const bool with_grey = job.depth == 32 && work.call.results[1] != nullptr;
  const size_t stride = job.stride;
  const std::vector<Band> bands =
      CutIntoBands(work, AllRows(job),
                   {{kColourSlot, stride},
                    {kGreySlot, with_grey ? RowBytes(job.rect_width, 8) : 1},
                    {kBinarySlot, RowBytes(job.rect_width, 1)}});
  SourceRows source(work, kColourSlot);
  const auto pixels_of = [&](Band band) {
    return Pixels{source.Get(band), stride / 4, static_cast<size_t>(job.depth / 8),
                  static_cast<size_t>(job.left)};
  };

  std::vector<int32_t> bins((kGreyHistogram + 1) * kBins);
  const Buffer totals = NewHistograms(work, kSlot3, kGreyHistogram + 1);
  for (const Band band : bands) {
    CountBand(work, pixels_of(band), band, totals, 0);
    if (with_grey) {
      const Buffer grey = MakeGrey(work, source.Get(band), band, 1);
      CountBand(work, {grey, RowWords(job.rect_width, 8), 1, 0}, band, totals, kGreyHistogram);
    }
  }
  work.lane.Download(totals, 0, {MutableBytesOf(bins)});

  const std::array<ChannelRule, 4> rules = ChooseRules(bins.data(), job.depth / 8);
  // Backwards, because the last band is still on the device.
  std::for_each(bands.rbegin(), bands.rend(),
                [&](Band band) { ThresholdBand(work, pixels_of(band), band, rules); });
  KeepResult(work, bands, kBinarySlot, 0);

  if (auto* const summary = static_cast<TessOclHistograms*>(work.call.results[2])) {
    const int threshold = SplitHistogram(&bins[with_grey ? kGreyHistogram * kBins : 0]).threshold;
    WithCallersMemory([&] {
      std::memcpy(summary->channels, bins.data(), sizeof summary->channels);
      summary->grey_threshold = threshold;
    });
  }
}

}  // namespace tessocl
