// SPDX-License-Identifier: Apache-2.0
//
// The glue's code that needs no Tesseract. Compiling it from here keeps objects out of patches/.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "base/core_turns.cpp"
#include "base/exit_permit.cpp"
#include "base/parallel_for.cpp"
#include "base/reservation.cpp"
#include "base/system.cpp"
#include "pages/file_stamp.cpp"
#include "pages/image_size.cpp"
// NOLINTEND(bugprone-suspicious-include)
