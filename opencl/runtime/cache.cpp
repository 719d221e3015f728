// SPDX-License-Identifier: Apache-2.0

#include "runtime/cache.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <tuple>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

// Small entries count as a disk block, so that their number is bounded too.
constexpr uintmax_t kBlockBytes = 4096;

constexpr const char* kDraft = "draft";
// An older draft was left by a process that was killed.
constexpr std::chrono::hours kDraftLife(1);

fs::path DefaultDirectory() {
  const fs::path home = os::CacheHome();
  return home.empty() ? home : home / "tesseract-opencl";
}

std::string Checksum(std::string_view name, std::string_view content) {
  return Hash(BytesOf(std::string(name) + Hash(BytesOf(content))));
}

std::string EntryName(std::string_view kind, std::string_view key) {
  return std::string(kind) + "-" + Hash(BytesOf(key));
}

// Empty for a file that is not ours.
std::string KindOf(const fs::path& path) {
  const std::string name = path.filename().string();
  const size_t dash = name.find_last_not_of("0123456789abcdef");
  const bool ours =
      dash != std::string::npos && name[dash] == '-' && name.size() == dash + 1 + kHashLength;
  return ours ? name.substr(0, dash) : "";
}

std::vector<fs::path> Entries(const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!KindOf(entry->path()).empty()) {
      paths.push_back(entry->path());
    }
  }
  return paths;
}

}  // namespace

Cache::Cache() : Cache(DefaultDirectory()) {}

Cache::Cache(fs::path directory, size_t limit) : directory_(std::move(directory)), limit_(limit) {}

std::string Cache::Seal(std::string_view name, std::string_view content) {
  return Checksum(name, content).append(content);
}

std::optional<std::string> Cache::Unseal(std::string_view name, std::string_view file) {
  if (file.size() < kHashLength ||
      file.substr(0, kHashLength) != Checksum(name, file.substr(kHashLength))) {
    return std::nullopt;
  }
  return std::string(file.substr(kHashLength));
}

fs::path Cache::Reserve(std::string_view kind, std::string_view key) const {
  if (directory_.empty() || !os::EnsurePrivateDirectory(directory_)) {
    return {};
  }
  return directory_ / EntryName(kind, key);
}

std::optional<std::string> Cache::Load(std::string_view kind, std::string_view key) const {
  std::error_code ignored;
  const fs::path path = fs::exists(directory_, ignored) ? Reserve(kind, key) : fs::path();
  if (path.empty()) {
    return std::nullopt;
  }
  const std::optional<std::string> file = os::ReadPrivateFile(path, limit_);
  return file ? Unseal(path.filename().string(), *file) : std::nullopt;
}

bool Cache::Store(std::string_view kind, std::string_view key, std::string_view content) const {
  const fs::path path = Reserve(kind, key);
  if (path.empty() || content.size() + kHashLength > limit_) {
    return false;
  }
  const fs::path draft = directory_ / EntryName(kDraft, std::to_string(os::ProcessId()) + " " +
                                                            std::to_string(std::random_device()()));
  std::error_code error;
  bool stored = os::WritePrivateFile(draft, Seal(path.filename().string(), content));
  if (stored) {
    fs::rename(draft, path, error);
    stored = !error;
  }
  fs::remove(draft, error);
  Trim();
  return stored;
}

void Cache::RemoveAll(std::string_view kind) const {
  for (const fs::path& path : Entries(directory_)) {
    if (KindOf(path) == kind) {
      std::error_code ignored;
      fs::remove(path, ignored);
    }
  }
}

void Cache::Trim() const {
  // Small entries come first: they are verdicts and profiles, which cost most to make again.
  std::vector<std::tuple<bool, fs::file_time_type, uintmax_t, fs::path>> files;
  std::error_code error;
  for (const fs::path& path : Entries(directory_)) {
    const fs::file_time_type time = fs::last_write_time(path, error);
    const uintmax_t size = fs::file_size(path, error);
    if (KindOf(path) == kDraft && time < fs::file_time_type::clock::now() - kDraftLife) {
      fs::remove(path, error);
    } else if (!error) {
      files.emplace_back(size <= kBlockBytes, time, std::max(size, kBlockBytes), path);
    }
  }
  std::sort(files.rbegin(), files.rend());
  uintmax_t total = 0;
  for (const auto& [small, time, size, path] : files) {
    total += size;
    if (total > limit_) {
      fs::remove(path, error);
    }
  }
}

}  // namespace tessocl
