// SPDX-License-Identifier: Apache-2.0

#include "image_hooks.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "loader.h"

namespace tessocl::glue {
namespace {

using Results = std::array<void*, TESSOCL_IMAGE_RESULTS>;

TessOclImageJob JobFor(TessOclStage stage, Pix* source, Region region) {
  TessOclImageJob job{};
  job.stage = stage;
  pixGetDimensions(source, &job.width, &job.height, &job.depth);
  job.stride = pixGetWpl(source) * static_cast<int>(sizeof(l_uint32));
  job.left = region.left;
  job.top = region.top;
  job.rect_width = region.width;
  job.rect_height = region.height;
  return job;
}

TessOclImageJob JobFor(TessOclStage stage, Pix* source) {
  return JobFor(stage, source, {0, 0, pixGetWidth(source), pixGetHeight(source)});
}

// Comes before any allocation, so that an image beyond the limits costs what it costs in stock.
bool Accepted(const TessOclImageJob& job) {
  const TessOclTable* const table = Table();
  return table != nullptr && table->accepts_image(&job) != 0;
}

// The device writes every word, padding included.
PixPtr NewResult(const TessOclImageJob& job, int depth) {
  return PixPtr(pixCreateNoInit(job.rect_width, job.rect_height, depth));
}

PixPtr NewGreyResult(const TessOclImageJob& job, Pix* source) {
  PixPtr grey = NewResult(job, 8);
  if (grey) {
    pixCopyResolution(grey.get(), source);
    pixCopyInputFormat(grey.get(), source);
  }
  return grey;
}

void* Words(const PixPtr& pix) {
  return pix ? pixGetData(pix.get()) : nullptr;
}

// The first `needed` results are null only if memory ran out.
bool Run(const TessOclImageJob& job, const void* source, const Results& results, int needed = 1) {
  return std::count(results.begin(), results.begin() + needed, nullptr) == 0 &&
         Table()->run_image(&job, source, results.data()) != 0;
}

// `tile` is the side of the square that shares a threshold.
bool RunWindowed(const TessOclImageJob& job, Pix* grey, int tile, Pix** thresholds, Pix** binary) {
  if (pixGetColormap(grey) != nullptr || !Accepted(job)) {
    return false;
  }
  PixPtr bits = NewResult(job, 1);
  PixPtr levels(pixCreateNoInit(std::max(job.width / tile, 1), std::max(job.height / tile, 1), 8));
  if (!Run(job, pixGetData(grey), {Words(bits), Words(levels)}, 2)) {
    return false;
  }
  *binary = bits.release();
  *thresholds = levels.release();
  return true;
}

}  // namespace

void PixDeleter::operator()(Pix* pix) const {
  pixDestroy(&pix);
}

PixPtr PackImage(const unsigned char* data, int width, int height, int bytes_per_pixel,
                 int bytes_per_line) {
  if (bytes_per_pixel != 3 && bytes_per_pixel != 4) {
    return nullptr;
  }
  TessOclImageJob job{};
  job.stage = TESSOCL_PACK;
  job.width = job.rect_width = width;
  job.height = job.rect_height = height;
  job.depth = 8 * bytes_per_pixel;
  job.stride = bytes_per_line;
  if (!Accepted(job)) {
    return nullptr;
  }
  PixPtr packed = NewResult(job, 32);
  return Run(job, data, {Words(packed)}) ? std::move(packed) : nullptr;
}

PixPtr ThresholdImage(Pix* source, Region region, OtsuByProducts* by_products) {
  const TessOclImageJob job = JobFor(TESSOCL_THRESHOLD, source, region);
  if (!Accepted(job)) {
    return nullptr;
  }
  const bool plain = by_products != nullptr && pixGetColormap(source) == nullptr;
  PixPtr binary = NewResult(job, 1);
  PixPtr grey = plain && job.depth == 32 ? NewGreyResult(job, source) : nullptr;
  TessOclHistograms histograms{};
  if (!Run(job, pixGetData(source), {Words(binary), Words(grey), &histograms})) {
    return nullptr;
  }
  pixCopyResolution(binary.get(), source);
  if (plain && (grey || job.depth == 8)) {
    // As ImageThresholder::GetPixRectThresholds chooses.
    const int threshold = histograms.grey_threshold > 0 ? histograms.grey_threshold : 128;
    *by_products = {std::move(grey), threshold};
  }
  return binary;
}

PixPtr GreyImage(Pix* source, Region region, OtsuByProducts* by_products) {
  if (by_products->grey) {
    return std::move(by_products->grey);
  }
  if (source == nullptr || pixGetDepth(source) != 32) {
    return nullptr;
  }
  const TessOclImageJob job = JobFor(TESSOCL_GREY, source, region);
  if (!Accepted(job)) {
    return nullptr;
  }
  PixPtr grey = NewGreyResult(job, source);
  return Run(job, pixGetData(source), {Words(grey)}) ? std::move(grey) : nullptr;
}

PixPtr ThresholdsImage(int width, int height, OtsuByProducts* by_products) {
  const int threshold = std::exchange(by_products->threshold, 0);
  PixPtr image(threshold != 0 ? pixCreateNoInit(width, height, 8) : nullptr);
  if (image) {
    std::memset(Words(image), threshold, sizeof(l_uint32) * pixGetWpl(image.get()) * height);
  }
  return image;
}

int SauvolaBinarizeTiled(Pix* grey, int half_window, float factor, int x_tiles, int y_tiles,
                         Pix** thresholds, Pix** binary) {
  // Tiles change no pixel, but Leptonica warns of those that are smaller than this.
  const auto fits = [&](int side, int tiles) {
    return tiles > 0 && side / tiles - 2 >= half_window;
  };
  if (grey != nullptr && fits(pixGetWidth(grey), x_tiles) && fits(pixGetHeight(grey), y_tiles)) {
    TessOclImageJob job = JobFor(TESSOCL_SAUVOLA, grey);
    job.sizes[0] = half_window;
    job.factor = factor;
    if (RunWindowed(job, grey, 1, thresholds, binary)) {
      if (x_tiles == 1 && y_tiles == 1) {  // With more, Leptonica loses the resolution.
        pixCopyResolution(*binary, grey);
      }
      return 0;
    }
  }
  return pixSauvolaBinarizeTiled(grey, half_window, factor, x_tiles, y_tiles, thresholds, binary);
}

int OtsuAdaptiveThreshold(Pix* grey, int tile_width, int tile_height, int half_smooth_x,
                          int half_smooth_y, float score_fraction, Pix** thresholds, Pix** binary) {
  if (grey != nullptr && tile_width == tile_height && half_smooth_x == half_smooth_y) {
    TessOclImageJob job = JobFor(TESSOCL_TILED_OTSU, grey);
    job.sizes[0] = tile_width;
    job.sizes[1] = half_smooth_x;
    job.factor = score_fraction;
    if (RunWindowed(job, grey, tile_width, thresholds, binary)) {
      pixCopyResolution(*binary, grey);
      return 0;
    }
  }
  return pixOtsuAdaptiveThreshold(grey, tile_width, tile_height, half_smooth_x, half_smooth_y,
                                  score_fraction, thresholds, binary);
}

bool FindLineMasks(Pix* binary, int closing_brick, int widest_line, int shortest_line, Pix** closed,
                   Pix** vertical, Pix** horizontal) {
  // The kernels follow Leptonica's default rule for the border, which a program can change.
  if (getMorphBorderPixelColor(L_MORPH_ERODE, 1) != 0) {
    return false;
  }
  TessOclImageJob job = JobFor(TESSOCL_LINE_MASKS, binary);
  job.sizes[0] = closing_brick;
  job.sizes[1] = widest_line;
  job.sizes[2] = shortest_line;
  if (!Accepted(job)) {
    return false;
  }
  std::array<PixPtr, 3> masks;
  for (PixPtr& mask : masks) {
    mask.reset(pixCreateTemplateNoInit(binary));
  }
  if (!Run(job, pixGetData(binary), {Words(masks[0]), Words(masks[1]), Words(masks[2])}, 3)) {
    return false;
  }
  *closed = masks[0].release();
  *vertical = masks[1].release();
  *horizontal = masks[2].release();
  return true;
}

}  // namespace tessocl::glue
