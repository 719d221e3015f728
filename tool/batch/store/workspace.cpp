// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/workspace.h"

#include <cerrno>

#include "runtime/paths.h"
#include "tool/base/system.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockExtension = ".lock";

// It holds the lock meanwhile, so that a run which has only just made that file can tell.
void RemoveIfAbandoned(const fs::path& lock) {
  try {
    const File file(AsText(lock), File::Mode::kOpenOrCreate);
    if (os::LockFile(file.descriptor(), /*wait=*/false)) {
      std::error_code ignored;
      fs::remove_all(fs::path(lock).replace_extension(), ignored);
      fs::remove(lock, ignored);
    }
  } catch (const std::system_error&) {
    return;  // It is another user's.
  }
}

void RemoveAbandoned(const std::string& parent, const std::string& prefix) {
  std::error_code error;
  for (fs::directory_iterator entry(AsPath(parent), error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& lock = entry->path();
    if (lock.extension() == kLockExtension && StartsWith(AsText(lock.filename()), prefix)) {
      RemoveIfAbandoned(lock);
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
  std::string path;
  // Until it is locked, another run may take the new file for abandoned. If the file system has no
  // locks, nobody will remove this folder.
  do {
    path = Join(parent, label + '-' + UniqueName());
    os::LockFile(lock_.emplace(path + kLockExtension, File::Mode::kCreateNew).descriptor(),
                 /*wait=*/true);
  } while (Examine(path + kLockExtension).error == ENOENT);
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
