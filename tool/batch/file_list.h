// SPDX-License-Identifier: Apache-2.0
//
// Reads the list of paths that --files-from names. It accepts the encodings, line ends and quotes
// with which editors, shells and Windows save such a list.

#ifndef TESSOCL_TOOL_BATCH_FILE_LIST_H_
#define TESSOCL_TOOL_BATCH_FILE_LIST_H_

#include <functional>
#include <string>

namespace tessocl::batch {

// `list` is a file, or "-" for standard input. With `null`, the paths end in NUL and are taken as
// they are. Throws WrongCall.
void ReadList(const std::string& list, bool null,
              const std::function<void(const std::string&)>& take);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_FILE_LIST_H_
