// SPDX-License-Identifier: Apache-2.0

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/pix_ptr.h"
#include "image.h"
#include "register/shortcut.h"
#include "scale/resample.h"
#include "scale/scale_hook.h"

namespace tessocl::glue {
namespace {

// pixScale's unsharp mask for a window of 2 * kHalf + 1 pixels, on all but the border. A row's
// bytes are in the order of its pixels, kStep to a pixel. The exact values are multiples of 1/45
// and 1/125, too far from a half for Leptonica's floating point to round them differently.
template <int kHalf, int kStep>
void Sharpen(Pix* pix) {
  // A fixed count and local arrays let the compiler use vector instructions.
  constexpr int kBatch = 16;
  constexpr int kMargin = kHalf * kStep;
  constexpr uint16_t kDivisor = kHalf == 1 ? 45 : 125;
  constexpr uint16_t kCentreWeight = kHalf == 1 ? 54 : 175;
  const int height = pixGetHeight(pix);
  const int length = pixGetWidth(pix) * kStep;
  const size_t stride = pixGetWpl(pix) * sizeof(l_uint32);
  auto* const target = reinterpret_cast<uint8_t*>(pixGetData(pix));
  const std::vector<uint8_t> source(target, target + stride * height);
  std::vector<uint16_t> columns(length);
  for (int y = kHalf; y < height - kHalf; ++y) {
    for (int next = 0; next < length; next += kBatch) {
      const int x = std::min(next, length - kBatch);
      std::array<uint16_t, kBatch> sums{};
      for (int dy = -kHalf; dy <= kHalf; ++dy) {
        const uint8_t* const bytes = &source[(y + dy) * stride + x];
        for (int i = 0; i < kBatch; ++i) {
          sums[i] += bytes[i];
        }
      }
      std::memcpy(&columns[x], sums.data(), sizeof sums);
    }
    for (int next = kMargin; next < length - kMargin; next += kBatch) {
      const int x = std::min(next, length - kMargin - kBatch);
      const uint16_t* const column = &columns[x];
      const uint8_t* const row = &source[y * stride + x];
      std::array<uint8_t, kBatch> results{};
      for (int i = 0; i < kBatch; ++i) {
        uint16_t blur = column[i - kStep] + column[i] + column[i + kStep];
        if (kHalf == 2) {
          blur = 2 * (blur + column[i - kMargin] + column[i + kMargin]);
        }
        const uint16_t centre = kCentreWeight * row[i] + kDivisor / 2;
        const uint16_t excess = centre > blur ? centre - blur : 0;
        const auto value = static_cast<int16_t>(excess / kDivisor);
        results[i] = value < 255 ? value : 255;
      }
      std::memcpy(target + y * stride + x, results.data(), kBatch);
    }
  }
}

// On noise, at the ends of each method's range.
bool ScalesAsLeptonica() {
  l_int32 same = 1;
  l_uint32 noise = 1;
  for (const int depth : {8, 32}) {
    for (const float factor : {0.211F, 0.689F, 0.711F, 1.389F, 1.411F}) {
      const PixPtr pix(
          pixCreate(static_cast<int>(41 / factor), static_cast<int>(13 / factor), depth));
      if (!pix) {
        return false;
      }
      std::generate_n(pixGetData(pix.get()), pixGetWpl(pix.get()) * pixGetHeight(pix.get()), [&] {
        noise = noise * 1664525 + 1013904223;
        return noise & ~(0xffU << L_ALPHA_SHIFT);
      });
      const PixPtr ours(ScaleUsualLine(pix.get(), factor));
      const PixPtr theirs(pixScale(pix.get(), factor, factor));
      if (!ours || !theirs || pixEqual(ours.get(), theirs.get(), &same) != 0 || same == 0) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

Pix* ScaleUsualLine(Pix* line, float factor) {
  const int depth = pixGetDepth(line);
  const bool grey = depth == 8;
  const bool by_area = factor > 0.21F && factor < 0.69F;
  const bool blunt = factor > 1.41F && factor < 8;
  const bool interpolated = blunt || (factor > 0.71F && factor < 1.39F);
  if (!(by_area || interpolated) || factor == 1 || factor == 2 || factor == 4 ||
      !(grey || (depth == 32 && pixGetSpp(line) == 3)) || pixGetColormap(line) != nullptr) {
    return nullptr;
  }
  const auto scaled = [factor](int size) {
    const double exact = factor * static_cast<float>(size);
    return static_cast<int>(exact + 0.5);  // NOLINT(bugprone-incorrect-roundings): as Leptonica.
  };
  const int width = scaled(pixGetWidth(line));
  const int height = scaled(pixGetHeight(line));
  if (width < 24 || height < 8 || pixGetWidth(line) < 16 || pixGetWidth(line) > 100000 ||
      pixGetHeight(line) > 100000) {
    return nullptr;
  }
  // Leptonica has other code for halving.
  const bool halved = factor == 0.5F || factor == 0.25F;
  PixPtr result(halved ? pixScaleAreaMap(line, factor, factor) : pixCreate(width, height, depth));
  if (!result || pixGetWidth(result.get()) < 24) {
    return nullptr;
  }
  if (!halved) {
    pixCopyResolution(result.get(), line);
    pixScaleResolution(result.get(), factor, factor);
    Resample(line, by_area, result.get());
  } else if (grey) {
    pixEndianByteSwap(result.get());
  }
  if (by_area) {
    (grey ? Sharpen<1, 1> : Sharpen<1, 4>)(result.get());
  } else if (!blunt) {
    (grey ? Sharpen<2, 1> : Sharpen<2, 4>)(result.get());
  }
  if (grey) {
    pixEndianByteSwap(result.get());
  }
  return result.release();
}

Pix* ScaleLine(Pix* line, float factor) {
  tesseract::Image scaled;
  const auto watch = TESSOCL_SHORTCUT("hooks/scale").Watch(scaled);
  if (TESSOCL_SHORTCUT("hooks/scale").Take(ScalesAsLeptonica)) {
    scaled = ScaleUsualLine(line, factor);
  }
  if (scaled == nullptr) {
    scaled = pixScale(line, factor, factor);
  }
  return scaled;
}

}  // namespace tessocl::glue
