// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/draft.h"

#include <atomic>

#include "runtime/paths.h"
#include "tool/batch/store/workspace.h"

namespace tessocl::batch {

namespace fs = std::filesystem;

ContentDigest::ContentDigest() : state_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_64bits_reset(state_.get()) != XXH_OK) {
    throw std::bad_alloc();
  }
}

void ContentDigest::Add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

uint64_t DigestOfFile(const std::string& path) {
  ContentDigest digest;
  File(path, File::Mode::kRead).ReadAll([&](std::string_view bytes) { digest.Add(bytes); });
  return digest.value();
}

Draft::Draft(const Folder& drafts, std::string name, std::string path)
    : name_(std::move(name)), path_(std::move(path)) {
  static std::atomic<uint64_t> count = 0;
  hidden_path_ = drafts / (std::to_string(count++) + ".part");
  file_.emplace(hidden_path_, File::Mode::kCreateNew, path_);
}

Draft::~Draft() {
  file_.reset();
  if (std::error_code ignored; !hidden_path_.empty()) {
    fs::remove(AsPath(hidden_path_), ignored);
  }
}

void Draft::Write(std::string_view bytes) {
  file_->Write(bytes);
  size_ += bytes.size();
  digest_.Add(bytes);
}

void Draft::Close() {
  file_->Flush();
  file_.reset();
}

void Draft::TakeName(const Readers& readers) {
  const fs::path path = AsPath(path_);
  const auto move = [&](const std::string& from) {
    readers.Impose(from, path_);
    std::error_code error;
    fs::rename(AsPath(from), path, error);
    return error;
  };
  std::error_code error = move(hidden_path_);
  // The folder may be missing, for which Windows has no error of its own.
  if (error && error != std::errc::cross_device_link) {
    CreateFolders(AsText(path.parent_path()));
    error = move(hidden_path_);
  }
  if (error == std::errc::cross_device_link) {
    // The next run reuses this name.
    const fs::path beside = path.parent_path() / (".draft-" + Hexadecimal(Digest(name_)));
    fs::remove_all(beside, error);
    const Folder folder(AsText(beside));
    std::optional<File> copy(std::in_place, folder / "copy", File::Mode::kCreateNew, path_);
    File(hidden_path_, File::Mode::kRead).ReadAll([&](auto bytes) { copy->Write(bytes); });
    copy->Flush();
    copy.reset();
    error = move(folder / "copy");
  } else if (!error) {
    hidden_path_.clear();
  }
  if (error) {
    throw std::system_error(error, "cannot write " + path_);
  }
}

}  // namespace tessocl::batch
