// SPDX-License-Identifier: Apache-2.0
//
// Lists a TIFF's pages and checks them for damage, with libtiff. That is needed because Leptonica
// and Tesseract take a broken chain of directories for the document's end, and many a damaged page
// for a whole one. It also writes raw pixels as a TIFF.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_TIFF_H_
#define TESSOCL_TOOL_BATCH_IMAGE_TIFF_H_

#include <string>
#include <string_view>
#include <vector>

#include "tool/base/run.h"
#include "tool/batch/image/header.h"

namespace tessocl::batch {

// Without previews and masks. Throws BadFile.
std::vector<PageHeader> ReadTiffHeaders(const std::string& path);

// Whether the file has other images than those pages.
bool HasMoreImages(const std::string& path, const std::vector<PageHeader>& pages);

// One thread at a time may use it.
class TiffChecker {
 public:
  explicit TiffChecker(const std::string& path);
  ~TiffChecker();
  TiffChecker(const TiffChecker&) = delete;
  TiffChecker& operator=(const TiffChecker&) = delete;

  // Decodes the image at that offset, or else the first. Throws BadFile, naming `page`, if a part
  // is missing. Returns whether any pixel may be transparent.
  bool Check(uint64_t offset, size_t page);

 private:
  void* tiff_;
};

// Rows of samples, or of a fax's code, that need only a header to be a TIFF.
struct RawImage {
  enum class Kind { kWhiteIsZero, kBlackIsZero, kRgb };

  uint32_t width = 0;
  uint32_t height = 0;
  Kind kind = Kind::kBlackIsZero;
  int bits = 8;
  bool group_4 = false;
  std::string data = {};

  size_t samples() const { return kind == Kind::kRgb ? 3 : 1; }
  size_t row_bytes() const { return (size_t{width} * samples() * bits + 7) / 8; }
};

std::shared_ptr<const TemporaryFile> WriteTiff(const RawImage& image, int resolution,
                                               const Folder& folder);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_TIFF_H_
