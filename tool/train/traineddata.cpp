// SPDX-License-Identifier: Apache-2.0

#include "tool/train/traineddata.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "tool/base/text.h"
#include "tool/train/fields.h"

namespace tessocl::train {
namespace {

constexpr uint32_t kMostParts = 1000;
// After a network's layers and its spec come seven fields, of which the first has the flags.
constexpr size_t kTailBytes = 7 * sizeof(int32_t);
constexpr int32_t kIntegerFlag = 1;

constexpr int kMostOwnHeight = 48;
constexpr int kMostWidthOverHeight = 128;

}  // namespace

Traineddata Traineddata::Parse(std::string_view file) {
  const uint32_t count = file.size() < sizeof(uint32_t) ? 0 : FieldAt<uint32_t>(file, 0);
  if (count == 0 || count > kMostParts) {
    throw BadFile("it is no .traineddata file");
  }
  Traineddata model;
  size_t end = file.size();
  for (size_t part = count; part-- > 0;) {
    const auto start = FieldAt<int64_t>(file, sizeof count + part * sizeof(int64_t));
    if (start < 0) {
      continue;
    }
    if (static_cast<uint64_t>(start) > end) {
      throw BadFile("it is damaged");
    }
    if (part < kParts) {
      model.parts[part] = file.substr(start, end - start);
    }
    end = start;
  }
  if (model.parts[kNetwork].empty() || model.parts[kUnicharset].empty() ||
      model.parts[kRecoder].empty()) {
    throw BadFile("it has no LSTM network with a unicharset and a recoder");
  }
  return model;
}

std::string Traineddata::Bytes() const {
  std::string table = Field<uint32_t>(kParts);
  std::string contents;
  for (const std::string& part : parts) {
    const auto start = static_cast<int64_t>(sizeof(uint32_t) + sizeof(int64_t) * kParts);
    table += Field(part.empty() ? int64_t{-1} : start + static_cast<int64_t>(contents.size()));
    contents += part;
  }
  return table + contents;
}

bool IsInteger(std::string_view network) {
  return (FieldAt<int32_t>(network, network.size() - kTailBytes) & kIntegerFlag) != 0;
}

// A spec is printable, so none of its own bytes pass for its length.
std::string SpecOf(std::string_view network) {
  const size_t end = network.size() - kTailBytes;
  size_t size = 1;
  while (FieldAt<uint32_t>(network, end - size - sizeof(uint32_t)) != size) {
    ++size;
  }
  return std::string(network.substr(end - size, size));
}

NetworkShape::NetworkShape(std::string_view spec) {
  const std::string text(spec);
  int depth = 0;
  const size_t input = std::min(text.find_first_not_of("[ \t"), text.size());
  if (std::sscanf(&text[input], "%*4d,%4d,%*4d,%4d", &height_, &depth) != 2 || height_ < 0) {
    throw BadFile("the network does not begin with the shape of its input, such as [1,36,0,1");
  }
  height_ = height_ == 1 ? depth : height_;
  bool in_name = false;
  for (size_t place = input; place < text.size(); ++place) {
    in_name = text[place] == '{' || (in_name && text[place] != '}');
    // Max-pooling and rescaling, which may have names.
    const size_t skipped = text.compare(place, 2, "Mp") == 0 ? 2 : text[place] == 'S' ? 1 : 0;
    int across = 0;
    if (const char* const rest = &text[place + skipped];
        !in_name && skipped > 0 &&
        (std::sscanf(rest, "%*4d,%2d", &across) == 1 ||
         std::sscanf(rest, "{%*[^}]}%*4d,%2d", &across) == 1)) {
      pixels_per_step_ = std::clamp(pixels_per_step_ * across, 1, 1 << 16);
    }
  }
}

// Leptonica rounds a scaled width up or down, so this takes the worse.
std::string NetworkShape::Objection(int width, int height, size_t steps) const {
  const int scaled_height = height_ > 0 ? height_ : std::min(height, kMostOwnHeight);
  const double scaled_width = 1.0 * width * scaled_height / height;
  if (std::ceil(scaled_width) > kMostWidthOverHeight * scaled_height) {
    return Format("its image is over %d times as wide as high", kMostWidthOverHeight);
  }
  const size_t room =
      scaled_height < pixels_per_step_ ? 0 : static_cast<size_t>(scaled_width) / pixels_per_step_;
  return steps <= room ? ""
                       : Format(
                             "its text is too long for its image, which has room for %zu "
                             "characters and not for %zu",
                             room, steps);
}

}  // namespace tessocl::train
