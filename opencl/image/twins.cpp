// SPDX-License-Identifier: Apache-2.0

#include "image/twins.h"

#include <algorithm>
#include <cstring>

#include "image/otsu.h"
#include "image/pix.h"

namespace tessocl {
namespace {

// The call's source as a Pix, without a copy.
class SourcePix {
 public:
  explicit SourcePix(const ImageCall& call)
      : pix_(Own(pixCreateHeader(call.job.width, call.job.height, call.job.depth))) {
    pixSetData(pix_.get(), static_cast<uint32_t*>(const_cast<void*>(call.source)));
  }
  ~SourcePix() { pixSetData(pix_.get(), nullptr); }
  SourcePix(const SourcePix&) = delete;
  SourcePix& operator=(const SourcePix&) = delete;

  Pix* get() const { return pix_.get(); }

 private:
  PixPtr pix_;
};

void Deliver(const PixPtr& pix, void* result) {
  const Bytes bytes = BytesOf(pix);
  std::memcpy(result, bytes.data, bytes.size);
}

void Pack(const ImageCall& call) {
  const TessOclImageJob& job = call.job;
  const int channels = job.depth / 8;
  auto* word = static_cast<uint32_t*>(call.results[0]);
  for (size_t y = 0; y < static_cast<size_t>(job.height); ++y) {
    const uint8_t* pixel = static_cast<const uint8_t*>(call.source) + y * job.stride;
    for (int x = 0; x < job.width; ++x, pixel += channels) {
      *word++ = uint32_t{pixel[0]} << 24 | pixel[1] << 16 | pixel[2] << 8 |
                (channels == 4 ? pixel[3] : 0);
    }
  }
}

PixPtr Grey(const ImageCall& call) {
  const TessOclImageJob& job = call.job;
  const SourcePix source(call);
  if (job.rect_width == job.width && job.rect_height == job.height) {
    return Own(pixConvertTo8(source.get(), 0));
  }
  const PixPtr part = Own(pixCreate(job.rect_width, job.rect_height, 32));
  pixRasterop(part.get(), 0, 0, job.rect_width, job.rect_height, PIX_SRC, source.get(), job.left,
              job.top);
  return Own(pixConvertTo8(part.get(), 0));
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

void Count(const TessOclImageJob& job, const Channels& channels, int channel, int32_t* bins) {
  for (int y = 0, width = job.rect_width; y < job.rect_height; ++y) {
    const uint32_t* const row = channels.Row(y);
    for (int x = 0; x < width; ++x) {
      ++bins[channels.At(row, x, channel)];
    }
  }
}

void Threshold(const ImageCall& call) {
  const TessOclImageJob job = call.job;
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
  std::fill_n(binary, binary_words * job.rect_height, 0);
  for (int y = 0; y < job.rect_height; ++y, binary += binary_words) {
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

  std::array<int32_t, 256> grey_bins{};
  if (job.depth == 32 && call.results[1] != nullptr) {
    const PixPtr grey = Grey(call);
    Deliver(grey, call.results[1]);
    Count(job, {pixGetData(grey.get()), pixGetWpl(grey.get()), 0, 1}, 0, grey_bins.data());
  } else {
    std::copy_n(bins.begin(), grey_bins.size(), grey_bins.begin());
  }
  if (auto* const summary = static_cast<TessOclHistograms*>(call.results[2])) {
    std::memcpy(summary->channels, bins.data(), sizeof summary->channels);
    summary->grey_threshold = SplitHistogram(grey_bins.data()).threshold;
  }
}

void LineMasks(const ImageCall& call) {
  const auto [closing, thickness, length] = call.job.sizes;
  const SourcePix source(call);
  const PixPtr closed = Own(pixCloseBrick(nullptr, source.get(), closing, closing));
  const PixPtr solid = Own(pixOpenBrick(nullptr, closed.get(), thickness, thickness));
  const PixPtr hollow = Own(pixSubtract(nullptr, closed.get(), solid.get()));
  Deliver(closed, call.results[0]);
  Deliver(Own(pixOpenBrick(nullptr, hollow.get(), 1, length)), call.results[1]);
  Deliver(Own(pixOpenBrick(nullptr, hollow.get(), length, 1)), call.results[2]);
}

void Windowed(const ImageCall& call) {
  const TessOclImageJob& job = call.job;
  const SourcePix source(call);
  const int size = job.sizes[0];
  Pix* levels = nullptr;
  Pix* binary = nullptr;
  if (job.stage == TESSOCL_TILED_OTSU) {
    pixOtsuAdaptiveThreshold(source.get(), size, size, job.sizes[1], job.sizes[1], job.factor,
                             &levels, &binary);
  } else {
    // Tiles do not change the result. Stock uses them too, at about this size.
    const int tile = std::max(250, size + 2);
    pixSauvolaBinarizeTiled(source.get(), size, job.factor, TileCount(job.width, tile),
                            TileCount(job.height, tile), &levels, &binary);
  }
  Deliver(Own(binary), call.results[0]);
  Deliver(Own(levels), call.results[1]);
}

}  // namespace

void RunOnHost(const ImageCall& call) {
  switch (call.job.stage) {
    case TESSOCL_PACK:
      return Pack(call);
    case TESSOCL_GREY:
      return Deliver(Grey(call), call.results[0]);
    case TESSOCL_THRESHOLD:
      return Threshold(call);
    case TESSOCL_LINE_MASKS:
      return LineMasks(call);
    default:
      return Windowed(call);
  }
}

}  // namespace tessocl
