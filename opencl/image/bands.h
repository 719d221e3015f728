// SPDX-License-Identifier: Apache-2.0
//
// Cuts an image that is too large for the device's buffers into bands of whole rows, which a stage
// then sends, processes and fetches one after the other.

#ifndef TESSOCL_IMAGE_BANDS_H_
#define TESSOCL_IMAGE_BANDS_H_

#include <initializer_list>
#include <vector>

#include "image/work.h"

namespace tessocl {

// Rows of the job's rectangle.
struct Band {
  size_t top;
  size_t bottom;

  size_t rows() const { return bottom - top; }
  // With up to `halo` more rows on each side, within `height`.
  Band Grown(size_t halo, size_t height) const;
};

struct RowUse {
  Slot slot;
  size_t bytes;     // Of each row.
  size_t halo = 0;  // Rows that are needed beyond each side of a band.
};

// Cuts `whole` into the fewest bands that fit every use. Throws Declined if not even one row does.
std::vector<Band> CutIntoBands(const ImageWork& work, Band whole,
                               std::initializer_list<RowUse> uses);

// The job's source on the device, a band at a time. A band that is already there is not sent again.
class SourceRows {
 public:
  SourceRows(const ImageWork& work, Slot slot) : work_(work), slot_(slot) {}

  const Buffer& Get(Band band);

 private:
  const ImageWork& work_;
  Slot slot_;
  Band held_{0, 0};
  Buffer buffer_;
};

// Delivers a band of result `index`, whose pixels have `depth` bits. The band starts `skipped_rows`
// into the buffer.
void DeliverBand(const ImageWork& work, const Buffer& buffer, int index, int depth, Band band,
                 size_t skipped_rows = 0);

inline Band AllRows(const ImageJob& job) {
  return {0, static_cast<size_t>(job.rect_height)};
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_BANDS_H_
