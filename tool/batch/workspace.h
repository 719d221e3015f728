// SPDX-License-Identifier: Apache-2.0
//
// A folder for the unfinished files of one run.

#ifndef TESSOCL_TOOL_BATCH_WORKSPACE_H_
#define TESSOCL_TOOL_BATCH_WORKSPACE_H_

#include <memory>
#include <string>

namespace tessocl::os {
class LockedCounter;
}

namespace tessocl::batch {

// Sixteen hexadecimal digits that no other run has.
std::string UniqueName();

// Where this user's temporary files go. Throws WrongCall.
std::string TemporaryFolder();

// It goes with its content when the object does.
class Folder {
 public:
  explicit Folder(std::string path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

 private:
  std::string path_;
};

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
  std::unique_ptr<os::LockedCounter> lock_;
  std::unique_ptr<Folder> folder_;
};

// A failed write by another program or library often hides its cause. Throws std::system_error if
// the folder's disk takes no more.
void CheckRoom(const Folder& folder);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_WORKSPACE_H_
