// SPDX-License-Identifier: Apache-2.0
//
// RGB to grey.
//
// Source: 32 bits a pixel. Result: 8 bits a pixel.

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
                                      {0x37a63fb2c50bb7e0, 0x5c557480ba412532}};

}  // namespace tessocl
