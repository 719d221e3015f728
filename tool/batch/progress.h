// SPDX-License-Identifier: Apache-2.0
//
// All that a job prints while it runs: a bar or occasional lines, failures, JSON and the summary.

#ifndef TESSOCL_TOOL_BATCH_PROGRESS_H_
#define TESSOCL_TOOL_BATCH_PROGRESS_H_

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "tool/base/status_line.h"
#include "tool/batch/outcome.h"

namespace tessocl::batch {

// Any thread may call any function.
class Progress {
 public:
  // Of the files to be read.
  Progress(uint64_t files, uint64_t bytes, bool json);

  // A page is done that stands for that share of a file of that size.
  void CountPage(double share, uint64_t bytes);
  // `share` is what its pages have not yet counted.
  void CountFile(const Outcome& outcome, double share, uint64_t bytes);
  void Print(std::string_view line);

  // Call it several times a second.
  void Show();
  void Summarize(uint64_t passed_over);

  bool some_failed() const { return failed_ > 0; }

 private:
  std::string Status() const;

  const uint64_t files_;
  const double work_;
  const bool json_;

  std::mutex mutex_;
  double work_done_ = 0;
  uint64_t pages_ = 0;
  uint64_t pages_kept_ = 0;
  uint64_t done_ = 0;  // Of the files to be read.
  uint64_t read_ = 0;
  uint64_t failed_ = 0;
  uint64_t unchanged_ = 0;
  StatusLine line_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PROGRESS_H_
