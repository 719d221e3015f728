// SPDX-License-Identifier: Apache-2.0
//
// The functions through which the patched Tesseract allocates its outlines and blobs. The memory
// comes from this thread's Arena if it has one (see arena.h), and else from the heap. Nearly all of
// Tesseract includes this file.

#ifndef TESSOCL_GLUE_BASE_ARENA_OBJECTS_H_
#define TESSOCL_GLUE_BASE_ARENA_OBJECTS_H_

#include <tesseract/export.h>

#include <cstddef>

namespace tessocl::glue {

// It is aligned as a pointer or a 64-bit number is. Any thread may free it.
TESS_API void* AllocateObject(size_t bytes);
TESS_API void FreeObject(void* object) noexcept;

template <typename T>
struct ObjectAllocator {
  using value_type = T;

  ObjectAllocator() = default;
  template <typename Other>
  explicit ObjectAllocator(const ObjectAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(AllocateObject(count * sizeof(T))); }
  void deallocate(T* first, size_t /*count*/) { FreeObject(first); }
  bool operator==(const ObjectAllocator& /*other*/) const { return true; }
  bool operator!=(const ObjectAllocator& /*other*/) const { return false; }
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_ARENA_OBJECTS_H_
