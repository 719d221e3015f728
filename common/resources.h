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

// Finds out by starting them.
bool CanStartThreads(int count);

// A file that is opened meanwhile gets what is meant for that stream.
bool StandardStreamIsClosed();
// Gives each closed stream a descriptor on which it fails as it did before.
void PlugStandardStreams();

}  // namespace tessocl

#endif  // TESSOCL_COMMON_RESOURCES_H_
