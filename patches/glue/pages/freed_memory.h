// SPDX-License-Identifier: Apache-2.0
//
// How malloc treats a finished page's memory. Only the `tesseract` command may change that.

#ifndef TESSOCL_GLUE_PAGES_FREED_MEMORY_H_
#define TESSOCL_GLUE_PAGES_FREED_MEMORY_H_

namespace tessocl::glue {

// Makes malloc keep what one page frees for the next, or with several threads a usual page's worth.
// Else each page faults its memory in again.
void KeepFreedMemory(int threads);

void ReturnFreedMemory();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_FREED_MEMORY_H_
