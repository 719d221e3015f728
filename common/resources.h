// SPDX-License-Identifier: Apache-2.0
//
// What the system lets this process have: cores, memory, descriptors and threads.

#ifndef TESSOCL_COMMON_RESOURCES_H_
#define TESSOCL_COMMON_RESOURCES_H_

#include <cstdint>

namespace tessocl {

// The cores that the affinity mask and the control groups allow; at least 1.
int UsableCores();

// The bytes that the process can still take without harm.
uint64_t MemoryLeft();

// How many more descriptors it can open, counted no further than `enough`.
int SpareDescriptors(int enough);

// Whether so many more threads can run at once. It finds out by starting them.
bool CanStartThreads(int count);

// Whether standard input, output or error is closed. The next file to be opened would then take its
// descriptor, and get what is meant for that stream.
bool StandardStreamIsClosed();
// Gives each closed stream a descriptor on which it fails as it did before.
void PlugStandardStreams();

}  // namespace tessocl

#endif  // TESSOCL_COMMON_RESOURCES_H_
