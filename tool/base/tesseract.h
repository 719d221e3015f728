// SPDX-License-Identifier: Apache-2.0
//
// Finds the `tesseract` program and runs it on a set of pages, as `bench` and `profile` do. It
// collects the job's time, memory and reports, and hashes of its outputs.

#ifndef TESSOCL_TOOL_TESSERACT_H_
#define TESSOCL_TOOL_TESSERACT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tool/base/output_digest.h"
#include "tool/base/programs.h"

namespace tessocl {

using Variables = std::map<std::string, std::string>;

// The `tesseract` beside the tool, else the one in PATH. `tool` is the tool's argv[0].
std::string DefaultTesseract(const std::string& tool);

// Another of that Tesseract's programs. Throws if it is missing.
std::string Beside(const std::string& tesseract, const char* name);

struct TesseractJob {
  std::string program;
  std::vector<std::string> options;
  // Of the variables that choose devices and threads, the programs get only these.
  Variables variables;
  std::vector<std::string> pages;
  // How many processes of one file each run at once. 0: one process on a list of the pages.
  int processes = 0;
};

// The sums over the reports of a job's processes.
struct ReportTotals {
  int reports = 0;
  std::string device;  // Empty if no process used one.
  int64_t device_lines = 0;
  int64_t host_lines = 0;
  double device_ms = 0;
  double host_ms = 0;
  // By stage: the time of Tesseract's own code, and the size of that work.
  std::map<std::string, std::pair<double, double>> host_times;
  int64_t device_images = 0;
  int64_t host_images = 0;
  int64_t failures = 0;
  bool fused = false;
};

struct JobResult {
  double seconds = 0;
  os::Usage usage;  // The processes' total time, and the largest one's memory.
  ReportTotals totals;
  OutputDigest outputs;
  std::string messages;  // The first process's standard error.
};

// Returns the file's name.
std::string WriteList(const std::vector<std::string>& pages, const std::filesystem::path& file);

// Has the command write a report, and leaves it only those of the variables that choose devices and
// threads which it sets itself.
void Isolate(os::Command& command, const std::filesystem::path& report);

// Throws if a process fails.
JobResult RunJob(const TesseractJob& job);

// The seconds that one process takes on the job's first file; none if it had to be ended at
// `limit`.
std::optional<double> TimeFirstPage(const TesseractJob& job, double limit);

// Returns the standard output of a command.
std::string Capture(std::vector<std::string> arguments, Variables variables = {});

}  // namespace tessocl

#endif  // TESSOCL_TOOL_TESSERACT_H_
