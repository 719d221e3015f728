// SPDX-License-Identifier: Apache-2.0
//
// The record of which outputs have been written into an output folder, and from what. By it a later
// run skips what is done, and tells our files from the user's. docs/batch.md has the format.
//
// Each run appends to a file of its own, so runs on several machines cannot garble each other's
// lines.

#ifndef TESSOCL_TOOL_BATCH_STORE_JOURNAL_H_
#define TESSOCL_TOOL_BATCH_STORE_JOURNAL_H_

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tool/base/files.h"
#include "tool/batch/scores.h"

namespace tessocl::batch {

// In the output folder.
constexpr const char* kStateFolder = ".tesseract-opencl";

// Any thread may call any function.
class Journal {
 public:
  // The first four are digests.
  struct Record {
    uint64_t output = 0;   // Of its name in the output folder.
    uint64_t input = 0;    // Of the resolved path; 0 in version 1, which has no content either.
    uint64_t origin = 0;   // Of the input's state and the options; 0 until the output is in place.
    uint64_t content = 0;  // Of the output's bytes.
    uint32_t size = 0;     // The low bits.
    uint32_t order = 0;
    uint64_t place = 0;  // Of its line, among all journals.
  };

  // Throws WrongCall for the journal of a later release.
  explicit Journal(const std::string& output_folder);

  // These know only of other runs. There is a record for each content that the output has had,
  // with the latest first.
  std::vector<Record> History(const std::string& name) const;
  Scores ScoresOf(const Record& record) const;

  // Learns what other runs have written meanwhile.
  void Refresh();

  // Before and after the output takes its name, so that a kill between them leaves it known as ours
  // but not as done. They throw std::system_error.
  void Begin(Record record);
  void Finish(const Record& record, const Scores& scores);

 private:
  struct Part {
    std::string path;
    uint64_t bytes_read = 0;
    int version = 0;
  };

  void LoadNewLines(const std::function<void(const Record&)>& take);
  void Condense();
  void Append(const Record& record, uint32_t step, const Scores& scores);

  const std::string folder_;
  mutable std::mutex mutex_;
  std::vector<Part> parts_;
  std::map<std::string, size_t> part_numbers_;
  std::deque<Record> records_;  // Sorted by output.
  std::multimap<uint64_t, Record> later_records_;
  uint32_t order_ = 0;  // Even, and above that of every known record.
  std::string own_path_;
  std::optional<File> file_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_JOURNAL_H_
