// SPDX-License-Identifier: Apache-2.0
//
// Finds out about the installed OpenCL drivers without loading one: which there are, whether they
// have changed since an earlier run, and whether they have the disk space to compile.

#ifndef TESSOCL_RUNTIME_DRIVERS_H_
#define TESSOCL_RUNTIME_DRIVERS_H_

#include <set>
#include <string>

namespace tessocl {

// The libraries that the ICD loader is told to load.
std::set<std::string> InstalledDrivers();

// Text that changes when the host, its drivers or the devices that they show do.
std::string DriverFingerprint();

// Khronos's loader cuts a list of libraries apart in the environment itself, which would change the
// fingerprint and hide drivers from child processes. This mends that variable when it ends.
class KeptList {
 public:
  explicit KeptList(const char* variable);
  ~KeptList();
  KeptList(const KeptList&) = delete;
  KeptList& operator=(const KeptList&) = delete;

 private:
  const char* variable_;
  char* place_;
  std::string text_;
};

// Throws Failure unless there is room where drivers write. A compiler that finds none may end the
// process, or hang.
void RequireRoomToCompile();

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_DRIVERS_H_
