// SPDX-License-Identifier: Apache-2.0
//
// What the stages on boxes share: their checked inputs, and the lists of oclkernels/box_cells.cl.
// Files of kernels that are included after this one compile as C++.

#ifndef TESSOCL_LAYOUT_BOX_CELLS_H_
#define TESSOCL_LAYOUT_BOX_CELLS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "stages/stage_work.h"
#include "tessocl/blobs.h"

namespace tessocl::boxes {

using std::clamp, std::fabs, std::max, std::min, std::sqrt;
// NOLINTBEGIN(readability-identifier-naming): they are OpenCL's.
using uint = uint32_t;
using ulong = uint64_t;
#define global
// NOLINTEND(readability-identifier-naming)
#define TESSOCL_INLINE inline __attribute__((always_inline))

#include "oclkernels/box_cells.cl"

// A work-item gives up after so many rows and entries, and the host then does its work.
constexpr int kMostTurns = 4096;

template <typename Record>
struct Records {
  Records(const Call& call, std::string_view name) {
    const Input& input = call.Get(name, TESSOCL_INTS);
    Require(input.bytes % sizeof(Record) == 0 && input.bytes / sizeof(Record) < 1 << 28,
            "an array of the call has no whole number of records, or too many");
    data = static_cast<const Record*>(input.data);
    count = static_cast<int>(input.bytes / sizeof(Record));
  }
  const Record* begin() const { return data; }
  const Record* end() const { return data + count; }
  Bytes bytes() const { return {data, count * sizeof(Record)}; }

  const Record* data;
  int count;
};

template <typename Record>
Record OnlyRecord(const Call& call, std::string_view name) {
  return *static_cast<const Record*>(call.Get(name, TESSOCL_INTS, sizeof(Record)).data);
}

template <typename Record>
Record* MakeRecords(Call& call, std::string_view name, int32_t type, size_t count) {
  auto* const room = static_cast<Record*>(call.Make(name, type, count * sizeof(Record)));
  Require(room != nullptr || count == 0, "the caller does not read a result");
  return room;
}

// Whether it has an area, and sides that Tesseract can measure.
inline bool IsProper(const TessOclBox& box) {
  return (static_cast<unsigned>(box.right - box.left - 1) < 32767) &
         (static_cast<unsigned>(box.top - box.bottom - 1) < 32767);
}

void CheckGrid(const TessOclGrid& grid);
Buffer Uploaded(Lane& lane, Bytes content);

class CellLists {
 public:
  // The first box is at `boxes`, and each next one `stride` bytes on. Unless they spread up, each
  // is in its lowest row alone.
  CellLists(const TessOclGrid& grid, const TessOclBox* boxes, size_t stride, int count,
            bool spread_up);

  BoxCells view() const { return CellsOf(grid_, firsts_.data(), entries_.data()); }
  Bytes firsts() const { return BytesOf(firsts_); }
  Bytes entries() const { return BytesOf(entries_); }
  int LongestList() const;

 private:
  TessOclGrid grid_;
  std::vector<int> firsts_;
  std::vector<CellEntry> entries_;
};

// For samples: lines of letters with dust, rules and frames among them, in the order of a full
// search.
std::vector<TessOclBox> SampleBoxes(std::minstd_rand& random, const TessOclGrid& grid, int count);

}  // namespace tessocl::boxes

#endif  // TESSOCL_LAYOUT_BOX_CELLS_H_
