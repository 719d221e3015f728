// SPDX-License-Identifier: Apache-2.0

#include "layout/rules.h"

#include "layout/seed_fill.h"

namespace tessocl::shapes {
namespace {

// Of pixDistanceFunction in 8 bits.
constexpr int kFarthest = 255;

// The 32 pixels from x on, which is at least -32.
template <typename GetWord>
uint32_t PixelsFrom(const GetWord& get, int x, int row) {
  const int column = (x + 32) / 32 - 1;
  const uint64_t two = uint64_t{get(column, row)} << 32 | get(column + 1, row);
  return static_cast<uint32_t>(two >> (32 - (x + 32) % 32));
}

// Whether all is black up to a city-block distance of `radius` around some pixel of the run.
bool HoldsDiamond(const SparseImage& image, const Run& run, int radius) {
  const auto get = [&](int column, int row) { return image.Get(column, row); };
  for (int x = run.left + radius; x < run.right - radius; x += 32) {
    uint32_t centres = PixelsWithin(0, 0, run.right - radius - x);
    for (int rows = radius; rows > 0 && centres != 0; --rows) {
      for (int shift = rows - radius; shift <= radius - rows && centres != 0; ++shift) {
        centres &= PixelsFrom(get, x + shift, run.row - rows);
        centres &= PixelsFrom(get, x + shift, run.row + rows);
      }
    }
    if (centres != 0) {
      return true;
    }
  }
  return false;
}

size_t CountComponentsIn(const SparseImage& image, const Box& box) {
  std::vector<Run> runs;
  ForEachWordOf(box, [&](int column, int row, uint32_t bits) {
    AddRuns(runs, column, row, image.Get(column, row) & bits);
  });
  return FindComponents(runs).size();
}

Box Grown(const Box& box, int across, int down) {
  return {box.left - across, box.top - down, box.right + across, box.bottom + down};
}

void AddTo(SparseImage& sum, const SparseImage& more) {
  more.ForEach([&](int column, int row, uint32_t bits) { sum.Add(column, row, bits); });
}

}  // namespace

std::vector<Piece> FindPieces(const SparseImage& lines) {
  std::vector<Run> runs = lines.Runs();
  std::vector<Piece> pieces;
  for (const Box& box : FindComponents(runs)) {
    pieces.push_back({box, 2});
  }
  for (const Run& run : runs) {
    int& thickness = pieces[run.component].thickness;
    while (thickness < 2 * kFarthest && HoldsDiamond(lines, run, thickness / 2)) {
      thickness += 2;
    }
  }
  return pieces;
}

SparseImage Crossings(const SparseImage& vertical, const SparseImage& horizontal) {
  SparseImage both{Extent(vertical)};
  horizontal.ForEach([&](int column, int row, uint32_t bits) {
    both.Add(column, row, bits & vertical.Get(column, row));
  });
  return both;
}

// A fill reaches a pixel no sooner than from the last seed on its way. So it is enough to explore
// from the pieces up to the first seeds, and to fill within that.
SparseImage FindOtherInk(const BinaryPage& page, const Planes& candidates, Axis axis,
                         const std::vector<Piece>& pieces) {
  const auto rest = [&](int column, int row) {
    const uint32_t ink = page.Get(column, row);
    return ink == 0 ? 0 : ink & ~candidates[0].Get(column, row) & ~candidates[1].Get(column, row);
  };
  // The erosion's origin is at half its length.
  const auto eroded = [&](int column, int row, uint32_t bits) {
    const uint64_t wide = axis != kVertical
                              ? 0
                              : uint64_t{rest(column - 1, row)} << 48 | uint64_t{bits} << 16 |
                                    rest(column + 1, row) >> 16;
    for (int shift = -kResidue / 2; shift < kResidue / 2 && bits != 0; ++shift) {
      bits &= axis == kVertical ? static_cast<uint32_t>(wide >> (16 - shift))
                                : rest(column, row + shift);
    }
    return bits;
  };
  SparseImage known(page);
  SparseImage seeds(page);
  SparseImage unsure(page);
  std::vector<Word> waiting;
  const auto explore = [&](int column, int row, uint32_t bits) {
    if ((page.Get(column, row) & bits) == 0) {
      return;
    }
    uint32_t ink = known.Get(column, row);
    if (ink == 0 && (ink = rest(column, row)) != 0) {
      known.Add(column, row, ink);
      seeds.Add(column, row, eroded(column, row, ink));
    }
    const uint32_t open = ink & ~seeds.Get(column, row) & ~unsure.Get(column, row);
    if ((bits & open) != 0) {
      bits = RunsWith(bits & open, open);
      unsure.Add(column, row, bits);
      waiting.push_back({static_cast<uint16_t>(column), static_cast<uint16_t>(row), bits});
    }
  };
  for (const auto& [box, thickness] : pieces) {
    ForEachWordOf(page.Clip(Grown(box, thickness, thickness)), explore);
    while (!waiting.empty()) {
      const Word word = waiting.back();
      waiting.pop_back();
      for (int row = word.row - 1; row <= word.row + 1; ++row) {
        TouchRow(word.column, row, word.bits, explore);
      }
    }
  }
  SparseImage other =
      SeedFill<8>(seeds, [&](int column, int row) { return known.Get(column, row); });
  candidates[1 - axis].ForEach([&](int column, int row, uint32_t bits) {
    other.Add(column, row, bits & ~candidates[axis].Get(column, row));
  });
  return other;
}

void DropFalseLines(SparseImage& lines, const std::vector<Piece>& pieces,
                    const SparseImage& other_ink, const SparseImage& crossings, int resolution) {
  for (const auto& [box, thickness] : pieces) {
    const int width = box.right - box.left;
    const int height = box.bottom - box.top;
    int64_t ink = 0;
    ForEachWordOf(width > height ? Grown(box, 0, thickness) : lines.Clip(Grown(box, thickness, 0)),
                  [&](int column, int row, uint32_t bits) {
                    ink += CountBits(other_ink.Get(column, row) & bits);
                  });
    const bool blot = thickness > kThick && std::min(width, height) >= kThick &&
                      std::max(width, height) < ThickLength(resolution);
    if (blot || (4 * ink > width * height && CountComponentsIn(crossings, box) < 2)) {
      lines.Remove(box);
    }
  }
}

std::vector<TessOclSegment> CutIntoSegments(SparseImage& lines, Axis axis,
                                            const SparseImage& crossings) {
  lines.ForEach([&](int column, int row, uint32_t /*bits*/) {
    const int place = axis == kVertical ? row : 32 * column + 31;
    const int past = place % kSegmentLength;
    if (place >= kSegmentLength && past < (axis == kVertical ? 1 : 32)) {
      lines.Remove(column, row, axis == kVertical ? kAllPixels : uint32_t{1} << past);
    }
  });
  std::vector<Run> runs = lines.Runs();
  std::vector<TessOclSegment> segments;
  for (const Box& box : FindComponents(runs)) {
    segments.push_back({box, static_cast<int32_t>(CountComponentsIn(crossings, box))});
  }
  return segments;
}

SparseImage WithResidue(const BinaryPage& page, const SparseImage& lines,
                        const SparseImage& other_ink) {
  SparseImage erased = SeedFill<8>(Dilated(lines, 1), [&](int column, int row) {
    return page.Get(column, row) & ~lines.Get(column, row) & ~other_ink.Get(column, row);
  });
  AddTo(erased, lines);
  return erased;
}

void AddCrossingsResidue(const BinaryPage& page, const SparseImage& crossings,
                         SparseImage& erased) {
  AddTo(erased, SeedFill<8>(Dilated(crossings, 2), [&](int column, int row) {
          return page.Get(column, row) & ~erased.Get(column, row);
        }));
}

}  // namespace tessocl::shapes
