// SPDX-License-Identifier: Apache-2.0
//
// The glue's code that needs no Tesseract. Compiling it from here keeps objects out of patches/.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "control_groups.cpp"
#include "loader.cpp"
#include "page_crash.cpp"
#include "page_header.cpp"
#include "page_system.cpp"
#include "parallel_for.cpp"
#include "reservation.cpp"
#include "resources.cpp"
#include "system.cpp"
// NOLINTEND(bugprone-suspicious-include)
