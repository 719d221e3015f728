// SPDX-License-Identifier: Apache-2.0
//
// Raw RGB and RGBA bytes to Leptonica's words.

#include "image/stages.h"

namespace tessocl {

void RunPack(const ImageWork& work) {
  const TessOclImageJob& job = work.call.job;
  const size_t row = RowBytes(job.width, 32);
  const std::vector<Band> bands = CutIntoBands(
      work, AllRows(job), {{kSlot3, static_cast<size_t>(job.stride)}, {kColourSlot, row}});
  SourceRows source(work, kSlot3);
  for (const Band band : bands) {
    const Buffer packed = work.lane.Scratch(kColourSlot, band.rows() * row);
    work.lane.RunItems(work.Kernel("pack"), band.rows() * job.width, 8,
                       {source.Get(band), job.stride, job.depth / 8, job.width, packed});
    DownloadBand(work, packed, 0, 32, band);
  }
  KeepResult(work, bands, kColourSlot, 0);
}

}  // namespace tessocl
