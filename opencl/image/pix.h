// SPDX-License-Identifier: Apache-2.0
//
// A smart pointer that owns one of Leptonica's images.

#ifndef TESSOCL_IMAGE_PIX_H_
#define TESSOCL_IMAGE_PIX_H_

#include <allheaders.h>

#include <memory>
#include <new>

#include "runtime/bytes.h"

namespace tessocl {

struct PixDeleter {
  void operator()(Pix* pix) const { pixDestroy(&pix); }
};

using PixPtr = std::unique_ptr<Pix, PixDeleter>;

// With valid arguments, Leptonica returns null only when memory is short.
inline PixPtr Own(Pix* pix) {
  if (pix == nullptr) {
    throw std::bad_alloc();
  }
  return PixPtr(pix);
}

inline Bytes BytesOf(const PixPtr& pix) {
  return {pixGetData(pix.get()), size_t{4} * pixGetWpl(pix.get()) * pixGetHeight(pix.get())};
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_PIX_H_
