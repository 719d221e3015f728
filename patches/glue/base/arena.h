// SPDX-License-Identifier: Apache-2.0
//
// Puts all the outlines and blobs of a page in one block of memory, in place of an allocation for
// each. Tesseract still deletes them one by one, but that only lowers a count. The block is freed
// with the last of them.

#ifndef TESSOCL_GLUE_BASE_ARENA_H_
#define TESSOCL_GLUE_BASE_ARENA_H_

#include <cstddef>

#include "base/arena_objects.h"

namespace tessocl::glue {

// While an Arena lives, AllocateObject on this thread takes memory from it, as long as that lasts.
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
