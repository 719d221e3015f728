// SPDX-License-Identifier: Apache-2.0
//
// An OpenCL loader layer that makes any driver misbehave according to a plan, and keeps a log.
//
// Load it with OPENCL_LAYERS. The plan is $TEST_FAULT, a list of KEY=VALUE words:
//
//   call=NAME use=N   The fault strikes at the Nth use (default 1) of that call (default: of any).
//   fail=once         The call returns an error.
//   fail=always       So do all later uses of it.
//   fail=lost         So do all later calls of any name.
//   fail=event        The command is accepted, does nothing, and any event of it ends in an error.
//   fail=hang         The call never returns.
//   fail=signal signal=N   The process dies of that signal.
//   fail=exit         The driver calls exit(0).
//   fail=stop         The whole process stops.
//   fail=garble       That one read or write has a wrong bit.
//   fail=wrong        From then on no kernel but the checksum's does anything, and all seem to end.
//   idle=KERNEL       That kernel does nothing. With hide=1, it is counted as having ended.
//   group=N local=N buffer=N   Limits, reported and enforced. The memory is four such buffers.
//   pace=N            The timer says that a work-item takes N ns; with 0, it stands still.
//   slow=N            A work-item really takes N ns more.
//   late=1            Events still say "running" after clFinish, and have no times.
//   double=0  gpu=1  driver=TEXT   The device lacks double, is a GPU, or has that driver version.
//   exact=division  exact=subnormal   Of the two, it has only that.
//   embedded=EXTENSION   It has the embedded profile, and that extension.
//   nvidia=N          It claims NVIDIA's compute capability N, with 61 for 6.1.
//   cut=1             $OCL_ICD_FILENAMES loses all but its first name, as with Khronos's loader.
//
// The log goes to the end of $TEST_FAULT_LOG. Its lines are "process ID", "covers CALL",
// "call CALL OBJECTS",
// "injected CALL", "launch KERNEL MILLISECONDS", "timed KERNEL", "slept KERNEL MILLISECONDS", and
// "misuse WHAT" for a fault of the caller's.

#ifndef TESSOCL_TESTS_FAULTS_FAULT_LAYER_H_
#define TESSOCL_TESTS_FAULTS_FAULT_LAYER_H_

#include <cstddef>
#include <string>
#include <vector>

namespace tessocl {

// For a test that tries many plans in one process.
struct FaultControl {
  // Takes another plan, and empties the log.
  void (*arm)(const std::string& plan);
  std::vector<std::string> (*log)();
  // The objects and mappings that the caller holds.
  size_t (*objects)();
};

constexpr const char* kFaultControlSymbol = "fault_control";

}  // namespace tessocl

#endif  // TESSOCL_TESTS_FAULTS_FAULT_LAYER_H_
