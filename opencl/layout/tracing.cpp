// SPDX-License-Identifier: Apache-2.0
//
// An outline takes an edge downwards if black follows that edge, and else upwards. Between two
// edges it runs along the border of two rows. On such a border the edges of both rows pair off from
// left to right, so one merge of the rows links them all. Each outline is then followed once
// around, from its first edge.

#include <cstdlib>
#include <utility>

#include "common/huge_pages.h"
#include "layout/outlines.h"

namespace tessocl::shapes {
namespace {

// Tesseract's chain codes.
enum Heading : uint8_t { kLeft, kDown, kRight, kUp };

class Tracer {
 public:
  explicit Tracer(const BinaryPage& page) : starts_(page.height + 1) {
    size_t count = 0;
    const auto end_row = [&] {
      edges_[count++] = {kRowEnd, ~0};
      edges_[count++] = {kRowEnd, ~0};
    };
    // So that the first row is like the others, a white one comes before it.
    edges_.resize(page.size() / 2 + 2);
    end_row();
    for (int row = 0; row <= page.height; ++row) {
      if (edges_.size() < count + page.width + 4) {
        const size_t all = count + CountEdgesFrom(page, row);
        Require(all < 1 << 27, "the page has too many outlines");
        edges_.reserve(all + page.width + 4);
        AdviseHugePages(edges_.data(), edges_.capacity() * sizeof(Edge));
        edges_.resize(edges_.capacity());
        tracing_.reserve(2 * all);
        AdviseHugePages(tracing_.data(), tracing_.capacity() * sizeof tracing_[0]);
      }
      starts_[row] = static_cast<int>(count);
      count = row < page.height ? ListEdges(page, row, count) : count;
      end_row();
      Link(row > 0 ? starts_[row - 1] : 0, starts_[row]);
    }
  }

  Tracing Run() {
    for (int row = 0; row + 1 < static_cast<int>(starts_.size()); ++row) {
      for (int edge = starts_[row]; edge < starts_[row + 1]; ++edge) {
        if (edges_[edge].link >= 0) {
          Follow(edge, row);
        }
      }
    }
    return std::move(tracing_);
  }

 private:
  // A row has an even number of them, so those with an odd index are taken upwards.
  struct Edge {
    int32_t key;   // Twice its x, plus 1 if it is taken upwards.
    int32_t link;  // The next edge. Once it was followed, the complement of its outline's number.
  };
  static constexpr int32_t kRowEnd = INT32_MAX;
  // Steps that are written at once, whether or not the stretch has that many.
  static constexpr int kStride = 16;

  // With the rows' ends. A screened page has so many that growing in steps would cost more.
  static size_t CountEdgesFrom(const BinaryPage& page, int top) {
    size_t count = 2 * (page.height + 1 - top);
    for (int row = top; row < page.height; ++row) {
      for (int column = 0; column <= page.words(); ++column) {
        const uint32_t word = page.Get(column, row);
        count += CountBits(word ^ (page.Get(column - 1, row) << 31 | word >> 1));
      }
    }
    return count;
  }

  size_t ListEdges(const BinaryPage& page, int row, size_t count) {
    Edge* const edges = edges_.data();
    uint32_t before = 0;
    const auto list = [&](int column, uint32_t word) {
      for (uint32_t bits = word ^ (before << 31 | word >> 1); bits != 0; ++count) {
        const int bit = __builtin_clz(bits);
        edges[count].key = 2 * (32 * column + bit) + static_cast<int>(count % 2);
        bits ^= kLeftPixel >> bit;
      }
      before = word;
    };
    const uint32_t* const words = page.Row(row);
    const int last = page.words() - 1;
    for (int column = 0; column < last; ++column) {
      list(column, words[column]);
    }
    list(last, page.Get(last, row));
    list(last + 1, 0);
    return count;
  }

  // At one x the downward edge comes first, since black pixels that touch at a corner belong
  // together. There is no branch on the data: its outcome would be close to random.
  void Link(int upper, int lower) {
    Edge* const edges = edges_.data();
    while (std::min(edges[upper].key, edges[lower].key) != kRowEnd) {
      std::array<int, 2> pair{};
      int from_upper = 0;
      for (int& edge : pair) {
        from_upper = static_cast<int>(edges[upper].key <= edges[lower].key);
        edge = lower + ((upper - lower) & -from_upper);
        upper += from_upper;
        lower += 1 - from_upper;
      }
      // An edge leads to this border if it comes down from above, or up from below.
      const int swap = (pair[0] ^ pair[1]) & -((pair[1] ^ from_upper) & 1);
      edges[pair[0] ^ swap].link = pair[1] ^ swap;
    }
  }

  void Follow(int first, int top) {
    Edge* const edges = edges_.data();
    uint8_t* const headings = headings_.data();
    const int mark = ~static_cast<int>(offsets_.size());
    const int start_x = edges[first].key / 2;
    Box box = {start_x, top, start_x, top};
    int64_t area = 0;
    int last = first;
    int length = 0;
    int edge = first;
    int y = top + first % 2;
    do {
      const int next = std::exchange(edges[edge].link, mark);
      const int x = edges[edge].key >> 1;
      const int stretch = (edges[next].key >> 1) - x;
      const int upwards = 2 * (edge & 1) - 1;
      y -= upwards;
      area += upwards * x;
      box = {std::min(box.left, x), top, std::max(box.right, x), std::max(box.bottom, y)};
      last = std::max(last, edge);
      headings[length] = kRight + upwards;
      const int end = std::min(length + 1 + std::abs(stretch), kLongestOutline + 1);
      do {
        std::memset(headings + length + 1, stretch > 0 ? kRight : kLeft, kStride);
        length += kStride;
      } while (length + 1 < end);
      length = end;
      edge = next;
    } while (edge != first);

    const bool kept = length >= kShortestOutline && length <= kLongestOutline;
    offsets_.push_back(kept ? static_cast<int>(tracing_.size()) : -1);
    if (kept) {
      Record({box, start_x, length, static_cast<int32_t>(area), last, Beside(first)}, first % 2);
    }
  }

  int Beside(int edge) const {
    while (edges_[--edge].key != kRowEnd) {
      if (const int offset = offsets_[~edges_[edge].link]; offset >= 0) {
        return 2 * offset + 1 - edge % 2;
      }
    }
    return -1;
  }

  // A hole begins at the end of its first edge, so that step becomes its last.
  void Record(const Traced& traced, int hole) {
    const size_t offset = tracing_.size();
    tracing_.resize(offset + kTracedWords + StepWords(traced.length));
    std::memcpy(&tracing_[offset], &traced, sizeof traced);
    headings_[traced.length] = kUp;
    uint8_t* const headings = headings_.data() + hole;
    std::fill_n(headings + traced.length, 3, 0);
    auto* const bytes = reinterpret_cast<uint8_t*>(&tracing_[offset + kTracedWords]);
    for (int i = 0, length = traced.length; i < length; i += 4) {
      const uint8_t* const four = headings + i;
      bytes[i / 4] = four[0] | four[1] << 2 | four[2] << 4 | four[3] << 6;
    }
  }

  std::vector<Edge> edges_;  // Two with kRowEnd follow each row's.
  std::vector<int> starts_;
  std::vector<int> offsets_;  // Of each outline's record, or -1 if it was dropped.
  std::vector<uint8_t> headings_ = std::vector<uint8_t>(kLongestOutline + 2 * kStride);
  Tracing tracing_;
};

}  // namespace

Tracing Trace(const BinaryPage& page) {
  return Tracer(page).Run();
}

}  // namespace tessocl::shapes
