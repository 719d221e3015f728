// SPDX-License-Identifier: Apache-2.0
//
// Runs Tesseract programs on pages, and measures them from outside.

#ifndef TESSOCL_TOOL_TESSERACT_H_
#define TESSOCL_TOOL_TESSERACT_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tool/programs.h"

namespace tessocl {

using Variables = std::map<std::string, std::string>;

// The `tesseract` beside the tool, else the one in PATH. `tool` is the tool's argv[0].
std::string DefaultTesseract(const std::string& tool);

struct TesseractJob {
  std::string program;
  std::vector<std::string> options;
  // Of the variables that choose devices and threads, the programs get only these.
  Variables variables;
  std::vector<std::string> pages;
  // How many processes of one page each run at once. 0: one process on a list of the pages.
  int processes = 0;
  bool pdf = false;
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
  // Hashes of the outputs: as they are, and without what differs between a document and its
  // single pages.
  std::string exact_outputs;
  std::string unnumbered_outputs;
};

// Makes text and hOCR, and a PDF if the job says so. Throws if a process fails.
JobResult RunJob(const TesseractJob& job);

// Returns the standard output of a command.
std::string Capture(std::vector<std::string> arguments);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_TESSERACT_H_
