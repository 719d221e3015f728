// SPDX-License-Identifier: Apache-2.0
//
// The stage "pictures" gives the "mask" of Tesseract's FindImages, for a page of at least 200
// pixels a side. A picture is the ink that is connected with a solid patch, as far as two coarser
// views of it confirm that. It has no kernels: most pages have no such patch, which one pass shows.

#include "layout/bitmap.h"
#include "layout/seed_fill.h"

namespace tessocl::shapes {
namespace {

struct Plane : Extent {
  explicit Plane(Extent extent) : Extent(extent), pixels(size()) {}
  BinaryPage View() const { return {*this, pixels.data()}; }
  uint32_t* Row(int row) { return &pixels[static_cast<size_t>(row) * words()]; }

  std::vector<uint32_t> pixels;
};

// Every second bit, from the highest on.
constexpr uint32_t Halved(uint64_t bits) {
  bits = bits >> 1 & 0x5555555555555555;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>(bits | bits >> 16);
}

// Each of 16 bits twice.
constexpr uint32_t Doubled(uint32_t bits) {
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return ((bits | bits << 1) & 0x55555555) * 3;
}

// A pixel is black if at least kRank of its four are. An odd row or column at the end is dropped.
template <int kRank>
Plane Reduced(const BinaryPage& image) {
  Plane half({image.width / 2, image.height / 2});
  const int columns = half.words();
  const int last = image.words() - 1;
  for (int row = 0; row < half.height; ++row) {
    const uint32_t* const upper = image.Row(2 * row);
    const uint32_t* const lower = image.Row(2 * row + 1);
    uint32_t* const result = half.Row(row);
    for (int column = 0; column < columns; ++column) {
      const int second = std::min(2 * column + 1, last);
      const uint64_t a = uint64_t{upper[2 * column]} << 32 | upper[second];
      const uint64_t b = uint64_t{lower[2 * column]} << 32 | lower[second];
      const uint64_t any = a | b;
      const uint64_t both = a & b;
      result[column] = Halved(kRank == 1   ? any | any << 1
                              : kRank == 3 ? (both & any << 1) | (any & both << 1)
                                           : both & both << 1);
    }
  }
  return half;
}

// A word of the image after it was doubled in size that many times.
uint32_t Enlarged(const SparseImage& image, int times, int column, int row) {
  const int pixels = 32 >> times;
  uint32_t bits = image.Get(column >> times, row >> times);
  if (bits == 0 || bits == kAllPixels) {
    return bits;
  }
  bits = bits << column % (1 << times) * pixels >> (32 - pixels);
  for (int i = 0; i < times; ++i) {
    bits = Doubled(bits);
  }
  return bits;
}

// Calls visit(column, row, bits) for the words of that larger image that have black pixels.
template <typename Visit>
void ForEachEnlarged(const SparseImage& image, int times, const Visit& visit) {
  image.ForEach([&](int column, int row, uint32_t /*bits*/) {
    for (int x = column << times; x < (column + 1) << times; ++x) {
      const uint32_t bits = Enlarged(image, times, x, row << times);
      for (int y = row << times; y < (row + 1) << times && bits != 0; ++y) {
        visit(x, y, bits);
      }
    }
  });
}

// The result of pixGenerateHalftoneMask for the page at half its size.
SparseImage FindHalftones(const BinaryPage& page) {
  const Plane half = Reduced<1>(page);
  Bitmap solid(Reduced<4>(Reduced<4>(half.View()).View()).View(), 5);
  solid.Open(5);
  SparseImage patches(solid);
  ForEachWordOf(solid.box(), [&](int column, int row, uint32_t /*bits*/) {
    patches.Add(column, row, solid.Row(row)[column]);
  });
  SparseImage seeds({4 * solid.width, 4 * solid.height});
  ForEachEnlarged(patches, 2,
                  [&](int column, int row, uint32_t bits) { seeds.Add(column, row, bits); });
  if (seeds.IsBlank()) {
    return seeds;
  }
  Bitmap closed(half.View(), 4);
  closed.Close(4);
  return SeedFill<4>(seeds, [&](int column, int row) { return closed.Row(row)[column]; });
}

// The page's ink that is connected with the halftones. Most of it lies within them, so the fill
// begins only next to the rest.
SparseImage FindFringes(const BinaryPage& page, const SparseImage& halftones) {
  SparseImage seeds({2 * halftones.width, 2 * halftones.height});
  const auto loose = [&](int column, int row) {
    return page.Get(column, row) & ~Enlarged(halftones, 1, column, row);
  };
  const auto plant = [&](int column, int row, uint32_t bits) {
    if (seeds.Holds(column, row)) {
      seeds.Add(column, row, bits & Enlarged(halftones, 1, column, row));
    }
  };
  Dilated(halftones, 1).ForEach([&](int column, int row, uint32_t near) {
    if (near == halftones.Get(column, row) && column + 1 < halftones.words()) {
      return;
    }
    for (int y = 2 * row; y < 2 * row + 2; ++y) {
      for (int x = 2 * column; x < 2 * column + 2; ++x) {
        const uint32_t ink = loose(x, y);
        for (int next = y - 1; next <= y + 1 && ink != 0; ++next) {
          TouchRow(x, next, ink, plant);
        }
      }
    }
  });
  return SeedFill<8>(seeds, [&](int column, int row) {
    return loose(column, row) | (seeds.Get(column, row) & page.Get(column, row));
  });
}

// What both views confirm, at a sixteenth of the size. It ends with the last whole square of 128
// pixels.
SparseImage Confirm(const SparseImage& halftones, const SparseImage& fringes) {
  Plane half(halftones);
  halftones.ForEach([&](int column, int row, uint32_t bits) { half.Row(row)[column] = bits; });
  fringes.ForEach([&](int column, int row, uint32_t bits) {
    half.Row(row / 2)[column / 2] |= Halved(bits | bits << 1) << (column % 2 == 0 ? 16 : 0);
  });
  const Plane quarter = Reduced<1>(half.View());
  const SparseImage fine = Dilated(Sparse(Reduced<3>(Reduced<3>(quarter.View()).View()).View()), 2);
  Plane coarse = Reduced<1>(Reduced<1>(quarter.View()).View());
  for (int i = 0; i < 3; ++i) {
    coarse = Reduced<3>(coarse.View());
  }
  SparseImage both({8 * coarse.width, 8 * coarse.height});
  ForEachEnlarged(Dilated(Sparse(coarse.View()), 2), 3, [&](int column, int row, uint32_t bits) {
    both.Add(column, row, bits & fine.Get(column, row));
  });
  return Dilated(both, 1);
}

void Native(Call& call) {
  const BinaryPage page(call);
  Require(std::min(page.width, page.height) >= 200, "the page is too small for pictures");
  const SparseImage halftones = FindHalftones(page);
  auto* const mask = static_cast<uint32_t*>(call.Make("mask", TESSOCL_WORDS, 4 * page.size()));
  Require(mask != nullptr, "the call asks for no mask");
  std::fill_n(mask, page.size(), 0);
  if (halftones.IsBlank()) {
    return;
  }
  const SparseImage fringes = FindFringes(page, halftones);
  const SparseImage confirmed = Confirm(halftones, fringes);
  const size_t stride = page.words();
  const auto paint = [&](int column, int row, uint32_t bits) {
    const bool beyond = 2 * column >= confirmed.width || row >= 16 * confirmed.height;
    mask[row * stride + column] |= beyond ? bits : bits & Enlarged(confirmed, 4, column, row);
  };
  ForEachEnlarged(halftones, 1, paint);
  fringes.ForEach(paint);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  AddSamplePage(sample, 10 * seed + 9, SamplePurpose::kTest);
  sample.AddResult("mask", TESSOCL_WORDS);
}

}  // namespace

extern const ArrayStage kPicturesStage = {{"pictures", false, nullptr, 4e-7}, Native, Sample};

}  // namespace tessocl::shapes
