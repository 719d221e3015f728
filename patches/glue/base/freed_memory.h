// SPDX-License-Identifier: Apache-2.0
//
// Tunes how malloc gets memory from the system and when it gives it back. That affects the whole
// process, so it is done only in the `tesseract` command, never in another program that uses the
// library.

#ifndef TESSOCL_GLUE_BASE_FREED_MEMORY_H_
#define TESSOCL_GLUE_BASE_FREED_MEMORY_H_

namespace tessocl::glue {

// Makes malloc keep what one step or page frees for the next, or with several pages at once a usual
// page's worth for each. Else that memory is faulted in again. Images, and the start of the heap,
// get huge pages.
void KeepFreedMemory(int pages_at_once);

// For threads that take turns on one core: each then finds what the others have freed.
void ShareOneHeap();

void ReturnFreedMemory();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_FREED_MEMORY_H_
