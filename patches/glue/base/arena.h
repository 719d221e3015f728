// SPDX-License-Identifier: Apache-2.0
//
// One block of memory for the outlines and blobs of a page. Tesseract deletes them one by one, as
// ever, which only counts them down. The block goes with the last.

#ifndef TESSOCL_GLUE_BASE_ARENA_H_
#define TESSOCL_GLUE_BASE_ARENA_H_

#include <cstddef>

#include "base/arena_objects.h"

namespace tessocl::glue {

// While it lives, this thread's objects are made in it, as far as they fit.
class Arena {
 public:
  // For that many objects, with that size in all.
  Arena(size_t objects, size_t bytes);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

 private:
  friend void* AllocateObject(size_t bytes);
  friend void FreeObject(void* object) noexcept;
  struct Block;
  struct Prefix;

  Block* block_;
  char* next_;
  size_t left_;
  size_t made_ = 0;
  Arena* outer_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_ARENA_H_
