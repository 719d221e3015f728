// SPDX-License-Identifier: Apache-2.0
//
// A folder for the unfinished files of one run, which the next run removes if this one is killed.

#ifndef TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_
#define TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_

#include <optional>
#include <string>

#include "runtime/paths.h"
#include "tool/base/process.h"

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

// For a run's temporary files. The run is under Supervision while it exists.
class SupervisedFolder {
 public:
#ifdef _WIN32
  const Folder& folder() const {
    return space_.folder();
  }

 private:
  // No process is left there to tidy up after a kill, so the next run does.
  const Workspace space_{AsGenericText(std::filesystem::temp_directory_path()),
                         "tesseract-opencl-batch"};
  const Supervision supervision_{nullptr};
#else
  const Folder& folder() const {
    return scratch_;
  }

 private:
  const os::Scratch scratch_;
  const Supervision supervision_{&scratch_};
#endif
};

// Throws std::system_error.
void CreateFolders(const std::string& path);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_WORKSPACE_H_
