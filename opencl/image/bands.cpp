// SPDX-License-Identifier: Apache-2.0

#include "image/bands.h"

#include <algorithm>

namespace tessocl {

Band Band::Grown(size_t halo, size_t height) const {
  return {top - std::min(top, halo), std::min(height, bottom + halo)};
}

std::vector<Band> CutIntoBands(const ImageWork& work, Band whole,
                               std::initializer_list<RowUse> uses) {
  size_t rows = whole.rows();
  for (const RowUse& use : uses) {
    const size_t fitting = work.lane.Capacity(use.slot) / use.bytes;
    if (fitting < whole.Grown(use.halo, work.call.job.rect_height).rows()) {
      // With less, most of the work would be on halos.
      if (fitting <= 3 * use.halo) {
        throw Declined("too few rows fit the device's memory");
      }
      rows = std::min(rows, fitting - 2 * use.halo);
    }
  }
  std::vector<Band> bands;
  for (size_t top = whole.top; top < whole.bottom; top += rows) {
    bands.push_back({top, std::min(top + rows, whole.bottom)});
  }
  return bands;
}

const Buffer& SourceRows::Get(Band band) {
  if (band.top != held_.top || band.bottom != held_.bottom) {
    const ImageJob& job = work_.call.job;
    const size_t stride = job.stride;
    const size_t offset = (job.top + band.top) * stride;
    // A caller's last row may end before the stride does.
    const size_t bytes = std::min(band.rows() * stride, CheckJob(job).source - offset);
    buffer_ = work_.Source(slot_, offset, bytes);
    held_ = band;
  }
  return buffer_;
}

void DeliverBand(const ImageWork& work, const Buffer& buffer, int index, int depth, Band band,
                 size_t skipped_rows) {
  const size_t row = RowBytes(work.call.job.rect_width, depth);
  work.Deliver(index, buffer, skipped_rows * row, band.top * row, band.rows() * row);
}

}  // namespace tessocl
