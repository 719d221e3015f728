// SPDX-License-Identifier: Apache-2.0
//
// A temporary folder that goes away however this process ends. A small shell, the guardian, waits
// for that end and tidies up. Windows has no guardian.

#ifndef TESSOCL_TOOL_BASE_SCRATCH_H_
#define TESSOCL_TOOL_BASE_SCRATCH_H_

#include <memory>
#include <mutex>
#include <string>

#include "tool/base/files.h"

namespace tessocl {

class Process;

class Guardian {
 public:
  // Throws std::system_error.
  explicit Guardian(std::string folder);
  ~Guardian();
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;

  // Whether it is to end that process group too.
  void Watch(int group, bool watch) const;

 protected:
  const std::string& guarded() const { return folder_; }

 private:
  std::string folder_;
  mutable std::mutex mutex_;
  std::unique_ptr<Process> shell_;
};

namespace os {

// A new folder among this user's temporary files. The guardian comes first, so that it is there for
// as long as the folder is.
class Scratch : public Guardian, public Folder {
 public:
  Scratch();
};

}  // namespace os
}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_SCRATCH_H_
