// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl chart`, which draws the results of `bench --json` as SVG.

#ifndef TESSOCL_TOOL_CHART_H_
#define TESSOCL_TOOL_CHART_H_

#include <string>
#include <vector>

namespace tessocl {

struct ChartOptions {
  std::vector<std::string> files;  // From `bench --json`.
  std::vector<std::string> modes;  // Empty for all.
};

int RunChart(const ChartOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_CHART_H_
