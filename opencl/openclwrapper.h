// SPDX-License-Identifier: Apache-2.0
//
// The module's one exported symbol. The patched Tesseract looks it up after loading the module, and
// calls it to get the table of functions in tessocl/interface.h.

#ifndef TESSOCL_OPENCLWRAPPER_H_
#define TESSOCL_OPENCLWRAPPER_H_

#include "tessocl/interface.h"

#ifdef _WIN32
#define TESSOCL_EXPORT __declspec(dllexport)
#else
#define TESSOCL_EXPORT __attribute__((visibility("default")))
#endif

// NOLINTNEXTLINE(readability-identifier-naming): the name is TESSOCL_ENTRY_POINT.
extern "C" TESSOCL_EXPORT const TessOclTable* tessocl_table(uint32_t version);

#endif  // TESSOCL_OPENCLWRAPPER_H_
