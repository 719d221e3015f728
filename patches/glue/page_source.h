// SPDX-License-Identifier: Apache-2.0
//
// Where a document's pages are, so that any thread can decode any of them.

#ifndef TESSOCL_GLUE_PAGE_SOURCE_H_
#define TESSOCL_GLUE_PAGE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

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

// A TIFF's directories.
struct TiffChain {
  std::vector<size_t> offsets;
  uint64_t first_link = 0;  // Where the first names the second.
  size_t link_size = 0;
  bool ends = false;  // Otherwise it runs in a circle.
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

  // Not so for a pipe, or for a file that does not exist yet.
  bool CanReadEarly(const PagePlace& place) const;

  // Returns null if it can't. For a TIFF it moves `place` to the next page, or to 0.
  Pix* Read(PagePlace* place) const;

 private:
  const std::vector<std::string>* lines_ = nullptr;
  const unsigned char* tiff_data_ = nullptr;
  size_t tiff_size_ = 0;
  std::string tiff_name_;
  TiffChain chain_;
};

bool IsRegularFile(const std::string& path);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_SOURCE_H_
