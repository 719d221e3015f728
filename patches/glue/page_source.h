// SPDX-License-Identifier: Apache-2.0
//
// Where a document's pages are, so that any thread can decode any of them.

#ifndef TESSOCL_GLUE_PAGE_SOURCE_H_
#define TESSOCL_GLUE_PAGE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "page_header.h"
#include "page_system.h"

struct Pix;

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
  PageSource() = default;
  explicit PageSource(const std::vector<std::string>& lines);
  PageSource(const unsigned char* tiff_data, size_t size, const char* filename);

  size_t size() const { return lines_ != nullptr ? lines_->size() : chain_.offsets.size(); }
  const std::string& tiff_name() const { return tiff_name_; }
  PagePlace Place(size_t index) const;

  // Nothing unless the page can be read before its turn, which a pipe or a missing file cannot.
  std::optional<FileStamp> Stamp(const PagePlace& place) const;
  // From its header. 0 if that is not an image's.
  uint64_t Pixels(const PagePlace& place) const;

  // Returns null if it can't. For a TIFF it moves `place` to the next page, or to 0.
  Pix* Read(PagePlace* place) const;

 private:
  const std::vector<std::string>* lines_ = nullptr;
  const unsigned char* tiff_data_ = nullptr;
  size_t tiff_size_ = 0;
  std::string tiff_name_;
  TiffChain chain_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_SOURCE_H_
