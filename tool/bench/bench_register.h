// SPDX-License-Identifier: Apache-2.0
//
// The parts of `bench` that use the patched Tesseract's own counters; see "The register" in
// docs/patches.md. They compare each shortcut, a patch that stands in for Tesseract's code, with
// that code, and divide a job's processor time among its phases.

#ifndef TESSOCL_TOOL_BENCH_REGISTER_H_
#define TESSOCL_TOOL_BENCH_REGISTER_H_

#include <string>

#include "runtime/json.h"
#include "tool/base/tesseract.h"
#include "tool/bench/bench.h"

namespace tessocl {

constexpr const char* kWatchVariable = "TESSERACT_OPENCL_WATCH";

// Runs the job with and without each shortcut that it reaches, and returns a row for each.
JsonValue CompareShortcuts(const BenchOptions& options);

// A row for each phase of a job that watched them, and for the server. The job's `seconds` are its
// own processor time and the server's.
JsonValue PhaseRows(const JobResult& job, size_t pages);

// The processor time of a running server, without that of the threads that its driver started.
double SecondsOutsideDriver(int server);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_REGISTER_H_
