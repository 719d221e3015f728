// SPDX-License-Identifier: Apache-2.0
//
// Undoes the filters of a PNG's rows.

#ifndef TESSOCL_DECODING_PNG_FILTERS_H_
#define TESSOCL_DECODING_PNG_FILTERS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tessocl::decoding {

class Unfilter {
 public:
  // A pixel has 1, 3 or 4 bytes. Smaller ones count as 1.
  Unfilter(size_t row_bytes, size_t pixel_bytes);

  // `filtered` has the filter's number, and then the row. The result has kRowSlack bytes more, and
  // holds until the next call. Throws Declined for an unknown filter.
  const uint8_t* Next(const uint8_t* filtered);

 private:
  size_t row_bytes_;
  size_t pixel_bytes_;
  std::vector<uint8_t> residues_;
  std::vector<uint8_t> above_;
  std::vector<uint8_t> row_;
};

}  // namespace tessocl::decoding

#endif  // TESSOCL_DECODING_PNG_FILTERS_H_
