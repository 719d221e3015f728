// SPDX-License-Identifier: Apache-2.0
//
// Runs Poppler's programs on one PDF. Its library is under the GPL, so it is not linked.

#ifndef TESSOCL_TOOL_BATCH_POPPLER_H_
#define TESSOCL_TOOL_BATCH_POPPLER_H_

#include <mutex>
#include <string>
#include <vector>

#include "tool/batch/run.h"

namespace tessocl::batch {

// From 1, both included.
struct PageRange {
  size_t first = 1;
  size_t last = 0;
};

class Poppler {
 public:
  Poppler(const std::string& path, const Deadline& deadline);

  // `command` is a program and its options, and `target` follows the PDF's name. `lines` gets the
  // standard output. Any thread may call it. Throws BadFile if the program is missing or fails, or
  // says that content is lost.
  void Call(std::vector<std::string> command, PageRange pages, const Sink& lines,
            const std::string& target = "");

  // The first complaint that was no reason to give up.
  const std::string& warning() const { return warning_; }

 private:
  std::string path_;
  const Deadline& deadline_;
  std::mutex mutex_;
  std::string warning_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_POPPLER_H_
