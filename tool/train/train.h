// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl train`, which makes a model from a folder of line images and their texts.

#ifndef TESSOCL_TOOL_TRAIN_TRAIN_H_
#define TESSOCL_TOOL_TRAIN_TRAIN_H_

#include <string>

#include "common/training_pauses.h"

namespace tessocl::train {

// Tesseract counts them in 32 bits.
constexpr int kMostIterations = 1000000000;

struct Options {
  std::string truth;
  std::string output;
  std::string base;
  std::string net_spec;
  int iterations = 0;  // 0: until the error stops falling.
  int lines_per_step = 1;
  bool integer = false;
  std::string keep;
  bool force = false;
  bool overwrite = false;
  bool json = false;
  std::string tesseract;
};

int RunTrain(const Options& options);

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_TRAIN_H_
