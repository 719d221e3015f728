// SPDX-License-Identifier: Apache-2.0
//
// The stage "rule_edges": the nearest vertical line on each side of a box, among those at its
// height. A halftone has thousands of short ones.

#include "layout/box_cells.h"

namespace tessocl {
namespace boxes {
namespace {

constexpr int kBand = 64;

// The lines by the bands of the page that they reach into.
class Bands {
 public:
  Bands(const TessOclRuledPage& page, const Records<TessOclLine>& lines)
      : page_(page), lines_(lines), bands_(BandOf(page.box.top) + 1), all_(lines.count) {
    for (int number = 0; number < lines.count; ++number) {
      all_[number] = number;
      const TessOclLine& line = lines.data[number];
      for (int band = max(BandOf(line.start_y) - 1, 0); band <= BandOf(line.end_y); ++band) {
        bands_[band].push_back(number);
      }
    }
  }

  TessOclEdges EdgesOf(const TessOclBox& box) const {
    const int band = BandOf(box.bottom);
    const std::vector<int>& near = BandOf(box.top) > band + 1 ? all_ : bands_[band];
    if (near.empty()) {
      return {page_.box.left, page_.box.right, page_.box.left, page_.box.right};
    }
    const int middle = (box.left + box.right) / 2;
    return {Nearest<-1>(box, box.left, near), Nearest<1>(box, box.right, near),
            Nearest<-1>(box, middle, near), Nearest<1>(box, middle, near)};
  }

 private:
  int BandOf(int y) const {
    return (clamp<int>(y, page_.box.bottom, page_.box.top) - page_.box.bottom) / kBand;
  }

  int64_t KeyAt(int x, int y) const {
    return int64_t{x} * page_.vertical_y - int64_t{y} * page_.vertical_x;
  }

  static int XAt(const TessOclLine& line, int y) {
    // The line has some height. The product wraps around as Tesseract's does.
    return static_cast<int>(static_cast<uint32_t>(y - line.start_y) * (line.end_x - line.start_x)) /
               (line.end_y - line.start_y) +
           line.start_x;
  }

  // The result of TabFind::RightTabForBox if kWay is 1, and of LeftTabForBox if it is -1. Those
  // only consider a range of keys.
  template <int kWay>
  int Nearest(const TessOclBox& box, int x, const std::vector<int>& near) const {
    const int y = (box.top + box.bottom) / 2;
    const int64_t above = KeyAt(x, (y + page_.box.top) / 2);
    const int64_t below = KeyAt(x, (y + page_.box.bottom) / 2);
    const TessOclLine* const lines = lines_.data;
    // The range starts at the first line whose key is far enough that way, or else at the last.
    const auto before = [&](int number) {
      return kWay > 0 ? lines[number].key < min(above, below) && number < lines_.count - 1
                      : lines[number].key <= max(above, below) || number == 0;
    };
    auto at =
        std::partition_point(near.begin(), near.end(), before) - near.begin() - (kWay < 0 ? 1 : 0);
    int edge = kWay > 0 ? page_.box.right : page_.box.left;
    for (const TessOclLine* best = nullptr; at >= 0 && at < static_cast<ptrdiff_t>(near.size());
         at += kWay) {
      const TessOclLine* const line = lines + near[at];
      // It ends with the first line that is too far beyond the best, at whatever height.
      if (best != nullptr &&
          kWay * (int64_t{line[-kWay].key} - best->key) > std::abs(above - below)) {
        break;
      }
      if (min(box.top, line->end_y) <= max(box.bottom, line->start_y)) {
        continue;
      }
      if (const int line_x = XAt(*line, y);
          kWay * (line_x - x) >= 0 && (best == nullptr || kWay * (line_x - edge) < 0)) {
        best = line;
        edge = line_x;
      }
    }
    return edge;
  }

  const TessOclRuledPage page_;
  const Records<TessOclLine> lines_;
  std::vector<std::vector<int>> bands_;  // Those that reach into a band or the next.
  std::vector<int> all_;
};

void Native(Call& call) {
  const auto page = OnlyRecord<TessOclRuledPage>(call, "page");
  const Records<TessOclLine> lines(call, "lines");
  const Records<TessOclBox> boxes(call, "boxes");
  // In another order, Tesseract's answer depends on where its last search ended.
  Require(
      page.box.bottom <= page.box.top &&
          std::is_sorted(lines.begin(), lines.end(),
                         [](const TessOclLine& a, const TessOclLine& b) { return a.key < b.key; }),
      "the page has no height, or its lines are out of order");
  const Bands bands(page, lines);
  std::transform(boxes.begin(), boxes.end(),
                 MakeRecords<TessOclEdges>(call, "edges", TESSOCL_INTS, boxes.count),
                 [&](const TessOclBox& box) { return bands.EdgesOf(box); });
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  std::minstd_rand random(seed + 1);
  sample.AddInput("page", TESSOCL_INTS, std::vector<TessOclRuledPage>{{{0, 0, 200, 200}, 0, 1}});
  sample.AddInput("lines", TESSOCL_INTS,
                  std::vector<TessOclLine>{{50, 0, 52, 120, 51}, {140, 80, 140, 200, 140}});
  sample.AddInput("boxes", TESSOCL_INTS, SampleBoxes(random, {20, 0, 0, 10, 10}, 30));
  sample.AddResult("edges", TESSOCL_INTS);
}

}  // namespace
}  // namespace boxes

extern const ArrayStage kRuleEdges = {
    {"rule_edges", false, nullptr, 5e-6}, boxes::Native, boxes::Sample};

}  // namespace tessocl
