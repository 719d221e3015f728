// SPDX-License-Identifier: Apache-2.0
//
// The environment variables with which `bench` runs the stock Tesseract, so that it does not load a
// patched library by accident.

#ifndef TESSOCL_TOOL_STOCK_VARIABLES_H_
#define TESSOCL_TOOL_STOCK_VARIABLES_H_

#include "tool/base/tesseract.h"

namespace tessocl {

// One thread, and the search path for libraries without the directories that hold a patched
// libtesseract, which users put there for their own programs. The others stay: stock may need them.
Variables StockVariables();

}  // namespace tessocl

#endif  // TESSOCL_TOOL_STOCK_VARIABLES_H_
