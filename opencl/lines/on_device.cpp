// SPDX-License-Identifier: Apache-2.0

#include "lines/on_device.h"

#include <algorithm>

namespace tessocl::lines {
namespace {

// Cut in oclkernels/lines.cl.
struct Record {
  Cut cut;
  uint32_t first_word;
  uint32_t finished;
};

constexpr double kTapCost = 30;
constexpr size_t kLevelGroupSize = 128;

}  // namespace

void DeviceLine::MakeAll(Lane& lane, std::vector<Order> orders, bool integer,
                         const Buffer& lines) const {
  const auto own = [](const Order& order) { return static_cast<const DeviceLine*>(order.maker); };
  std::stable_sort(orders.begin(), orders.end(), [&](const Order& a, const Order& b) {
    return std::less<>()(own(a)->page_, own(b)->page_);
  });
  std::vector<Record> records;
  size_t words = 0;
  for (const Order& order : orders) {
    const Cut& cut = own(order)->cut_;
    records.push_back({cut, static_cast<uint32_t>(words), static_cast<uint32_t>(order.offset)});
    words += cut.row_words() * cut.down.to;
  }
  Require(words < size_t{1} << 28, "the lines have too many pixels");
  const Buffer scaled = lane.Scratch(kLargeSlot, 16 * words);
  const Buffer cuts = lane.Temporary(BytesOf(records).size);
  lane.Upload(cuts, {BytesOf(records)});

  for (size_t first = 0, end = 0; first < orders.size(); first = end) {
    const DevicePage& page = *own(orders[first])->page_;
    double most_taps = 0;
    for (; end < orders.size() && own(orders[end])->page_ == &page; ++end) {
      const Cut& cut = records[end].cut;
      most_taps = std::max(most_taps, (cut.across.step / 16.0 + 2) * (cut.down.step / 16.0 + 2));
    }
    const size_t end_word = end < orders.size() ? records[end].first_word : words;
    lane.RunItems(
        {*program_, "scale_lines"}, 4 * (end_word - records[first].first_word),
        kTapCost * most_taps,
        {page.buffer, page.shape.row_words(), page.shape.depth, cuts, first, end - first, scaled});
  }
  lane.RunItems({*program_, "finish_lines"}, words, 4 * 25 * kTapCost,
                {cuts, records.size(), scaled, lines});
  lane.Run({*program_, "level_lines"}, {records.size(), kLevelGroupSize, kWidestLine * kTapCost},
           {cuts, integer, lines});
}

}  // namespace tessocl::lines
