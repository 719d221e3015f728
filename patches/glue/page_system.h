// SPDX-License-Identifier: Apache-2.0
//
// What work on a document needs from the operating system. Only the `tesseract` command may change
// settings of the whole process.

#ifndef TESSOCL_GLUE_PAGE_SYSTEM_H_
#define TESSOCL_GLUE_PAGE_SYSTEM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace tessocl::glue {

// Installs `handler` for those signals of a crash that have no handler yet.
void HandleFatalSignals(void (*handler)(int number));

// Makes malloc keep what one page frees for the next, or with several threads a usual page's worth.
// Else each page faults its memory in again.
void KeepFreedMemory(int threads);

void ReturnFreedMemory();

bool IsRegularFile(const std::string& path);

// Differs once the file has been changed or replaced.
using FileStamp = std::array<int64_t, 5>;

// Nothing unless the file is a regular one. Times are coarse, so for a file that has just been
// written it waits until a further change would show.
std::optional<FileStamp> StampOf(const std::string& path);

// A file mapped into memory, privately. It is empty if that fails, and on Windows.
class FileView {
 public:
  explicit FileView(const std::string& path);
  ~FileView();
  FileView(const FileView&) = delete;
  FileView& operator=(const FileView&) = delete;

  const unsigned char* data() const { return data_; }
  size_t size() const { return size_; }

  // Sets bytes to 0, in this view only. False if it can't.
  bool Blank(uint64_t position, size_t count);

 private:
  unsigned char* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_SYSTEM_H_
