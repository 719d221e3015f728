// SPDX-License-Identifier: Apache-2.0
//
// What the code that we add to Tesseract needs to know of its process: how to load a library, where
// the module's folder is, and whether this is the `tesseract` command.

#ifndef TESSOCL_GLUE_BASE_SYSTEM_H_
#define TESSOCL_GLUE_BASE_SYSTEM_H_

#include <cstdint>
#include <string>

namespace tessocl::glue {

// Loads a library for good and finds a symbol in it. Returns null and sets `error` if it can't.
void* LoadSymbol(const std::string& library, const char* symbol, std::string* error);

// The path of `name` in the folder tesseract-opencl beside the shared libtesseract, wherever that
// has been moved. Empty if there is no such file.
std::string BesideLibrary(const char* name);

long ProcessId();

// The processor time that this thread has had.
uint64_t ThreadNanoseconds();

// Whether this process is the `tesseract` command rather than another user of the library.
bool InCommand();
void NoteCommand();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_SYSTEM_H_
