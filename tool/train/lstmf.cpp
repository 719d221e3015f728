// SPDX-License-Identifier: Apache-2.0

#include "tool/train/lstmf.h"

#include <algorithm>

#include "tool/train/fields.h"

namespace tessocl::train {
namespace {

constexpr size_t kBytesPerFile = size_t{256} << 20;

}  // namespace

std::vector<Lines> DealtIntoFiles(const Lines& lines) {
  // By the pixels, since the size of a PNG depends on the libraries. It is about half of them.
  size_t bytes = 0;
  for (const Line* const line : lines) {
    bytes += static_cast<size_t>(line->width) * line->height / 2;
  }
  std::vector<Lines> files(std::min(bytes / kBytesPerFile + 1, lines.size()));
  for (size_t index = 0; index < lines.size(); ++index) {
    files[index % files.size()].push_back(lines[index]);
  }
  return files;
}

void WriteLstmf(const Lines& lines, const Sink& write, const std::string& labels) {
  const std::string one = Field<uint32_t>(1);
  write(Field(static_cast<uint32_t>(lines.size())));
  for (const Line* const line : lines) {
    const std::string text = SizedField(labels.empty() ? line->labels : labels);
    // That the line is there, its file and page, and its image, language and text.
    std::string bytes = Field<int8_t>(1) + SizedField(Hexadecimal(line->rank));
    bytes += Field<int32_t>(0) + SizedField(line->png) + SizedField("") + text;
    // One box around all of it, without which the trainer would also try the line inverted.
    bytes += one + Field<int32_t>(0) + Field(static_cast<int16_t>(line->width));
    bytes.append(Field(static_cast<int16_t>(line->height))).append(one).append(text);
    write(bytes + Field<int8_t>(0));  // It is not vertical.
  }
}

}  // namespace tessocl::train
