// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/workspace.h"

#include "runtime/paths.h"
#include "tool/base/system.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockExtension = ".lock";

bool IsAbandoned(const std::string& lock) {
  try {
    return os::LockFile(File(lock, File::Mode::kOpenOrCreate).descriptor(), /*wait=*/false);
  } catch (const std::system_error&) {
    return false;  // It is another user's.
  }
}

// A run makes its folder only once it holds the lock, so a lock without a folder is left alone.
void RemoveAbandoned(const std::string& parent, const std::string& prefix) {
  std::error_code error;
  for (fs::directory_iterator entry(AsPath(parent), error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& lock = entry->path();
    const fs::path folder = fs::path(lock).replace_extension();
    if (std::error_code ignored; lock.extension() == kLockExtension &&
                                 StartsWith(AsText(lock.filename()), prefix) &&
                                 fs::exists(folder, ignored) && IsAbandoned(AsText(lock))) {
      fs::remove_all(folder, ignored);
      fs::remove(lock, ignored);
    }
  }
}

}  // namespace

void CreateFolders(const std::string& path) {
  std::error_code error;
  fs::create_directories(AsPath(path), error);
  if (error) {
    throw std::system_error(error, "cannot create " + path);
  }
}

Workspace::Workspace(const std::string& parent, const std::string& label) {
  CreateFolders(parent);
  RemoveAbandoned(parent, label + '-');
  const std::string path = Join(parent, label + '-' + UniqueName());
  // If the file system has no locks, nobody will remove this folder.
  os::LockFile(lock_.emplace(path + kLockExtension, File::Mode::kCreateNew).descriptor(),
               /*wait=*/false);
  folder_.emplace(path);
}

Workspace::~Workspace() {
  const fs::path lock = AsPath(folder_->path() + kLockExtension);
  folder_.reset();
  lock_.reset();
  std::error_code ignored;
  fs::remove(lock, ignored);
}

}  // namespace tessocl::batch
