// SPDX-License-Identifier: Apache-2.0
//
// One axis after the other. Weights are sixteenths, so every sum is a whole number that a float
// holds. The loops of fixed length over local arrays are for the compiler's vectors.

#include "lines/scaling.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tessocl::lines {
namespace {

constexpr int kBatch = Plane::kBatch;

// The source pixels that make one of the result, along one axis.
struct Taps {
  int first = 0;
  int count = 0;
  float total = 0;
  bool at_edge = false;  // Leptonica then takes the first pixel alone, on both axes.
  std::array<float, kMostTaps> weights{};
};

std::vector<Taps> TapsAlong(const Cut::Axis& axis, int stretch) {
  std::vector<Taps> all(axis.to);
  for (int index = 0; index < axis.to; ++index) {
    Taps& taps = all[index];
    // Leptonica finds one end in single precision and the other in double.
    const int begin = static_cast<int>(axis.step * static_cast<float>(index));
    const int end = stretch != 0 ? begin + stretch : static_cast<int>(axis.step * (index + 1.0));
    taps.first = begin / 16;
    taps.total = static_cast<float>(end - begin);
    taps.at_edge = stretch == 0 && end / 16 >= axis.from - 1;
    taps.count = std::min((end - 1) / 16, axis.from - 1) - taps.first + 1;
    for (int tap = 0, reached = begin; tap < taps.count; ++tap) {
      const int next = tap + 1 < taps.count ? 16 * (taps.first + tap + 1) : end;
      taps.weights[tap] = static_cast<float>(next - reached);
      reached = next;
    }
  }
  return all;
}

// Four channels of a pixel, or one column of four grey rows.
using Four = std::array<float, 4>;
using Sums = std::array<uint16_t, kBatch>;

Sums SumDown(const Plane& source, const Taps& down, size_t at) {
  Sums sums{};
  for (int tap = 0; tap < down.count; ++tap) {
    const uint8_t* const bytes = source.Row(down.first + tap) + at;
    const auto weight = static_cast<uint16_t>(down.weights[tap]);
    for (int i = 0; i < kBatch; ++i) {
      sums[i] += weight * bytes[i];
    }
  }
  return sums;
}

void SumColumns(const Plane& source, const std::array<const Taps*, 4>& taps,
                std::vector<Four>& columns) {
  const size_t pixel = source.pixel;
  for (size_t at = 0; at < source.width * pixel; at += kBatch) {
    std::array<float, 4 * kBatch> floats;
    const Sums first = SumDown(source, *taps[0], at);
    if (pixel == 4) {
      std::copy(first.begin(), first.end(), floats.begin());
      std::memcpy(&columns[at / 4], floats.data(), kBatch * sizeof(float));
      continue;
    }
    const Sums second = SumDown(source, *taps[1], at);
    const Sums third = SumDown(source, *taps[2], at);
    const Sums fourth = SumDown(source, *taps[3], at);
    for (size_t i = 0; i < kBatch; ++i) {
      floats[4 * i] = first[i];
      floats[4 * i + 1] = second[i];
      floats[4 * i + 2] = third[i];
      floats[4 * i + 3] = fourth[i];
    }
    std::memcpy(&columns[at], floats.data(), sizeof floats);
  }
}

// A quotient below 256 of such numbers is too far from a whole number to be rounded up to it.
void SumAcross(const std::vector<Four>& columns, const std::vector<Taps>& across, int most_taps,
               Four heights, float rounding, std::array<uint8_t*, 4> rows, size_t pixel) {
  const Four* const sources = columns.data();
  size_t at = 0;
  for (const Taps& taps : across) {
    Four sums = {rounding, rounding, rounding, rounding};
    for (int tap = 0; tap < most_taps; ++tap) {
      const Four& column = sources[taps.first + tap];
      for (int i = 0; i < 4; ++i) {
        sums[i] += taps.weights[tap] * column[i];
      }
    }
    std::array<int32_t, 4> values{};
    for (int i = 0; i < 4; ++i) {
      values[i] = static_cast<int32_t>(sums[i] / (heights[i] * taps.total));
    }
    for (int lane = 0; lane < 4; ++lane) {
      rows[lane][at] = static_cast<uint8_t>(values[lane]);
    }
    at += pixel;
  }
}

Plane Resample(const Plane& source, const Cut& cut) {
  const std::vector<Taps> across = TapsAlong(cut.across, cut.stretch);
  const std::vector<Taps> down = TapsAlong(cut.down, cut.stretch);
  const auto fewer = [](const Taps& a, const Taps& b) { return a.count < b.count; };
  const int most_taps = std::max_element(across.begin(), across.end(), fewer)->count;
  const size_t pixel = source.pixel;
  const bool grey = pixel == 1;
  Plane result(cut.across.to, cut.down.to, !grey);
  std::vector<Four> columns(source.width + kBatch + kMostTaps);
  for (size_t y = 0; y < down.size(); y += 4 / pixel) {
    std::array<const Taps*, 4> taps{};
    std::array<uint8_t*, 4> rows{};
    for (size_t lane = 0; lane < 4; ++lane) {
      const size_t row = grey ? std::min(y + lane, down.size() - 1) : y;
      taps[lane] = &down[row];
      rows[lane] = result.Row(row) + (grey ? 0 : lane);
    }
    SumColumns(source, taps, columns);
    SumAcross(columns, across, most_taps,
              {taps[0]->total, taps[1]->total, taps[2]->total, taps[3]->total},
              static_cast<float>(cut.rounding), rows, pixel);
  }
  for (size_t y = 0; y < down.size(); ++y) {
    for (size_t x = across.size(); x-- > 0 && (down[y].at_edge || across[x].at_edge);) {
      std::copy_n(source.Row(down[y].first) + across[x].first * pixel, pixel,
                  result.Row(y) + x * pixel);
    }
  }
  return result;
}

// As `sharpened` in oclkernels/lines.cl, on all but the border.
template <int kReach, int kPixel>
Plane Sharpen(const Plane& source) {
  constexpr int kMargin = kReach * kPixel;
  constexpr uint16_t kDivisor = kReach == 1 ? 45 : 125;
  constexpr uint16_t kCentreWeight = kReach == 1 ? 54 : 175;
  const int length = source.width * kPixel;
  Plane result = source;
  std::vector<uint16_t> columns(source.stride);
  for (int y = kReach; y < source.height - kReach && length > 2 * kMargin; ++y) {
    for (int x = 0; x < length; x += kBatch) {
      Sums sums{};
      for (int dy = -kReach; dy <= kReach; ++dy) {
        const uint8_t* const bytes = source.Row(y + dy) + x;
        for (int i = 0; i < kBatch; ++i) {
          sums[i] += bytes[i];
        }
      }
      std::memcpy(&columns[x], sums.data(), sizeof sums);
    }
    const uint8_t* const from = source.Row(y);
    uint8_t* const to = result.Row(y);
    for (int x = kMargin; x < length - kMargin; x += kBatch) {
      const uint16_t* const column = &columns[x];
      const uint8_t* const row = from + x;
      std::array<uint8_t, kBatch> results{};
      for (int i = 0; i < kBatch; ++i) {
        uint16_t blur = column[i - kPixel] + column[i] + column[i + kPixel];
        if (kReach == 2) {
          blur = 2 * (blur + column[i - kMargin] + column[i + kMargin]);
        }
        const uint16_t centre = kCentreWeight * row[i] + kDivisor / 2;
        const uint16_t excess = centre > blur ? centre - blur : 0;
        const auto value = static_cast<int16_t>(excess / kDivisor);
        results[i] = value < 255 ? value : 255;
      }
      std::memcpy(to + x, results.data(), kBatch);
    }
    std::memcpy(to + length - kMargin, from + length - kMargin, kMargin);
  }
  return result;
}

}  // namespace

Plane Scale(const Plane& source, const Cut& cut) {
  Plane scaled = Resample(source, cut);
  if (cut.reach == 0) {
    return scaled;
  }
  return cut.reach == 1 ? (cut.colour != 0 ? Sharpen<1, 4> : Sharpen<1, 1>)(scaled)
                        : (cut.colour != 0 ? Sharpen<2, 4> : Sharpen<2, 1>)(scaled);
}

}  // namespace tessocl::lines
