// SPDX-License-Identifier: Apache-2.0
//
// The results of Tesseract's SetBlobStrokeWidth. The distance is the city-block distance from white
// within the blob's box, up to 255. A ridge is level along the stroke, and one pixel or two wide
// across it, for an odd or an even width.

#include <cmath>

#include "layout/components.h"
#include "layout/outlines.h"

namespace tessocl::shapes {
namespace {

// How many ridges have each width, across and down.
struct Histograms {
  explicit Histograms(const Box& box) : size(HistogramSize(box)) {
    std::fill_n(across.begin(), size, 0);
    std::fill_n(down.begin(), size, 0);
  }

  Ridges Median(const std::array<int, kWidestStroke + 1>& counts) const {
    Ridges ridges{};
    for (int width = 0; width < size; ++width) {
      ridges.total += counts[width];
    }
    while (2 * ridges.up_to_median < ridges.total) {
      ridges.at_median = counts[++ridges.median];
      ridges.up_to_median += ridges.at_median;
    }
    return ridges;
  }

  int size;
  std::array<int, kWidestStroke + 1> across;
  std::array<int, kWidestStroke + 1> down;
};

// Visits the black pixels alone, since the box of a frame or a rule is most of the page.
void CountInRuns(const BinaryPage& page, const Box& box, Histograms& counts) {
  const std::vector<Run> runs = RunsIn(page, box);
  // A white frame surrounds the box.
  const ptrdiff_t stride = box.right - box.left + 2;
  std::vector<uint8_t> distances(stride * (box.bottom - box.top + 2));
  const auto start = [&](const Run& run) {
    return &distances[(run.row - box.top + 1) * stride + run.left - box.left + 1];
  };
  for (const Run& run : runs) {
    uint8_t* const pixels = start(run);
    for (int i = 0, distance = 0; i < run.right - run.left; ++i) {
      pixels[i] = distance = std::min(distance, std::min<int>(pixels[i - stride], 254)) + 1;
    }
  }
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    uint8_t* const pixels = start(*run);
    for (int i = run->right - run->left, distance = 0; i-- > 0;) {
      pixels[i] = distance =
          std::min(distance + 1, std::min<int>(pixels[i + stride] + 1, pixels[i]));
    }
  }
  for (const Run& run : runs) {
    const uint8_t* pixel = start(run);
    const int y = run.row;
    for (int x = run.left; x < run.right; ++x, ++pixel) {
      const int here = *pixel;
      const int left = pixel[-1];
      const int right = pixel[1];
      const int up = pixel[-stride];
      const int down = pixel[stride];
      // Evaluated in full, as one branch is easier to predict than several.
      const bool across = (left < here) & (right <= here) & ((up == here) | (y == box.top)) &
                          ((down == here) | (y == box.bottom - 1));
      const bool along = (up < here) & (down <= here) & ((left == here) | (x == box.left)) &
                         ((right == here) | (x == box.right - 1));
      if (across && x + 1 < box.right && (right < here || (x + 2 < box.right && pixel[2] < here))) {
        ++counts.across[2 * here - (right < here)];
      }
      if (along && y + 1 < box.bottom &&
          (down < here || (y + 2 < box.bottom && pixel[2 * stride] < here))) {
        ++counts.down[2 * here - (down < here)];
      }
    }
  }
}

constexpr int kTallestInWords = 256;

// The same for a box whose rows fit into a word each. The pixels that are at least n from white are
// the image eroded n - 1 times.
void CountInWords(const BinaryPage& page, const Box& box, Histograms& counts) {
  const int width = box.right - box.left;
  const int height = box.bottom - box.top;
  std::array<std::array<uint64_t, kTallestInWords + 3>, 2> levels;
  uint64_t* deep = levels[0].data();
  uint64_t* deeper = levels[1].data();
  const uint64_t all = ~uint64_t{0} << (64 - width);
  const uint64_t leftmost = uint64_t{1} << 63;
  const uint64_t rightmost = all & ~(all << 1);
  const int shift = box.left % 32;
  const int last = (shift + width - 1) / 32;
  for (int y = 1; y <= height; ++y) {
    const uint32_t* const words = page.Row(box.top + y - 1) + box.left / 32;
    const uint64_t two = uint64_t{words[0]} << 32 | words[std::min(1, last)];
    deep[y] = (two << shift | uint64_t{words[last]} << shift >> 32) & all;
  }
  for (auto& level : levels) {
    level[0] = level[height + 1] = level[height + 2] = 0;
  }
  const auto count = [](uint64_t bits) { return bits == 0 ? 0 : CountBits(bits); };
  for (int distance = 1, more = 1; more != 0; ++distance, std::swap(deep, deeper)) {
    uint64_t any = 0;
    for (int y = 1; y <= height; ++y) {
      any |= deeper[y] = deep[y] & deep[y] << 1 & deep[y] >> 1 & deep[y - 1] & deep[y + 1];
    }
    std::array<int, 4> found{};
    for (int y = 1; y <= height; ++y) {
      const uint64_t here = deep[y] & ~deeper[y];
      const uint64_t up = y == 1 ? all : deep[y - 1] & ~deeper[y - 1];
      const uint64_t down = y == height ? all : deep[y + 1] & ~deeper[y + 1];
      const uint64_t across = here & up & down & ~(deep[y] >> 1) & all << 1;
      found[0] += count(across & ~(deep[y] << 1));
      found[1] += count(across & here << 1 & ~(deep[y] << 2) & all << 2);
      const uint64_t along = here & (here >> 1 | leftmost) & (here << 1 | rightmost) & ~deep[y - 1];
      found[2] += count(y < height ? along & ~deep[y + 1] : 0);
      found[3] += count(y + 1 < height ? along & down & ~deep[y + 2] : 0);
    }
    std::copy_n(found.begin(), 2, &counts.across[2 * distance - 1]);
    std::copy_n(found.begin() + 2, 2, &counts.down[2 * distance - 1]);
    more = any != 0;
  }
}

// STATS::ile spreads a bucket's samples evenly over it.
float Width(const Ridges& ridges) {
  if (ridges.at_median <= 0) {
    return 0;
  }
  const double beyond = ridges.up_to_median - std::max(0.5 * ridges.total, 1.0);
  return static_cast<float>(ridges.median + 1.0 - beyond / ridges.at_median);
}

}  // namespace

BlobRidges FindRidges(const BinaryPage& page, const Box& box) {
  Histograms counts(box);
  const bool small = box.right - box.left <= 64 && box.bottom - box.top <= kTallestInWords;
  (small ? CountInWords : CountInRuns)(page, box, counts);
  return {counts.Median(counts.across), counts.Median(counts.down)};
}

// A direction counts if it has enough samples, or failing both, the most.
void SetStrokeWidths(const BlobRidges& ridges, const Box& box, TessOclMeasures& blob) {
  const int enough = (box.right - box.left + box.bottom - box.top) / 4;
  const int across = ridges[0].total;
  const int down = ridges[1].total;
  const bool vertical = down >= enough || (across < enough && down > across);
  const bool horizontal = across >= enough || (!vertical && across > 2);
  blob.horizontal_stroke = horizontal ? Width(ridges[0]) : 0;
  blob.vertical_stroke = vertical ? Width(ridges[1]) : 0;
}

}  // namespace tessocl::shapes
