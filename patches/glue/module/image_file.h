// SPDX-License-Identifier: Apache-2.0
//
// Reads images through the module's decoders, and through Leptonica where those decline.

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

// libpng and libjpeg print their messages themselves, so a file that draws one is for Leptonica in
// its page's turn.
enum class EarlyRead {
  kDone,     // As ReadImage, with no message but Leptonica's own.
  kGuessed,  // The image is most likely the one that Leptonica will give.
  kLeft
};
EarlyRead ReadImageEarly(const char* filename, Pix** image);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_IMAGE_FILE_H_
