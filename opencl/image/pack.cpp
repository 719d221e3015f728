// SPDX-License-Identifier: Apache-2.0
//
// Raw RGB and RGBA bytes to Leptonica's words.
//
// Source: rows of bytes, of depth 24 or 32. Result: the same at 32 bits a pixel.

#include "image/shared_steps.h"

namespace tessocl {

namespace {

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const size_t row = RowBytes(job.width, 32);
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job), {{kSpareSlot, static_cast<size_t>(job.stride)}, {kColourSlot, row}});
  SourceRows source(work, kSpareSlot);
  for (const Band band : bands) {
    const Buffer packed = work.lane.Scratch(kColourSlot, band.rows() * row);
    work.lane.RunItems(work.Kernel("pack"), band.rows() * job.width, 8,
                       {source.Get(band), job.stride, job.depth / 8, job.width, packed});
    DeliverBand(work, packed, 0, 32, band);
  }
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 24 || job.depth == 32);
  return {ImageBytes(job, 32)};
}

void Twin(const ImageCall& call) {
  const ImageJob& job = call.job;
  const int channels = job.depth / 8;
  auto* word = static_cast<uint32_t*>(call.results[0]);
  for (size_t y = 0; word != nullptr && y < static_cast<size_t>(job.height); ++y) {
    const uint8_t* pixel = static_cast<const uint8_t*>(call.source) + y * job.stride;
    for (int x = 0; x < job.width; ++x, pixel += channels) {
      *word++ = uint32_t{pixel[0]} << 24 | pixel[1] << 16 | pixel[2] << 8 |
                (channels == 4 ? pixel[3] : 0);
    }
  }
}

void Sample(ImageJob& job, int /*resolution*/) {
  job.depth = 24;
}

}  // namespace

// It is one copy on the host, and a device needs two.
extern const ImageStage kPackStage = {{"pack", false, nullptr, 0},
                                      SourceKind::kRawBytes,
                                      0,
                                      {"packed"},
                                      Limits,
                                      kernels::kPack,
                                      Run,
                                      Twin,
                                      Sample,
                                      {0xabcf4b08747988c6, 0xf5e8b551e8a88da6}};

}  // namespace tessocl
