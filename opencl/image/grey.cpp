// SPDX-License-Identifier: Apache-2.0
//
// RGB to grey.
//
// Source: 32 bits a pixel. Result: 8 bits a pixel.

#include <algorithm>

#include "image/shared_steps.h"

namespace tessocl {

namespace {

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job),
      {{kColourSlot, static_cast<size_t>(job.stride)}, {kGreySlot, RowBytes(job.rect_width, 8)}});
  SourceRows source(work, kColourSlot);
  for (const Band band : bands) {
    const size_t words = RowWords(job.rect_width, 8);
    const Buffer grey = work.lane.Scratch(kGreySlot, band.rows() * words * 4);
    work.lane.RunItems(work.Kernel("grey"), band.rows() * words, 32,
                       {source.Get(band), job.stride / 4, job.left, job.rect_width, words, grey});
    DeliverBand(work, grey, 0, 8, band);
  }
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 32);
  return {ImageBytes(job, 8)};
}

void Twin(const ImageCall& call) {
  const ImageJob& job = call.job;
  const PixPtr part = Own(pixCreate(job.rect_width, job.rect_height, 32));
  pixRasterop(part.get(), 0, 0, job.rect_width, job.rect_height, PIX_SRC, SourcePix(call).get(),
              job.left, job.top);
  Deliver(Own(pixConvertTo8(part.get(), 0)), call.results[0]);
}

// As in the kernel.
int32_t Luminance(uint32_t pixel) {
  const auto channel = [pixel](int shift) {
    return static_cast<float>(static_cast<int32_t>(pixel >> shift & 255));
  };
  const float sum = 0.3F * channel(24) + 0.5F * channel(16) + 0.2F * channel(8);
  return static_cast<int32_t>(sum + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
}

// In groups of a fixed size, of which the compiler makes vectors.
void Native(const ImageCall& call) {
  constexpr size_t kGroup = 32;
  const ImageJob& job = call.job;
  const size_t width = job.rect_width;
  auto* result = static_cast<char*>(call.results[0]);
  for (int y = 0; result != nullptr && y < job.rect_height; ++y) {
    const uint32_t* const row = static_cast<const uint32_t*>(call.source) +
                                ptrdiff_t{job.top + y} * (job.stride / 4) + job.left;
    for (size_t x = 0; x < width; x += kGroup) {
      std::array<uint32_t, kGroup> last;
      const uint32_t* pixels = row + x;
      if (width - x < kGroup) {
        std::fill(std::copy(pixels, row + width, last.begin()), last.end(), 0);
        pixels = last.data();
      }
      std::array<uint32_t, kGroup / 4> words;
      for (size_t i = 0; i < words.size(); ++i) {
        const auto grey = [&](size_t byte) {
          return static_cast<uint32_t>(Luminance(pixels[4 * i + byte])) << (24 - 8 * byte);
        };
        words[i] = grey(0) | grey(1) | grey(2) | grey(3);
      }
      result = std::copy_n(reinterpret_cast<const char*>(words.data()),
                           std::min(kGroup, RoundUp(width - x, 4)), result);
    }
  }
}

void Sample(ImageJob& job, int /*resolution*/) {
  job.depth = 32;
}

}  // namespace

extern const ImageStage kGreyStage = {{"grey", false, "thresholding_method=1", 1e-6},
                                      SourceKind::kRectangle,
                                      0,
                                      {"grey"},
                                      Limits,
                                      kernels::kGrey,
                                      Run,
                                      Twin,
                                      Sample,
                                      {0x37a63fb2c50bb7e0, 0x5c557480ba412532},
                                      nullptr,
                                      Native};

}  // namespace tessocl
