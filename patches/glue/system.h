// SPDX-License-Identifier: Apache-2.0
//
// Everything that the glue needs from the operating system beyond standard C++.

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

// The cores that the affinity mask and the control group's quota allow; at least 1.
int UsableCores();

// The smallest CPU quota, in cores rounded up, of the control groups that `membership` lists as
// /proc/self/cgroup does and of their parents under `root`. 0 if there is none.
int QuotaCores(const std::string& membership, const std::string& root);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_SYSTEM_H_
