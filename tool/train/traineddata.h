// SPDX-License-Identifier: Apache-2.0
//
// A .traineddata file, which is a row of numbered parts, and what its network asks of a line.

#ifndef TESSOCL_TOOL_TRAIN_TRAINEDDATA_H_
#define TESSOCL_TOOL_TRAIN_TRAINEDDATA_H_

#include <array>
#include <string>
#include <string_view>

namespace tessocl::train {

struct Traineddata {
  enum Part { kNetwork = 17, kUnicharset = 21, kRecoder = 22, kVersion = 23, kParts };

  // Throws BadFile, also if it has no network.
  static Traineddata Parse(std::string_view file);
  std::string Bytes() const;

  std::array<std::string, kParts> parts;
};

// These take the part kNetwork, and throw BadFile.
bool IsInteger(std::string_view network);
std::string SpecOf(std::string_view network);

class NetworkShape {
 public:
  // Throws BadFile.
  explicit NetworkShape(std::string_view spec);

  // Why Tesseract would pass over an image whose text needs that many time steps; else empty.
  std::string Objection(int width, int height, size_t steps) const;

 private:
  int height_ = 0;  // 0: the image's own.
  int pixels_per_step_ = 1;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_TRAINEDDATA_H_
