// SPDX-License-Identifier: Apache-2.0

#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>

#include "tool/batch/store/readers.h"

namespace tessocl::batch {
namespace {

// With an access list, a mode's bits for the group mean something else.
#ifdef __linux__
constexpr const char* kAccessList = "system.posix_acl_access";
bool HasAccessList(const std::string& path) {
  return getxattr(path.c_str(), kAccessList, nullptr, 0) > 0;
}
bool RemoveAccessList(const std::string& path) {
  return !HasAccessList(path) || removexattr(path.c_str(), kAccessList) == 0;
}
#else
bool HasAccessList(const std::string& /*path*/) {
  return false;
}
bool RemoveAccessList(const std::string& /*path*/) {
  return true;
}
#endif

}  // namespace

Readers Readers::Of(const std::string& path) {
  Readers readers;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    readers.kind_ = errno == ENOENT ? Kind::kAnyone : Kind::kOwner;
    return readers;
  }
  const bool folder = S_ISDIR(status.st_mode);
  if ((status.st_mode & (folder ? S_IXGRP : S_IRGRP)) == 0 || HasAccessList(path)) {
    readers.kind_ = Kind::kOwner;
  } else if ((status.st_mode & (folder ? S_IXOTH : S_IROTH)) == 0) {
    readers.kind_ = Kind::kSome;
    readers.some_ = std::to_string(status.st_gid);
  }
  return readers;
}

bool Readers::TryToImpose(const std::string& file) const {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) {
    return false;
  }
  const auto group = static_cast<gid_t>(kind_ == Kind::kSome ? std::stoul(some_) : 0);
  const bool for_group = kind_ == Kind::kSome && RemoveAccessList(file) &&
                         (status.st_gid == group || chown(file.c_str(), -1, group) == 0);
  const mode_t barred = for_group ? S_IRWXO : S_IRWXO | S_IRWXG;
  // Some file systems accept a mode and ignore it.
  return (status.st_mode & barred) == 0 ||
         (chmod(file.c_str(), status.st_mode & 0777 & ~barred) == 0 &&
          stat(file.c_str(), &status) == 0 && (status.st_mode & barred) == 0);
}

}  // namespace tessocl::batch
