// SPDX-License-Identifier: Apache-2.0
//
// A folder for the unfinished files of one run, which the next run removes if this one is killed.

#ifndef TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_
#define TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_

#include <optional>
#include <string>

#include "tool/base/files.h"

namespace tessocl::batch {

class Workspace {
 public:
  // Removes what killed runs with the same label have left. Those of other labels may be alive on
  // another host, where not every file system shows their locks.
  Workspace(const std::string& parent, const std::string& label);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const Folder& folder() const { return *folder_; }

 private:
  std::optional<File> lock_;
  std::optional<Folder> folder_;
};

// Throws std::system_error.
void CreateFolders(const std::string& path);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_
