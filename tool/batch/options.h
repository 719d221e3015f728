// SPDX-License-Identifier: Apache-2.0
//
// What the user asked `tesseract-opencl batch` for.

#ifndef TESSOCL_TOOL_BATCH_OPTIONS_H_
#define TESSOCL_TOOL_BATCH_OPTIONS_H_

#include <string>
#include <vector>

#include "tool/base/tesseract_options.h"

namespace tessocl::batch {

struct Options {
  std::vector<std::string> inputs;
  std::vector<std::string> lists;  // "-" is standard input.
  bool null = false;
  std::string output;
  TesseractOptions passed;
  int jobs = 0;  // 0: as many as the host has room for.
  std::vector<std::string> devices;
  double timeout_seconds = 0;
  unsigned shard = 1;
  unsigned shards = 1;
  bool reread = false;
  bool force = false;
  bool overwrite = false;
  bool no_rotate = false;
  bool ocr_all = false;
  bool book = false;
  std::string report;
  bool json = false;
  std::string tesseract;
  std::string tool;  // This program's argv[0].
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_OPTIONS_H_
