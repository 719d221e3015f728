// SPDX-License-Identifier: Apache-2.0
//
// An output on its way: it grows under a hidden name, and takes its own when it is whole.

#ifndef TESSOCL_TOOL_BATCH_DRAFT_H_
#define TESSOCL_TOOL_BATCH_DRAFT_H_

#include <optional>
#include <string>

#include "tool/batch/journal.h"
#include "tool/batch/system.h"

namespace tessocl::batch {

// Every function throws std::system_error.
class Draft {
 public:
  Draft(std::string hidden_path, std::string path);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void Write(std::string_view bytes);
  void Close();
  // The record gets its size here.
  void Publish(Journal& journal, Journal::Record record);

 private:
  std::string hidden_path_;
  std::string path_;
  std::optional<NewFile> file_;
  uint64_t size_ = 0;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_DRAFT_H_
