// SPDX-License-Identifier: Apache-2.0

#include "lines/on_host.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "lines/scaling.h"

namespace tessocl::lines {
namespace {

using Counts = std::array<uint32_t, 256>;

// The greys of eight pixels of a binary page.
constexpr auto kGreysOfBits = [] {
  std::array<std::array<uint8_t, 8>, 256> greys{};
  for (size_t bits = 0; bits < 256; ++bits) {
    for (size_t x = 0; x < 8; ++x) {
      greys[bits][x] = (bits << x & 128) != 0 ? 0 : 255;
    }
  }
  return greys;
}();

// Leptonica packs pixels into words from the most significant end.
uint8_t ByteOf(const uint32_t* row, size_t index) {
  return static_cast<uint8_t>(row[index / 4] >> (24 - 8 * (index % 4)));
}

// `to` has room for 32 pixels more.
void CopyPixels(const Page& page, int left, int y, int count, uint8_t* to) {
  const uint32_t* const row = page.words + y * page.row_words();
  if (page.depth == 32) {
    std::memcpy(to, row + left, size_t{4} * count);
    return;
  }
  const int per_word = 32 / page.depth;
  const int shift = left % per_word * page.depth;
  const size_t last = page.row_words() - 1;
  for (size_t word = left / per_word; count > 0; ++word, count -= per_word, to += per_word) {
    const auto bits = static_cast<uint32_t>(
        (uint64_t{row[word]} << 32 | row[std::min(word + 1, last)]) << shift >> 32);
    const std::array<uint8_t, 4> bytes = {ByteOf(&bits, 0), ByteOf(&bits, 1), ByteOf(&bits, 2),
                                          ByteOf(&bits, 3)};
    if (page.depth == 8) {
      std::memcpy(to, bytes.data(), 4);
      continue;
    }
    for (size_t i = 0; i < 4; ++i) {
      std::memcpy(to + 8 * i, kGreysOfBits[bytes[i]].data(), 8);
    }
  }
}

Plane Crop(const Page& page, const Cut& cut) {
  const int far_x =
      (cut.across.from - 1) * cut.across.page_x + (cut.down.from - 1) * cut.down.page_x;
  const int far_y =
      (cut.across.from - 1) * cut.across.page_y + (cut.down.from - 1) * cut.down.page_y;
  const int left = cut.page_x + std::min(far_x, 0);
  const int top = cut.page_y + std::min(far_y, 0);
  Plane box(std::abs(far_x) + 1, std::abs(far_y) + 1, cut.colour != 0);
  for (int y = 0; y < box.height; ++y) {
    CopyPixels(page, left, top + y, box.width, box.Row(y));
  }
  if (cut.across.page_x == 1) {
    return box;
  }
  Plane turned(cut.across.from, cut.down.from, cut.colour != 0);
  const ptrdiff_t pixel = box.pixel;
  const auto offset = [&](int x, int y) {
    return x * pixel + y * static_cast<ptrdiff_t>(box.stride);
  };
  const ptrdiff_t step = offset(cut.across.page_x, cut.across.page_y);
  for (int y = 0; y < turned.height; ++y) {
    const uint8_t* const from = box.Row(0) + offset(cut.page_x - left + y * cut.down.page_x,
                                                    cut.page_y - top + y * cut.down.page_y);
    uint8_t* const to = turned.Row(y);
    for (ptrdiff_t x = 0; x < turned.width; ++x) {
      pixel == 1 ? std::memcpy(to + x, from + x * step, 1)
                 : std::memcpy(to + 4 * x, from + x * step, 4);
    }
  }
  return turned;
}

// As `luminance` in oclkernels/grey.cl.
void MakeGrey(const uint8_t* colours, int count, uint32_t flip, uint8_t* greys) {
  constexpr int kPixels = 16;
  for (int x = 0; x < count; x += kPixels) {
    std::array<uint32_t, kPixels> pixels{};
    std::array<uint8_t, kPixels> some{};
    std::memcpy(pixels.data(), colours + size_t{4} * x, sizeof pixels);
    for (int i = 0; i < kPixels; ++i) {
      const auto channel = [&](int shift) {
        return static_cast<float>(static_cast<int32_t>((pixels[i] ^ flip) >> shift & 255));
      };
      const float sum = 0.3F * channel(24) + 0.5F * channel(16) + 0.2F * channel(8);
      some[i] = static_cast<uint8_t>((static_cast<int32_t>(2 * sum) + 1) / 2);
    }
    std::memcpy(greys + x, some.data(), sizeof some);
  }
}

// Where that many quarters of the counts lie below, if each is spread evenly over its grey and the
// next. At least one count does. Tesseract divides in double, which rounds to the same float.
float Quartile(const Counts& counts, uint32_t quarters, float if_none) {
  const uint32_t total = std::accumulate(counts.begin(), counts.end(), 0U);
  if (total == 0) {
    return if_none;
  }
  uint32_t rest = std::max(quarters * total, 4U);
  uint32_t grey = 0;
  for (; rest > 4 * counts[grey]; ++grey) {
    rest -= 4 * counts[grey];
  }
  return static_cast<float>(4 * counts[grey] * grey + rest) / static_cast<float>(4 * counts[grey]);
}

// The lower quartile of the row's dips gets -1, and the upper quartile of its peaks 1.
void FindLevels(const uint32_t* row, int width, bool integer, Line& line) {
  std::array<Counts, 3> bends{};
  for (int x = 1; x + 1 < width; ++x) {
    const int grey = ByteOf(row, x);
    const int bend =
        std::clamp(grey - ByteOf(row, x - 1), -1, 1) + std::clamp(grey - ByteOf(row, x + 1), -1, 1);
    ++bends[std::clamp(bend, -1, 1) + 1][grey];
  }
  const float black = Quartile(bends[0], 1, 1);
  const float white = Quartile(bends[2], 3, 256);
  const float contrast = white > black ? (white - black) / 2 : 1;
  for (size_t grey = 0; grey < line.levels.size() && contrast >= 0.5F; ++grey) {
    const float level = (static_cast<float>(grey) - black) / contrast - 1;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): as Tesseract's IntCastRounded.
    const int whole = std::min(static_cast<int>(std::fabs(128 * level) + 0.5F), 127);
    line.levels[grey] = integer ? static_cast<float>(level < 0 ? -whole : whole) : level;
  }
}

}  // namespace

Line CutOnHost(const Page& page, const Cut& cut, bool integer) {
  const Plane scaled = Scale(Crop(page, cut), cut);
  const size_t row_words = cut.row_words();
  const uint32_t flip = cut.inverted != 0 ? UINT32_MAX : 0;
  Line line;
  line.pixels.resize(row_words * scaled.height);
  Plane grey(scaled.width, 1, false);
  for (int y = 0; y < scaled.height; ++y) {
    const uint8_t* bytes = scaled.Row(y);
    if (cut.colour != 0) {
      MakeGrey(bytes, scaled.width, flip, grey.Row(0));
      bytes = grey.Row(0);
    }
    const uint32_t grey_flip = cut.colour != 0 ? 0 : flip;
    uint32_t* const words = &line.pixels[y * row_words];
    for (size_t word = 0; word < row_words; ++word, bytes += 4) {
      words[word] =
          (uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3]) ^ grey_flip;
    }
    words[row_words - 1] &= UINT32_MAX << 8 * (4 * row_words - scaled.width);
  }
  FindLevels(&line.pixels[scaled.height / 2 * row_words], scaled.width, integer, line);
  return line;
}

}  // namespace tessocl::lines
