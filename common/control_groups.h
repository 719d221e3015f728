// SPDX-License-Identifier: Apache-2.0
//
// The limits that Linux's control groups, and so containers, put on a process.

#ifndef TESSOCL_COMMON_CONTROL_GROUPS_H_
#define TESSOCL_COMMON_CONTROL_GROUPS_H_

#include <cstdint>
#include <string>

namespace tessocl {

// The groups that the file `membership` lists, and their parents, under `root`.
struct ControlGroups {
  std::string membership = "/proc/self/cgroup";
  std::string root = "/sys/fs/cgroup";

  // The smallest CPU quota, in cores rounded up. INT_MAX if there is none.
  int Cores() const;
  // The fewest bytes that a limit leaves, if the system drops its caches. A group holds at
  // least `own_bytes`. UINT64_MAX if there is no limit.
  uint64_t MemoryLeft(uint64_t own_bytes) const;
};

// The number after `key` in a file such as memory.stat, or with no key the file's first word.
// `otherwise` if there is none.
uint64_t NumberInFile(const std::string& path, const std::string& key, uint64_t otherwise);

}  // namespace tessocl

#endif  // TESSOCL_COMMON_CONTROL_GROUPS_H_
