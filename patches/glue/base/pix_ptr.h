// SPDX-License-Identifier: Apache-2.0
//
// A smart pointer that owns one of Leptonica's images.

#ifndef TESSOCL_GLUE_BASE_PIX_PTR_H_
#define TESSOCL_GLUE_BASE_PIX_PTR_H_

#include <allheaders.h>

#include <memory>

namespace tessocl::glue {

struct PixDeleter {
  void operator()(Pix* pix) const { pixDestroy(&pix); }
};
using PixPtr = std::unique_ptr<Pix, PixDeleter>;

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_PIX_PTR_H_
