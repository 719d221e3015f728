// SPDX-License-Identifier: Apache-2.0
//
// Keeps track of which images of this thread's page are already on the device, so that the next
// stage need not send them again. The module knows each such image by a number.
//
// Tesseract or a program may draw on an image between two stages. So the device's copy is trusted
// only if the image still equals a private copy, or if no code that could change it has run.

#ifndef TESSOCL_GLUE_MODULE_PAGE_IMAGES_H_
#define TESSOCL_GLUE_MODULE_PAGE_IMAGES_H_

#include <cstdint>
#include <vector>

#include "base/pix_ptr.h"
#include "tessocl/interface.h"

namespace tessocl::glue {

struct Region {
  int left;
  int top;
  int width;
  int height;
};

class PageImages {
 public:
  static PageImages& OfThisThread();
  ~PageImages() { Close(); }

  TessOclPage* handle() const { return handle_; }
  // 0 if the module keeps nothing.
  uint32_t NewNumber();
  // 0 if the device was not given these pixels.
  uint32_t NumberOf(Pix* image);
  // Nobody else may change `copy`. It replaces the one before.
  void NoteCopy(PixPtr copy, uint32_t number);
  // It holds until thresholding ends, and not at all outside it.
  void NoteSteady(Pix* image, uint32_t number);
  void Close();

  // While Tesseract's own code takes a page from thresholding to words, nothing draws on the image
  // that it was given. So that stays on the device, for the lines.
  void BeginRecognition() { ++recognitions_; }
  void EndRecognition();
  bool recognizing() const { return recognitions_ > 0; }
  // It gets a number if it has none. 0 outside a recognition.
  uint32_t NumberOfOriginal(Pix* image);

  // While Tesseract's own code thresholds the page.
  void BeginThresholding(bool by_products_are_read);
  void EndThresholding();
  bool thresholding() const { return thresholding_; }
  // Whether anything reads the grey image or the thresholds afterwards.
  bool by_products_are_read() const { return by_products_are_read_; }

  // `grey` was made from that part of `colour` on the device, and its pixels are still undefined.
  void NoteAbsent(Pix* grey, Pix* colour, Region region);
  bool IsAbsent(Pix* grey) const { return grey != nullptr && grey == absent_; }
  // If the pixels of `grey` are still undefined, computes them on the CPU.
  void FillIn(Pix* grey);

 private:
  struct Known {
    PixPtr image;
    uint32_t number = 0;
  };

  TessOclPage* handle_ = nullptr;
  uint32_t last_number_ = 0;
  Known copy_;
  Known original_;
  int recognitions_ = 0;
  std::vector<Known> steady_;
  bool thresholding_ = false;
  bool by_products_are_read_ = true;
  Pix* absent_ = nullptr;
  Pix* absents_source_ = nullptr;
  Region absents_region_{};
};

// For hooks/page.patch.
struct ThresholdingScope {
  explicit ThresholdingScope(bool by_products_are_read) {
    PageImages::OfThisThread().BeginThresholding(by_products_are_read);
  }
  ~ThresholdingScope() { PageImages::OfThisThread().EndThresholding(); }
};

struct LayoutScope {
  ~LayoutScope() {
    if (PageImages& page = PageImages::OfThisThread(); !page.recognizing()) {
      page.Close();
    }
  }
};

// For hooks/line-boxes.patch.
struct RecognitionScope {
  RecognitionScope() { PageImages::OfThisThread().BeginRecognition(); }
  ~RecognitionScope() { PageImages::OfThisThread().EndRecognition(); }
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_PAGE_IMAGES_H_
