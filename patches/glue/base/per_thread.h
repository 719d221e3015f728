// SPDX-License-Identifier: Apache-2.0
//
// Use this in place of a `thread_local` whose destructor reads its members. MinGW's GCC frees a
// thread's storage before it runs those destructors.

#ifndef TESSOCL_GLUE_BASE_PER_THREAD_H_
#define TESSOCL_GLUE_BASE_PER_THREAD_H_

#ifdef __MINGW32__
#include <cxxabi.h>
#endif

namespace tessocl::glue {

// This thread's one object of that type.
template <typename T>
T& PerThread() {
#ifdef __MINGW32__
  thread_local T* object = nullptr;
  if (object == nullptr) {
    object = new T();
    abi::__cxa_thread_atexit([](void* made) { delete static_cast<T*>(made); }, object, nullptr);
  }
  return *object;
#else
  thread_local T object;
  return object;
#endif
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_PER_THREAD_H_
