// SPDX-License-Identifier: Apache-2.0
//
// What the two halves of the fault layer share.

#ifndef TESSOCL_TESTS_FAULTS_LAYER_STATE_H_
#define TESSOCL_TESTS_FAULTS_LAYER_STATE_H_

#include <cstdint>
#include <string>

#include "faults/icd.h"

namespace tessocl {

// The plan's value for `key`; empty or `otherwise` if it has none.
std::string Planned(const std::string& key);
int64_t PlannedNumber(const std::string& key, int64_t otherwise);

// Whether the call that this thread is making is to be garbled.
inline thread_local bool garble_this_call = false;
// Whether fail=wrong has struck.
bool KernelsAreWrong();

void Note(const std::string& line);

// The driver, with the false properties and results that the plan gives it.
cl_icd_dispatch Disguise(const cl_icd_dispatch& driver);

// Makes `event` that of a command that failed.
cl_int EnqueueFailure(cl_command_queue queue, cl_event* event);

}  // namespace tessocl

#endif  // TESSOCL_TESTS_FAULTS_LAYER_STATE_H_
