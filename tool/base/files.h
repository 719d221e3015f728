// SPDX-License-Identifier: Apache-2.0
//
// The tool's access to files and folders, temporary ones included, through libuv. Paths are held as
// the bytes that the system gave, which on Windows means UTF-8. Whatever can fail throws
// std::system_error.

#ifndef TESSOCL_TOOL_BASE_FILES_H_
#define TESSOCL_TOOL_BASE_FILES_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "tool/base/text.h"

namespace tessocl {

// For a negative result of libuv's.
[[noreturn]] void ThrowUvError(int64_t result, const std::string& what);

bool MeansFullDisk(const std::error_code& error);

struct FileFacts {
  enum class Kind { kUnknown, kFile, kFolder, kOther };

  Kind kind = Kind::kUnknown;
  int error = 0;  // Why it is unknown, as errno.
  uint64_t size = 0;
  int64_t modified = 0;   // Unix nanoseconds.
  uint64_t identity = 0;  // The same for every path to one file.
};

// Follows links, and does not throw.
FileFacts Examine(const std::string& path);

bool IsLink(const std::string& path);

// The absolute path without links, as far as it exists. It does not throw.
std::string Resolved(const std::string& path);

class File {
 public:
  enum class Mode { kRead, kCreateNew, kOpenOrCreate };

  // Errors speak of `name`, or else of the path.
  File(const std::string& path, Mode mode, const std::string& name = "");
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void Write(std::string_view bytes) const;
  // Returns when the bytes are on the disk.
  void Flush() const;
  // Fewer bytes at the file's end.
  std::string Read(uint64_t offset, size_t size) const;
  void ReadAll(const Sink& take) const;

  int descriptor() const { return descriptor_; }

 private:
  std::string failure_;
  int descriptor_;
};

// Sixteen hexadecimal digits that no other run has.
std::string UniqueName();

// It goes with its content when the object does.
class Folder {
 public:
  // One that only this user can enter.
  explicit Folder(std::string path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

  // A failed write by another program or library often hides its cause. This throws if the
  // folder's disk takes no more.
  void CheckRoom() const;

 private:
  std::string path_;
};

// A file that other programs can open while the object lives. On Linux it has no name in the
// folder, so no kill can leave it behind.
class TemporaryFile {
 public:
  explicit TemporaryFile(const Folder& folder);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }
  const File& file() const { return *file_; }

 private:
  std::string path_;
  std::unique_ptr<File> file_;
  bool named_ = true;
};

// Bytes of any length. They move from memory into a temporary file when they are many.
class GrowingBytes {
 public:
  explicit GrowingBytes(const Folder& folder) : folder_(folder) {}

  void Append(std::string_view bytes);
  // Nothing may be appended afterwards.
  std::string_view View();

 private:
  const Folder& folder_;
  std::string bytes_;
  size_t size_ = 0;
  std::unique_ptr<TemporaryFile> spill_;
  std::shared_ptr<const char> mapped_;
};

namespace os {

// Empty if the file cannot be read.
std::string ReadFile(const std::filesystem::path& path);

}  // namespace os
}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_FILES_H_
