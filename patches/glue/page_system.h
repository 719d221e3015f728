// SPDX-License-Identifier: Apache-2.0
//
// Settings of the whole process, which only the `tesseract` command may change.

#ifndef TESSOCL_GLUE_PAGE_SYSTEM_H_
#define TESSOCL_GLUE_PAGE_SYSTEM_H_

namespace tessocl::glue {

// Installs `handler` for those signals of a crash that have no handler yet.
void HandleFatalSignals(void (*handler)(int number));

// Makes malloc keep what one page frees for the next, or with several threads a usual page's worth.
// Else each page faults its memory in again.
void KeepFreedMemory(int threads);

void ReturnFreedMemory();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_SYSTEM_H_
