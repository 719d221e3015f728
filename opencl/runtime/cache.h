// SPDX-License-Identifier: Apache-2.0
//
// The files that are kept from one run to the next under $XDG_CACHE_HOME/tesseract-opencl, such as
// compiled kernels and the profile. Any of them may be deleted at any time. A cache that cannot be
// used or trusted behaves as an empty one.

#ifndef TESSOCL_RUNTIME_CACHE_H_
#define TESSOCL_RUNTIME_CACHE_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tessocl {

class Cache {
 public:
  static constexpr size_t kDefaultLimit = size_t{128} << 20;

  // The user's cache. Nothing is created before the first write.
  Cache();
  explicit Cache(std::filesystem::path directory, size_t limit = kDefaultLimit);

  // An entry is named by its kind and by a key that holds everything on which it depends.
  std::optional<std::string> Load(std::string_view kind, std::string_view key) const;
  // Writes by rename, then drops the oldest entries beyond the size limit.
  bool Store(std::string_view kind, std::string_view key, std::string_view content) const;
  void RemoveAll(std::string_view kind) const;

  // Where that entry lives, creating the directory. Empty if there is no usable cache.
  std::filesystem::path Reserve(std::string_view kind, std::string_view key) const;

  const std::filesystem::path& directory() const { return directory_; }

  // An entry's file is a checksum of its name and content, then the content.
  static std::string Seal(std::string_view name, std::string_view content);
  static std::optional<std::string> Unseal(std::string_view name, std::string_view file);

 private:
  void Trim() const;

  std::filesystem::path directory_;
  size_t limit_;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_CACHE_H_
