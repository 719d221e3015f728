// SPDX-License-Identifier: Apache-2.0
//
// The pages of a file list or of a multi-page TIFF, by their index, so that any thread can find and
// decode any of them.

#ifndef TESSOCL_GLUE_PAGES_PAGE_SOURCE_H_
#define TESSOCL_GLUE_PAGES_PAGE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "module/image_file.h"
#include "pages/file_stamp.h"

namespace tessocl::glue {

// A listed file, or a directory of a TIFF.
struct PagePlace {
  std::string filename;
  size_t offset = 0;

  bool operator==(const PagePlace& other) const {
    return filename == other.filename && offset == other.offset;
  }
};

// It predicts what Tesseract's loop will ask for. A wrong prediction only costs time.
class PageSource {
 public:
  virtual ~PageSource() = default;

  virtual size_t size() const = 0;
  virtual PagePlace Place(size_t index) const = 0;
  // Nothing unless the page can be read before its turn, which a pipe or a missing file cannot.
  virtual std::optional<FileStamp> Stamp(const PagePlace& place) const = 0;
  // From its header. 0 if that is not an image's.
  virtual uint64_t Pixels(const PagePlace& place) const = 0;
  // Returns null if it can't. For a TIFF it moves `place` to the next page, or to 0.
  virtual Pix* Read(PagePlace* place) const = 0;
  // The same before the page's turn.
  virtual EarlyRead ReadEarly(PagePlace* place, Pix** image) const {
    *image = Read(place);
    return EarlyRead::kDone;
  }
};

// What these are given must outlive the source. `data` is null for a file.
std::unique_ptr<PageSource> ListedPages(const std::vector<std::string>& lines);
std::unique_ptr<PageSource> TiffPages(const unsigned char* data, size_t size, const char* filename);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_SOURCE_H_
