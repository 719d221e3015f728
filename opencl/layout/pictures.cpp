// SPDX-License-Identifier: Apache-2.0
//
// The stage "pictures" gives the "mask" of Tesseract's FindImages, or no bytes if the page has no
// solid patch. A picture is the ink that is connected with such a patch, as far as two coarser
// views of it confirm that.

#include "layout/bitmap.h"
#include "layout/sample_page.h"
#include "layout/seed_fill.h"
#include "layout/word_kernels.h"
#include "oclkernels/embedded.h"

namespace tessocl::shapes {
namespace {

// The sides of pixGenerateHalftoneMask's squares.
constexpr int kPatch = 5;
constexpr int kClosing = 4;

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
  Bitmap solid(Reduced<4>(Reduced<4>(half.View()).View()).View(), kPatch);
  solid.Open(kPatch);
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
  Bitmap closed(half.View(), kClosing);
  closed.Close(kClosing);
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

void CheckSize(Extent page) {
  Require(std::min(page.width, page.height) >= 128, "the page is too small for pictures");
}

void Native(Call& call) {
  const BinaryPage page(call);
  CheckSize(page);
  const SparseImage halftones = FindHalftones(page);
  const size_t size = halftones.IsBlank() ? 0 : page.size();
  auto* const mask = static_cast<uint32_t*>(call.Make("mask", TESSOCL_WORDS, 4 * size));
  if (mask == nullptr || size == 0) {
    return;
  }
  std::fill_n(mask, size, 0);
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

// Most pages have no patch, so the device is asked after five launches.
void RunKernels(StageWork& work) {
  const Extent extent = ExtentOf(work.call);
  CheckSize(extent);
  const DeviceImage page = {extent, work.Source("pixels", TESSOCL_WORDS, 4 * extent.size())};
  WordKernels device(work);
  const auto reduce = [&](const DeviceImage& image, int rank, int times) {
    DeviceImage result = device.NewImage({image.width >> times, image.height >> times});
    device.Launch("reduce_by_rank", result.size(), 40 << 2 * (times - 1),
                  {image.buffer, image.width, image.height, rank, times, result.buffer});
    return result;
  };
  const int any_patch = device.NewCounters();
  const auto open_or_close = [&](const DeviceImage& image, bool close, int side) {
    DeviceImage result = device.NewImage(image);
    device.Launch("open_or_close", image.size(), 400,
                  {image.buffer, image.width, image.height, close, side, device.counters(),
                   any_patch, result.buffer});
    return result;
  };
  const DeviceImage half = reduce(page, 1, 1);
  const DeviceImage patches = open_or_close(reduce(half, 4, 2), false, kPatch);
  if (device.ReadCounters()[any_patch] == 0) {
    work.call.Make("mask", TESSOCL_WORDS, 0);
    return;
  }
  const DeviceImage halftones =
      device.Fill(patches, open_or_close(half, true, kClosing), {4, kFillRounds, 2});
  const DeviceImage whole = device.Fill(halftones, page, {8, kFillRounds, 1});
  const DeviceImage quarter = reduce(whole, 1, 2);
  const DeviceImage fine = reduce(quarter, 3, 2);
  const DeviceImage coarse = reduce(reduce(reduce(quarter, 1, 2), 3, 2), 3, 1);
  const DeviceImage both = device.NewImage({8 * coarse.width, 8 * coarse.height});
  device.Launch("confirm_views", both.size(), 300,
                {coarse.buffer, coarse.width, coarse.height, fine.buffer, fine.width, fine.height,
                 both.buffer});
  const DeviceImage mask = device.NewImage(page);
  device.Launch("paint_pictures", page.size(), 100,
                {whole.buffer, whole.width, whole.height, both.buffer, both.width, both.height,
                 page.width, page.height, mask.buffer});
  work.Deliver("mask", TESSOCL_WORDS, mask.buffer, 4 * page.size());
  device.ReadCounters();
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  AddPage(sample,
          purpose == SamplePurpose::kControl ? ControlOfPictures(seed) : PageOfRules(seed, 300));
  sample.AddResult("mask", TESSOCL_WORDS);
}

}  // namespace

extern const ArrayStage kPicturesStage = {
    {"pictures", false, nullptr, 6e-7},
    Native,
    Sample,
    RunKernels,
    {kernels::kBinaryPage, kernels::kWordImages, kernels::kPictures}};

}  // namespace tessocl::shapes
