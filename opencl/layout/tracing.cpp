// SPDX-License-Identifier: Apache-2.0
//
// Follows each outline once around, from its first corner in raster order. Black pixels that touch
// at a corner belong together. A corner has the number of the pixel to its lower right.

#include "layout/bitmap.h"
#include "layout/outlines.h"

namespace tessocl::shapes {
namespace {

// Tesseract's chain codes.
enum Heading : uint8_t { kLeft, kDown, kRight, kUp };

class Tracer {
 public:
  explicit Tracer(const BinaryPage& page)
      : image_(page, 1),
        words_(image_.Row(0)),
        stride_(image_.stride()),
        passed_(stride_ * (page.height + 1)),
        edges_(stride_ * page.height) {
    const auto row = static_cast<int>(32 * stride_);
    const std::array<int, 4> moves = {-1, row, 1, -row};
    // In raster order, the pixels at a corner count 8, 4, 2 and 1.
    constexpr std::array<int, 4> kOnLeft = {2, 1, 4, 8};
    for (int pixels = 0; pixels < 16; ++pixels) {
      for (int heading = 0; heading < 4; ++heading) {
        const int right_turn = (heading + 3) % 4;
        const int next = (pixels & kOnLeft[right_turn]) != 0 ? right_turn
                         : (pixels & kOnLeft[heading]) != 0  ? heading
                                                             : (heading + 1) % 4;
        const bool could_begin =
            (heading == kLeft && next == kDown) || (heading == kUp && next == kRight);
        turns_[4 * pixels + heading] = {moves[next], static_cast<uint8_t>(next), could_begin};
      }
    }
    uint32_t count = 0;
    for (size_t word = 0; word < edges_.size(); ++word) {
      const uint32_t bits = words_[word] ^ Shifted(words_ + word);
      edges_[word] = {bits, count};
      count += CountBits(bits);
    }
    owners_.resize(count, -1);
  }

  Tracing Run() {
    for (size_t word = 0; word < edges_.size(); ++word) {
      if (edges_[word].bits == 0) {
        continue;
      }
      const uint32_t here = words_[word];
      const uint32_t* const above = words_ + word - stride_;
      const uint32_t corners =
          edges_[word].bits & ((here & ~(*above | Shifted(above))) | (~here & *above));
      while ((corners & ~passed_[word]) != 0) {
        const int bit = __builtin_clz(corners & ~passed_[word]);
        Follow(32 * word + bit, (here << bit >> 31) != 0 ? kLeft : kUp);
      }
    }
    return std::move(tracing_);
  }

 private:
  struct Turn {
    int move;
    uint8_t heading;
    bool could_begin;
  };
  struct Edges {
    uint32_t bits;
    uint32_t before;  // How many the earlier words have.
  };

  // Each pixel's left neighbour.
  static uint32_t Shifted(const uint32_t* word) { return word[-1] << 31 | *word >> 1; }

  // The pixel before `at`, and that one.
  static unsigned TwoPixels(const uint32_t* words, size_t at) {
    const uint32_t* const word = words + at / 32;
    return (uint64_t{word[-1]} << 32 | *word) >> (31 - at % 32) & 3;
  }

  size_t NumberOfEdge(size_t at) const {
    const Edges edges = edges_[at / 32];
    return edges.before + CountBits(edges.bits & ~(kAllPixels >> at % 32));
  }

  void Follow(size_t first, unsigned heading) {
    const uint32_t* const words = words_;
    const uint32_t* const words_above = words_ - stride_;
    uint32_t* const passed = passed_.data();
    uint8_t* const headings = headings_.data();
    size_t at = first;
    size_t length = 0;
    do {
      const Turn turn =
          turns_[16 * TwoPixels(words_above, at) + 4 * TwoPixels(words, at) + heading];
      passed[at / 32] |= static_cast<uint32_t>(turn.could_begin) << (31 - at % 32);
      heading = turn.heading;
      headings[std::min<size_t>(length++, kLongestOutline)] = turn.heading;
      at += turn.move;
    } while (at != first);
    if (length >= kShortestOutline && length <= kLongestOutline) {
      Record(first, static_cast<int>(length));
    }
  }

  void Record(size_t first, int length) {
    const size_t row = 32 * stride_;
    const int start_x = static_cast<int>(first % row);
    const int top = static_cast<int>(first / row);
    // The vertical steps, listed without a branch.
    size_t count = 0;
    for (int i = 0, x = start_x, y = top; i < length; ++i) {
      constexpr std::array<int8_t, 5> kMoves = {0, -1, 0, 1, 0};
      const unsigned heading = headings_[i];
      const int next_y = y - kMoves[heading];
      steps_[count] = {static_cast<int16_t>(x), static_cast<int16_t>(std::min(y, next_y)),
                       kMoves[heading]};
      count += heading & 1;
      x += kMoves[heading + 1];
      y = next_y;
    }
    const size_t offset = tracing_.size();
    Traced traced = {{start_x, top, start_x, top}, start_x, length, 0, 0, -1};
    for (size_t i = 0; i < count; ++i) {
      const auto [x, y, upwards] = steps_[i];
      const size_t at = y * row + x;
      traced.box.left = std::min<int>(traced.box.left, x);
      traced.box.right = std::max<int>(traced.box.right, x);
      traced.last_edge = std::max(traced.last_edge, static_cast<int32_t>(at));
      traced.area += upwards * x;
      owners_[NumberOfEdge(at)] = static_cast<int32_t>(2 * offset + (upwards < 0));
    }
    traced.box.bottom = static_cast<int>(traced.last_edge / row) + 1;
    for (size_t edge = NumberOfEdge(first);
         traced.beside < 0 && edge > edges_[top * stride_].before;) {
      traced.beside = owners_[--edge];
    }
    Require(offset < INT32_MAX / 4, "the page has too many outlines");
    tracing_.resize(offset + kTracedWords + StepWords(length));
    std::memcpy(&tracing_[offset], &traced, sizeof traced);
    std::fill_n(&headings_[length], 4, 0);
    auto* const bytes = reinterpret_cast<uint8_t*>(&tracing_[offset + kTracedWords]);
    for (int i = 0; i < length; i += 4) {
      const uint8_t* const four = &headings_[i];
      bytes[i / 4] = four[0] | four[1] << 2 | four[2] << 4 | four[3] << 6;
    }
  }

  struct Step {
    int16_t x;
    int16_t y;
    int32_t upwards;
  };

  const Bitmap image_;
  const uint32_t* const words_;
  const size_t stride_;
  std::array<Turn, 64> turns_{};
  std::vector<uint32_t> passed_;  // The corners at which no new outline can begin.
  std::vector<Edges> edges_;
  std::vector<int32_t> owners_;  // For each edge, what Traced::beside would be.
  std::vector<uint8_t> headings_ = std::vector<uint8_t>(MostSteps() + 4);
  std::vector<Step> steps_ = std::vector<Step>(MostSteps() + 1);
  Tracing tracing_;

  size_t MostSteps() const { return std::min<size_t>(kLongestOutline, 64 * passed_.size()); }
};

}  // namespace

Tracing Trace(const BinaryPage& page) {
  return Tracer(page).Run();
}

}  // namespace tessocl::shapes
