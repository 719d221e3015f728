// SPDX-License-Identifier: Apache-2.0
//
// Weights are sixteenths, so every sum is a whole number that a float holds. The loops of fixed
// length are for the compiler's vectors.

#include "scale/resample.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace tessocl::glue {
namespace {

constexpr int kMostTaps = 7;
constexpr int kBatch = 16;
#ifdef L_BIG_ENDIAN
constexpr int kByteFlip = 0;
#else
constexpr int kByteFlip = 3;
#endif

// The source pixels that make one of the result, along one axis.
struct Taps {
  int first = 0;
  int count = 0;
  float total = 0;
  bool at_edge = false;  // Leptonica then takes the first pixel alone, on both axes.
  std::array<float, kMostTaps> weights{};
};

std::vector<Taps> TapsAlong(int from, int to, bool by_area) {
  const auto step = static_cast<float>(16.0 * from / to);
  std::vector<Taps> all(to);
  for (int index = 0; index < to; ++index) {
    Taps& taps = all[index];
    // Leptonica finds one end in single precision and the other in double.
    const int begin = static_cast<int>(step * static_cast<float>(index));
    const int end = by_area ? static_cast<int>(step * (index + 1.0)) : begin + 16;
    taps.first = begin / 16;
    taps.total = static_cast<float>(end - begin);
    taps.at_edge = by_area && end / 16 > from - 2;
    taps.count = std::min(end / 16, from - 1) - taps.first + 1;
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

struct Bytes {
  explicit Bytes(Pix* pix)
      : data(reinterpret_cast<uint8_t*>(pixGetData(pix))), stride(size_t{4} * pixGetWpl(pix)) {}

  uint8_t* data;
  size_t stride;
};

Sums SumDown(const Bytes& source, const Taps& down, size_t at) {
  Sums sums{};
  for (int tap = 0; tap < down.count; ++tap) {
    const uint8_t* const bytes = source.data + (down.first + tap) * source.stride + at;
    const auto weight = static_cast<uint16_t>(down.weights[tap]);
    for (int i = 0; i < kBatch; ++i) {
      sums[i] += weight * bytes[i];
    }
  }
  return sums;
}

// A quotient below 256 of such numbers is too far from a whole number to be rounded up to it.
template <int kFlip, typename Put>
void SumAcross(const std::vector<Four>& columns, const std::vector<Taps>& across, int most_taps,
               Four heights, const Put& put) {
  for (size_t x = 0; x < across.size(); ++x) {
    const Taps& taps = across[x];
    Four sums = {128, 128, 128, 128};
    for (int tap = 0; tap < most_taps; ++tap) {
      const Four& column = columns[(taps.first + tap) ^ kFlip];
      for (int i = 0; i < 4; ++i) {
        sums[i] += taps.weights[tap] * column[i];
      }
    }
    std::array<int32_t, 4> values{};
    for (int i = 0; i < 4; ++i) {
      values[i] = static_cast<int32_t>(sums[i] / (heights[i] * taps.total));
    }
    put(x, values);
  }
}

}  // namespace

void Resample(Pix* source, bool by_area, Pix* result) {
  const std::vector<Taps> across = TapsAlong(pixGetWidth(source), pixGetWidth(result), by_area);
  const std::vector<Taps> down = TapsAlong(pixGetHeight(source), pixGetHeight(result), by_area);
  const auto fewer = [](const Taps& a, const Taps& b) { return a.count < b.count; };
  const int most_taps = std::max_element(across.begin(), across.end(), fewer)->count;
  const Bytes from(source);
  const Bytes to(result);
  const bool grey = pixGetDepth(source) == 8;
  const size_t pixel = grey ? 1 : 4;
  std::vector<Four> columns(from.stride / pixel + 2 * kMostTaps);
  for (size_t y = 0; y < down.size(); y += 4 / pixel) {
    std::array<const Taps*, 4> taps{};
    std::array<uint8_t*, 4> rows{};
    for (size_t lane = 0; lane < 4; ++lane) {
      const size_t row = grey ? std::min(y + lane, down.size() - 1) : y;
      taps[lane] = &down[row];
      rows[lane] = to.data + row * to.stride + (grey ? 0 : lane);
    }
    for (size_t next = 0; next < from.stride; next += kBatch) {
      const size_t at = std::min(next, from.stride - kBatch);
      float* const floats = columns[at / pixel].data();
      const Sums first = SumDown(from, *taps[0], at);
      if (!grey) {
        std::copy(first.begin(), first.end(), floats);
        continue;
      }
      const Sums second = SumDown(from, *taps[1], at);
      const Sums third = SumDown(from, *taps[2], at);
      const Sums fourth = SumDown(from, *taps[3], at);
      for (size_t i = 0; i < kBatch; ++i) {
        floats[4 * i] = first[i];
        floats[4 * i + 1] = second[i];
        floats[4 * i + 2] = third[i];
        floats[4 * i + 3] = fourth[i];
      }
    }
    const Four heights = {taps[0]->total, taps[1]->total, taps[2]->total, taps[3]->total};
    const auto put = [rows, pixel](size_t x, const std::array<int32_t, 4>& values) {
      for (int lane = 0; lane < 4; ++lane) {
        rows[lane][x * pixel] = static_cast<uint8_t>(values[lane]);
      }
    };
    if (grey) {
      SumAcross<kByteFlip>(columns, across, most_taps, heights, put);
    } else {
      SumAcross<0>(columns, across, most_taps, heights, put);
    }
  }
  for (size_t y = 0; y < down.size(); ++y) {
    for (size_t x = across.size(); x-- > 0 && (down[y].at_edge || across[x].at_edge);) {
      const size_t at = grey ? across[x].first ^ kByteFlip : 4 * across[x].first;
      std::memcpy(to.data + y * to.stride + x * pixel, from.data + down[y].first * from.stride + at,
                  pixel);
    }
  }
}

}  // namespace tessocl::glue
