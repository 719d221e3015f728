// SPDX-License-Identifier: Apache-2.0
//
// RGB to grey.

#include "image/stages.h"

namespace tessocl {

Buffer MakeGrey(const ImageWork& work, const Buffer& colour, Band band, int index) {
  const TessOclImageJob& job = work.call.job;
  const size_t words = RowWords(job.rect_width, 8);
  Buffer grey = work.lane.Scratch(kGreySlot, band.rows() * words * 4);
  work.lane.RunItems(work.Kernel("grey"), band.rows() * words, 32,
                     {colour, job.stride / 4, job.left, job.rect_width, words, grey});
  DownloadBand(work, grey, index, 8, band);
  return grey;
}

void RunGrey(const ImageWork& work) {
  const TessOclImageJob& job = work.call.job;
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job),
      {{kColourSlot, static_cast<size_t>(job.stride)}, {kGreySlot, RowBytes(job.rect_width, 8)}});
  SourceRows source(work, kColourSlot);
  for (const Band band : bands) {
    MakeGrey(work, source.Get(band), band, 0);
  }
  KeepResult(work, bands, kGreySlot, 0);
}

}  // namespace tessocl
