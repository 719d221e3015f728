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

Channels ChannelsOf(const ImageCall& call) {
  const ptrdiff_t words = call.job.stride / 4;
  return {static_cast<const uint32_t*>(call.source) + call.job.top * words, words, call.job.left,
          call.job.depth / 8};
}

// The pixels from column `first` on.
void Count(const ImageJob& job, const Channels& channels, int first, int32_t* bins) {
  for (int y = 0, width = job.rect_width; y < job.rect_height; ++y) {
    for (int x = first; x < width; ++x) {
      for (int channel = 0; channel < channels.count; ++channel) {
        ++bins[kBins * channel + channels.At(channels.Row(y), x, channel)];
      }
    }
  }
}

void Twin(const ImageCall& call) {
  const ImageJob job = call.job;
  const Channels channels = ChannelsOf(call);
  std::array<int32_t, 4 * kBins> bins{};
  Count(job, channels, 0, bins.data());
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

// Rows that start with a word, of pixels that do not straddle words.
bool InWholeWords(const ImageJob& job) {
  return job.depth == 32 || (job.depth == 8 && job.left % 4 == 0);
}

// Each half of a word is counted as one number, which halves the counting. A run of equal words,
// whose counts would have to wait for each other, is counted at once.
void CountWords(const ImageJob& job, const Channels& channels, int32_t* bins) {
  constexpr size_t kRun = 8;
  const size_t first = static_cast<size_t>(job.left) * channels.count / 4;
  const size_t end = first + static_cast<size_t>(job.rect_width) * channels.count / 4 / kRun * kRun;
  std::vector<int32_t> halves(2 << 16);
  const auto count = [counts = halves.data()](uint32_t word, int32_t times) {
    counts[word >> 16] += times;
    counts[1 << 16 | (word & 0xffff)] += times;
  };
  for (int y = 0; y < job.rect_height; ++y) {
    const uint32_t* const row = channels.Row(y);
    for (const uint32_t* run = row + first; run != row + end; run += kRun) {
      uint32_t differences = 0;
      for (size_t i = 0; i < kRun; ++i) {
        differences |= run[i] ^ run[0];
      }
      if (differences == 0) {
        count(run[0], kRun);
        continue;
      }
      std::for_each(run, run + kRun, [&](uint32_t word) { count(word, 1); });
    }
  }
  Count(job, channels, static_cast<int>(end - first) * 4 / channels.count, bins);
  for (size_t i = 0; i < halves.size(); ++i) {
    if (halves[i] != 0) {
      const size_t channel = channels.count == 4 ? i >> 16 << 1 : 0;
      bins[kBins * channel + (i >> 8 & 255)] += halves[i];
      bins[kBins * (channel + channels.count / 4) + (i & 255)] += halves[i];
    }
  }
}

// It takes 32 pixels at a time, in loops of which the compiler makes vectors.
template <size_t kChannels>
void ThresholdWords(const ImageJob& job, const Channels& channels,
                    const std::array<ChannelRule, 4>& rules, uint32_t* binary) {
  constexpr size_t kWords = 8 * kChannels;
  // For each byte of a word: the limit, all ones if black lies up to it, and its pixel's bit.
  std::array<int32_t, 4> limits{};
  std::array<uint32_t, 4> flips{};
  std::array<std::array<uint32_t, kWords>, 4> bits{};
  for (size_t byte = 0; byte < 4; ++byte) {
    const ChannelRule& rule = rules[byte % kChannels];
    limits[byte] = rule.side == ChannelRule::kNeverBlack ? 255 : rule.threshold;
    flips[byte] = rule.side == ChannelRule::kBlackUpTo ? ~0U : 0;
    for (size_t word = 0; word < kWords; ++word) {
      bits[byte][word] = 0x80000000U >> (4 * word + byte) / kChannels;
    }
  }
  for (int y = 0; y < job.rect_height; ++y) {
    const uint32_t* source = channels.Row(y) + job.left * kChannels / 4;
    for (int left = job.rect_width; left > 0; left -= 32, source += kWords) {
      std::array<uint32_t, kWords> last;
      if (left < 32) {
        std::fill(std::copy_n(source, DivideUp(left * kChannels, 4), last.begin()), last.end(), 0);
        source = last.data();
      }
      uint32_t black = 0;
      for (size_t word = 0; word < kWords; ++word) {
        const auto bit = [&](size_t byte) {
          const auto value = static_cast<int32_t>(source[word] >> (24 - 8 * byte) & 255);
          return ((value > limits[byte] ? ~0U : 0) ^ flips[byte]) & bits[byte][word];
        };
        black |= bit(0) | bit(1) | bit(2) | bit(3);
      }
      *binary++ = black & ~0U << (32 - std::min(left, 32));
    }
  }
}

void Native(const ImageCall& call) {
  // A small image does not repay the large table of counts.
  constexpr int64_t kLeastBytes = 100000;
  const ImageJob& job = call.job;
  if (!InWholeWords(job) || call.results[0] == nullptr) {
    return Twin(call);
  }
  const Channels channels = ChannelsOf(call);
  std::array<int32_t, 4 * kBins> bins{};
  if (int64_t{job.rect_width} * job.rect_height * channels.count >= kLeastBytes) {
    CountWords(job, channels, bins.data());
  } else {
    Count(job, channels, 0, bins.data());
  }
  (channels.count == 4 ? ThresholdWords<4>
                       : ThresholdWords<1>)(job, channels, ChooseRules(bins.data(), channels.count),
                                            static_cast<uint32_t*>(call.results[0]));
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
                                           {0x473816ab8d5d512b, 0x9957b98f511469f9},
                                           nullptr,
                                           Native};

}  // namespace tessocl
