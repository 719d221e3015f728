// SPDX-License-Identifier: Apache-2.0
//
// The module's decoders for JPEG, PNG and TIFF. Each gives the image that Leptonica would, if the
// file is undamaged and of a common kind, and throws Declined for any other. None prints anything.

#ifndef TESSOCL_DECODING_PICTURE_H_
#define TESSOCL_DECODING_PICTURE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/bytes.h"

namespace tessocl::decoding {

// Everything that Leptonica's image holds, except its pixels.
struct Picture {
  size_t row_words() const { return DivideUp(size_t{width} * depth, 32); }

  uint32_t width = 0;
  uint32_t height = 0;
  int depth = 0;
  int samples = 1;
  int format = 0;  // One of Leptonica's IFF_ numbers.
  int x_resolution = 0;
  int y_resolution = 0;
  std::optional<std::string> text;
  std::string palette;     // Red, green and blue for each entry.
  uint64_t next_page = 0;  // The place of a TIFF's next directory.
  bool warns = false;      // Under Leptonica, the codec would print a warning.
};

// Gives the memory for the pixels, once the size and the depth are known.
using Room = std::function<uint32_t*(const Picture&)>;

Picture DecodeJpeg(std::string_view file, const Room& room);
Picture DecodePng(std::string_view file, const Room& room);
// `page` is the place of a directory, or 0 for the first.
Picture DecodeTiff(std::string_view file, uint64_t page, const Room& room);

// Whether the codec reads the whole file without a message. It may be of any kind.
bool JpegIsQuiet(std::string_view file);
bool PngIsQuiet(std::string_view file);

inline int PerInch(float per_centimetre) {
  return static_cast<int>(per_centimetre * 2.54 + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

}  // namespace tessocl::decoding

#endif  // TESSOCL_DECODING_PICTURE_H_
