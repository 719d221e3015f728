// SPDX-License-Identifier: Apache-2.0
//
// Histograms, then Tesseract's global threshold.
//
// Source: 1 to 4 channels of 8 bits. Result: the binary image.

#include <algorithm>

#include "image/otsu.h"
#include "image/shared_steps.h"

namespace tessocl {
namespace {

constexpr size_t kBins = 256;
constexpr size_t kPixelsPerGroup = 16384;

struct Pixels {
  Buffer buffer;
  size_t words;
  size_t channels;
  size_t left;
};

void CountBand(const ImageWork& work, const Pixels& pixels, Band band, const Buffer& totals) {
  const size_t width = work.call.job.rect_width;
  const size_t group_rows = std::min(band.rows(), DivideUp(kPixelsPerGroup, width));
  work.lane.Run(work.Kernel("histogram"),
                {DivideUp(band.rows(), group_rows) * pixels.channels, 256,
                 8.0 * static_cast<double>(group_rows * width + kBins)},
                {pixels.buffer, pixels.words, pixels.channels, pixels.left, width, band.rows(),
                 group_rows, totals});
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
  DeliverBand(work, binary, 0, 1, band);
}

}  // namespace

Buffer NewHistograms(const ImageWork& work, Slot slot, size_t count) {
  Buffer totals = work.lane.Scratch(slot, count * kBins * sizeof(uint32_t));
  work.lane.RunItems(work.Kernel("clear_totals"), count * kBins, 4, {totals});
  return totals;
}

namespace {

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const size_t stride = job.stride;
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job), {{kColourSlot, stride}, {kBinarySlot, RowBytes(job.rect_width, 1)}});
  SourceRows source(work, kColourSlot);
  const auto pixels_of = [&](Band band) {
    return Pixels{source.Get(band), stride / 4, static_cast<size_t>(job.depth / 8),
                  static_cast<size_t>(job.left)};
  };

  std::vector<int32_t> bins(4 * kBins);
  const Buffer totals = NewHistograms(work, kLevelsSlot, 4);
  for (const Band band : bands) {
    CountBand(work, pixels_of(band), band, totals);
  }
  work.lane.Download(totals, 0, {MutableBytesOf(bins)});

  const std::array<ChannelRule, 4> rules = ChooseRules(bins.data(), job.depth / 8);
  // Backwards, because the last band is still on the device.
  std::for_each(bands.rbegin(), bands.rend(),
                [&](Band band) { ThresholdBand(work, pixels_of(band), band, rules); });
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth % 8 == 0);
  return {ImageBytes(job, 1)};
}

// The bytes of a rectangle, by row, column and channel.
struct Channels {
  const uint32_t* Row(int y) const { return first_row + y * words; }
  int At(const uint32_t* row, int x, int channel) const {
    const int index = (left + x) * count + channel;
    return static_cast<int>(row[index >> 2] >> (24 - 8 * (index & 3)) & 255);
  }

  const uint32_t* first_row;
  ptrdiff_t words;
  int left;
  int count;
};

void Count(const ImageJob& job, const Channels& channels, int channel, int32_t* bins) {
  for (int y = 0, width = job.rect_width; y < job.rect_height; ++y) {
    const uint32_t* const row = channels.Row(y);
    for (int x = 0; x < width; ++x) {
      ++bins[channels.At(row, x, channel)];
    }
  }
}

void Twin(const ImageCall& call) {
  const ImageJob job = call.job;
  const ptrdiff_t words = job.stride / 4;
  const Channels channels{static_cast<const uint32_t*>(call.source) + job.top * words, words,
                          job.left, job.depth / 8};
  std::array<int32_t, size_t{4} * 256> bins{};
  for (int channel = 0; channel < channels.count; ++channel) {
    Count(job, channels, channel, &bins[size_t{256} * channel]);
  }
  const std::array<ChannelRule, 4> rules = ChooseRules(bins.data(), channels.count);
  const size_t binary_words = RowWords(job.rect_width, 1);
  auto* binary = static_cast<uint32_t*>(call.results[0]);
  for (int y = 0; binary != nullptr && y < job.rect_height; ++y, binary += binary_words) {
    std::fill_n(binary, binary_words, 0);
    for (int x = 0; x < job.rect_width; ++x) {
      for (int channel = 0; channel < channels.count; ++channel) {
        const bool above = channels.At(channels.Row(y), x, channel) > rules[channel].threshold;
        if (rules[channel].side == (above ? ChannelRule::kBlackAbove : ChannelRule::kBlackUpTo)) {
          binary[x >> 5] |= 0x80000000U >> (x & 31);
          break;
        }
      }
    }
  }
}

void Sample(ImageJob& job, int /*resolution*/) {
  job.depth = 32;
}

}  // namespace

extern const ImageStage kThresholdStage = {{"threshold", true, "", 1e-6},
                                           SourceKind::kRectangle,
                                           0,
                                           {"binary"},
                                           Limits,
                                           kernels::kThreshold,
                                           Run,
                                           Twin,
                                           Sample,
                                           {0x473816ab8d5d512b, 0x9957b98f511469f9}};

}  // namespace tessocl
