// SPDX-License-Identifier: Apache-2.0
//
// Reads image files with the module's faster decoders, and with Leptonica if those decline a file.
// The patches call these functions in place of Leptonica's.

#ifndef TESSOCL_GLUE_MODULE_IMAGE_FILE_H_
#define TESSOCL_GLUE_MODULE_IMAGE_FILE_H_

#include <tesseract/export.h>

#include <cstddef>
#include <memory>

struct Pix;

namespace tessocl::glue {

// These stand in for pixRead, pixReadMem, and their forms for a TIFF's pages.
Pix* ReadImage(const char* filename);
Pix* ReadImageInMemory(const unsigned char* data, size_t size);
Pix* ReadTiffPage(const char* filename, size_t* offset);
Pix* ReadTiffPageInMemory(const unsigned char* data, size_t size, size_t* offset);

// While it lives, a spare thread may decode that file for those functions. It may be null.
class TESS_API FirstImage {
 public:
  class Work;

  explicit FirstImage(const char* filename);
  ~FirstImage();
  FirstImage(const FirstImage&) = delete;
  FirstImage& operator=(const FirstImage&) = delete;

 private:
  std::unique_ptr<Work> work_;
};

// The outcome of reading a file ahead of time. libpng and libjpeg print their messages themselves,
// so a file that causes one is left for Leptonica to read when the job reaches that page.
enum class EarlyRead {
  kDone,     // As ReadImage, with no message but Leptonica's own.
  kGuessed,  // The image is most likely the one that Leptonica will give.
  kLeft
};
EarlyRead ReadImageEarly(const char* filename, Pix** image);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_IMAGE_FILE_H_
