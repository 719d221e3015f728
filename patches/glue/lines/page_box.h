// SPDX-License-Identifier: Apache-2.0
//
// Learns from Tesseract::GetRectImage where it would cut a line out of the page. While
// PageBox::Wanted() is set, the patched function fills that in and cuts nothing, so that the module
// can do the cutting.

#ifndef TESSOCL_GLUE_LINES_PAGE_BOX_H_
#define TESSOCL_GLUE_LINES_PAGE_BOX_H_

#include <cstdint>

struct Pix;

namespace tessocl::glue {

// Box in opencl/lines/cut.h.
struct LineBox {
  int32_t left;
  int32_t top;
  int32_t width;
  int32_t height;
  int32_t turns;
  int32_t inverted;
};

struct PageBox {
  // Null unless this thread is asking.
  static PageBox*& Wanted() {
    thread_local PageBox* wanted = nullptr;
    return wanted;
  }

  Pix* page = nullptr;
  LineBox box{};
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_PAGE_BOX_H_
