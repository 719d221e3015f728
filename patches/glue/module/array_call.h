// SPDX-License-Identifier: Apache-2.0
//
// Calls one of the module's stages whose inputs and results are plain arrays, such as those of
// layout analysis. The module runs it on a device or in its own code for the CPU, or else leaves it
// to Tesseract.

#ifndef TESSOCL_GLUE_MODULE_ARRAY_CALL_H_
#define TESSOCL_GLUE_MODULE_ARRAY_CALL_H_

#include <initializer_list>
#include <new>
#include <vector>

#include "module/loader.h"
#include "module/page_images.h"

namespace tessocl::glue {

// `values` is a vector or an array, of numbers or of records of them.
template <typename Values>
TessOclInput ArrayIn(const char* name, int32_t type, const Values& values) {
  return {name, type, values.data(), values.size() * sizeof values[0], 0};
}

template <typename T>
TessOclResult ArrayOut(const char* name, int32_t type, std::vector<T>& values) {
  const auto room = [](void* context, uint64_t bytes) -> void* {
    auto& own = *static_cast<std::vector<T>*>(context);
    try {
      own.resize((bytes + sizeof(T) - 1) / sizeof(T));
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
    return own.data();
  };
  return {name, type, room, &values, 0};
}

// Returns where it ran, or 0 if Tesseract must do the work.
inline int RunArrays(const char* stage, std::initializer_list<TessOclInput> inputs,
                     std::initializer_list<TessOclResult> results,
                     int places = TESSOCL_ON_DEVICE | TESSOCL_NATIVE) {
  const TessOclTable* const table = Table();
  const TessOclCall call = {stage,
                            PageImages::OfThisThread().handle(),
                            nullptr,
                            inputs.begin(),
                            static_cast<uint32_t>(inputs.size()),
                            results.begin(),
                            static_cast<uint32_t>(results.size()),
                            places,
                            ThreadHasDeadline()};
  return table != nullptr ? table->run(&call) & places : 0;
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_ARRAY_CALL_H_
