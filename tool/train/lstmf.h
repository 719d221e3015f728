// SPDX-License-Identifier: Apache-2.0
//
// Lines as .lstmf files, many to a file.

#ifndef TESSOCL_TOOL_TRAIN_LSTMF_H_
#define TESSOCL_TOOL_TRAIN_LSTMF_H_

#include <string>
#include <vector>

#include "tool/train/truth.h"

namespace tessocl::train {

// As few files as Tesseract can load. It takes a line of each in turn, so they are dealt out so.
std::vector<Lines> DealtIntoFiles(const Lines& lines);

// `labels` takes the place of each line's own, unless it is empty.
void WriteLstmf(const Lines& lines, const Sink& write, const std::string& labels = "");

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_LSTMF_H_
