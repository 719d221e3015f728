// SPDX-License-Identifier: Apache-2.0
//
// Tells whether an image file can safely be read ahead of time, and later whether it has changed
// since.

#ifndef TESSOCL_GLUE_PAGES_FILE_STAMP_H_
#define TESSOCL_GLUE_PAGES_FILE_STAMP_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace tessocl::glue {

bool IsRegularFile(const std::string& path);

// Differs once the file has been changed or replaced.
using FileStamp = std::array<int64_t, 5>;

// Nothing unless the file is a regular one. Times are coarse, so for a file that has just been
// written it waits until a further change would show.
std::optional<FileStamp> StampOf(const std::string& path);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_FILE_STAMP_H_
