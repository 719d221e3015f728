// SPDX-License-Identifier: Apache-2.0
//
// RGB to grey.
//
// Source: 32 bits a pixel. Result: 8 bits a pixel.

#include "image/shared_steps.h"

namespace tessocl {

Buffer MakeGrey(const ImageWork& work, const Buffer& colour, Band band, int index) {
  const ImageJob& job = work.call.job;
  const size_t words = RowWords(job.rect_width, 8);
  Buffer grey = work.lane.Scratch(kGreySlot, band.rows() * words * 4);
  work.lane.RunItems(work.Kernel("grey"), band.rows() * words, 32,
                     {colour, job.stride / 4, job.left, job.rect_width, words, grey});
  DeliverBand(work, grey, index, 8, band);
  return grey;
}

PixPtr GreyTwin(const ImageCall& call) {
  const ImageJob& job = call.job;
  const SourcePix source(call);
  if (job.rect_width == job.width && job.rect_height == job.height) {
    return Own(pixConvertTo8(source.get(), 0));
  }
  const PixPtr part = Own(pixCreate(job.rect_width, job.rect_height, 32));
  pixRasterop(part.get(), 0, 0, job.rect_width, job.rect_height, PIX_SRC, source.get(), job.left,
              job.top);
  return Own(pixConvertTo8(part.get(), 0));
}

namespace {

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job),
      {{kColourSlot, static_cast<size_t>(job.stride)}, {kGreySlot, RowBytes(job.rect_width, 8)}});
  SourceRows source(work, kColourSlot);
  for (const Band band : bands) {
    MakeGrey(work, source.Get(band), band, 0);
  }
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 32);
  return {ImageBytes(job, 8)};
}

void Twin(const ImageCall& call) {
  Deliver(GreyTwin(call), call.results[0]);
}

void Sample(ImageJob& job, int /*resolution*/) {
  job.depth = 32;
}

}  // namespace

extern const ImageStage kGreyStage = {{"grey", false, "thresholding_method=1", 1e-6},
                                      SourceKind::kRectangle,
                                      0,
                                      Limits,
                                      kernels::kGrey,
                                      Run,
                                      Twin,
                                      Sample,
                                      {0x37a63fb2c50bb7e0, 0x5c557480ba412532}};

}  // namespace tessocl
