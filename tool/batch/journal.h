// SPDX-License-Identifier: Apache-2.0
//
// What earlier runs wrote into the output folder. docs/batch.md has the format.
//
// Each run appends to a file of its own, so hosts that share a folder need no lock.

#ifndef TESSOCL_TOOL_BATCH_JOURNAL_H_
#define TESSOCL_TOOL_BATCH_JOURNAL_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tool/batch/system.h"

namespace tessocl::batch {

class Journal {
 public:
  struct Record {
    uint64_t output = 0;  // The digest of its name in the output folder.
    uint64_t origin = 0;  // That of the input and the options; 0 until the output is in place.
    uint32_t size = 0;    // The low bits.
    uint32_t order = 0;
    uint32_t pages = 0;
    int32_t confidence = -1;  // In hundredths; negative without words.
  };

  // Throws WrongCall for the journal of a later release.
  explicit Journal(const std::string& output_folder);

  // These two know only of earlier runs. The record is null if there is none.
  const Record* Latest(const std::string& name) const;
  bool Wrote(const std::string& name, uint64_t size) const;

  // Before and after the output takes its name, so that a kill between them leaves it known as ours
  // but not as done. Any thread may call them. They throw std::system_error.
  void Begin(Record record);
  void Finish(Record record);

 private:
  void Load(const std::string& path);
  void Condense();
  std::vector<Record>::const_iterator First(uint64_t output) const;
  void Append(const Record& record);

  std::string folder_;
  std::vector<Record> records_;  // Sorted by output.
  uint32_t order_ = 0;           // Even, and above that of every earlier record.
  std::mutex mutex_;
  std::optional<NewFile> file_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_JOURNAL_H_
