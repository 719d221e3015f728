// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl bench`, which times the patched Tesseract against a stock one and
// compares their outputs.

#ifndef TESSOCL_TOOL_BENCH_H_
#define TESSOCL_TOOL_BENCH_H_

#include <string>
#include <vector>

#include "common/settings.h"
#include "tool/base/tesseract_options.h"

namespace tessocl {

struct BenchOptions {
  std::vector<std::string> pages;
  std::vector<std::string> modes;  // Empty for the usual ones.
  std::string tool;                // This program.
  std::string tesseract;
  std::string stock = "/usr/bin/tesseract";
  std::string device = GetSettings().device;
  TesseractOptions passed;
  std::string label;
  std::string model;
  std::string shortcuts = "all";
  int iterations = 300;
  int cores = 1;
  int repeat = 1;
  int parallel_repeat = 0;  // 0: as often as keeps the last page from setting the time.
  int runs = 1;
  int stock_runs = 1;
  bool json = false;
};

std::vector<std::string> BenchModeNames(bool with_training);

int RunBench(const BenchOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_H_
