// SPDX-License-Identifier: Apache-2.0
//
// A small job for the module's table: every image stage and then a batch of lines, or training,
// or one array stage.

#ifndef TESSOCL_TESTS_FAULTS_JOB_H_
#define TESSOCL_TESTS_FAULTS_JOB_H_

#include <cstdint>
#include <string>
#include <vector>

#include "image/stage_names.h"
#include "network/samples.h"
#include "stages/array_stage.h"

namespace tessocl {

class Job {
 public:
  struct Outcome {
    int on_device = 0;  // Images and lines.
    int on_host = 0;
    std::string wrong;  // What came from the device and differs from the host's result.
  };

  Job(int width, int height, const std::vector<int>& line_widths);

  // It trains on the lines.
  explicit Job(const std::vector<int>& line_widths);

  explicit Job(const ArrayStage& stage) : stage_(&stage) {}

  // Only the network on a box of a page.
  Job() = default;

  Outcome Run(const TessOclTable& table) const;

 private:
  struct Image {
    ImageJob job;
    std::vector<uint32_t> source;
    ImageResults expected;
  };

  void RunLines(const TessOclTable& table, Outcome& outcome) const;
  static void RunBoxes(const TessOclTable& table, Outcome& outcome);
  void Train(const TessOclTable& table, Outcome& outcome) const;

  const ArrayStage* stage_ = nullptr;
  std::vector<Image> images_;
  std::vector<int> line_widths_;
  std::vector<std::vector<uint32_t>> expected_lines_;
  std::vector<uint32_t> expected_state_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_FAULTS_JOB_H_
