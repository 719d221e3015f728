// SPDX-License-Identifier: Apache-2.0
//
// The process: its variables, its libraries and its identity.

#ifndef TESSOCL_GLUE_SYSTEM_H_
#define TESSOCL_GLUE_SYSTEM_H_

#include <string>

namespace tessocl::glue {

// Empty if the variable is unset, or if the process runs with borrowed privileges.
std::string Getenv(const char* name);

// The same in lower case, without the spaces and quotes around it.
std::string GetenvWord(const char* name);

// Loads a library for good and finds a symbol in it. Returns null and sets `error` if it can't.
void* LoadSymbol(const std::string& library, const char* symbol, std::string* error);

long ProcessId();

// Whether this process is the `tesseract` command rather than another user of the library.
bool InCommand();
void NoteCommand();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_SYSTEM_H_
