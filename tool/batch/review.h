// SPDX-License-Identifier: Apache-2.0
//
// Collects a job's failures and its worst pages, for the summary and for --report. The lists have
// limits, so memory does not grow with the job.

#ifndef TESSOCL_TOOL_BATCH_REVIEW_H_
#define TESSOCL_TOOL_BATCH_REVIEW_H_

#include <array>
#include <mutex>
#include <string>
#include <vector>

#include "tool/batch/inputs.h"
#include "tool/batch/outcome.h"
#include "tool/batch/store/readers.h"

namespace tessocl::batch {

struct Findings {
  static constexpr size_t kWorstPages = 24;
  static constexpr size_t kMostListed = 1000;
  static constexpr size_t kBins = 50;

  struct Page {
    std::string path;   // For a book's page, that of its image.
    size_t number = 0;  // From 0.
    PageScore score;
    bool of_whole_file = false;  // Release 1.1.0 kept only the file's confidence.
  };

  // All three are sorted, so that they do not depend on the order of reading.
  std::vector<Page> worst;
  std::vector<Page> wordless;
  std::vector<std::pair<std::string, std::string>> failures;  // Path and cause.

  std::array<uint64_t, kBins> pages_by_confidence{};
  uint64_t files = 0;
  uint64_t pages = 0;
  uint64_t turned_pages = 0;
  uint64_t wordless_pages = 0;
  uint64_t failed_files = 0;
  Readers readers;  // Of the report.
};

class Review {
 public:
  // `report` is the report's path, or empty.
  explicit Review(std::string report) : report_(std::move(report)) {}

  // Any thread may call it.
  void Add(const Input& input, const Outcome& outcome);

  const Findings& findings() const { return findings_; }
  // The lines that name the worst pages, if any is doubtful.
  std::vector<std::string> Summary() const;

 private:
  const std::string report_;
  std::mutex mutex_;
  Findings findings_;
};

// Such as "scans/a.tif, page 3".
std::string NameOf(const Findings::Page& page);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_REVIEW_H_
