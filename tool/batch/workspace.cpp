// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/workspace.h"

#include <filesystem>
#include <random>

#include "runtime/bytes.h"
#include "runtime/os.h"
#include "tool/batch/errors.h"
#include "tool/batch/system.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockExtension = ".lock";
constexpr size_t kUniqueDigits = 16;

void RemoveAbandoned(const std::string& parent, const std::string& prefix) {
  std::error_code error;
  for (fs::directory_iterator entry(fs::u8path(parent), error), end; !error && entry != end;
       entry.increment(error)) {
    fs::path path = entry->path();
    if (path.extension() != kLockExtension || !StartsWith(path.filename().u8string(), prefix)) {
      continue;
    }
    if (const os::LockedCounter lock(path); lock.TryLockAlone()) {
      std::error_code ignored;
      fs::remove_all(path.replace_extension(), ignored);
      fs::remove(entry->path(), ignored);
    }
  }
}

void CreateFolders(const std::string& path) {
  std::error_code error;
  fs::create_directories(fs::u8path(path), error);
  if (error) {
    throw std::system_error(error, "cannot create " + path);
  }
}

}  // namespace

std::string UniqueName() {
  std::random_device random;
  const std::vector<unsigned> seed = {random(), random(), random()};
  return Hash(BytesOf(seed)).substr(0, kUniqueDigits);
}

std::string TemporaryFolder() {
  const fs::path folder = os::SpareDirectory();
  if (!os::EnsurePrivateDirectory(folder)) {
    throw WrongCall("cannot have " + folder.u8string() + " as a private folder; set TMPDIR");
  }
  return folder.u8string();
}

Folder::Folder(std::string path) : path_(std::move(path)) {
  CreateFolders(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(fs::u8path(path_), ignored);
}

Workspace::Workspace(const std::string& parent, const std::string& label) {
  CreateFolders(parent);
  RemoveAbandoned(parent, label + '-');
  // Another run may take a new lock file for an abandoned one. If the lock keeps failing, the file
  // system has none, and nobody will remove this folder.
  std::string path;
  for (int attempt = 0; attempt < 3 && (!lock_ || !lock_->TryLockAlone()); ++attempt) {
    if (std::error_code ignored; lock_) {
      fs::remove(fs::u8path(path + kLockExtension), ignored);
    }
    path = Join(parent, label + '-' + UniqueName());
    lock_ = std::make_unique<os::LockedCounter>(fs::u8path(path + kLockExtension));
  }
  folder_ = std::make_unique<Folder>(path);
}

Workspace::~Workspace() {
  const fs::path lock = fs::u8path(folder_->path() + kLockExtension);
  folder_.reset();
  lock_.reset();
  std::error_code ignored;
  fs::remove(lock, ignored);
}

void CheckRoom(const Folder& folder) {
  NewFile(folder / UniqueName(), "temporary files in " + folder.path())
      .Write(std::string(size_t{1} << 20, 'x'));
}

}  // namespace tessocl::batch
