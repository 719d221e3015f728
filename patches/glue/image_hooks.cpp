// SPDX-License-Identifier: Apache-2.0

#include "image_hooks.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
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

double BytesOf(Pix* pix) {
  return pix != nullptr ? 4.0 * pixGetWpl(pix) * pixGetHeight(pix) : 0;
}

void* Words(const PixPtr& pix) {
  return pix ? pixGetData(pix.get()) : nullptr;
}

// The first `needed` results are null if the job was not accepted, or memory ran out.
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

void HostTimer::Start(const char* stage, double size) {
  stage_ = stage;
  size_ = size;
  start_ = std::chrono::steady_clock::now();
}

HostTimer::~HostTimer() {
  if (const TessOclTable* const table = stage_ != nullptr ? Table() : nullptr) {
    const std::chrono::duration<double, std::milli> time =
        std::chrono::steady_clock::now() - start_;
    table->count_host_time(stage_, size_, time.count());
  }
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

PixPtr ThresholdImage(Pix* source, Region region, HostTimer* timer) {
  const TessOclImageJob job = JobFor(TESSOCL_THRESHOLD, source, region);
  PixPtr binary = Accepted(job) ? NewResult(job, 1) : nullptr;
  if (!Run(job, pixGetData(source), {Words(binary)})) {
    timer->Start("threshold", BytesOf(source));
    return nullptr;
  }
  pixCopyResolution(binary.get(), source);
  return binary;
}

PixPtr GreyImage(Pix* source, Region region, HostTimer* timer) {
  if (source == nullptr || pixGetDepth(source) != 32) {
    return nullptr;
  }
  const TessOclImageJob job = JobFor(TESSOCL_GREY, source, region);
  PixPtr grey = Accepted(job) ? NewResult(job, 8) : nullptr;
  if (!Run(job, pixGetData(source), {Words(grey)})) {
    timer->Start("grey", BytesOf(source));
    return nullptr;
  }
  pixCopyResolution(grey.get(), source);
  pixCopyInputFormat(grey.get(), source);
  return grey;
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
  HostTimer timer;
  timer.Start("sauvola", BytesOf(grey));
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
  HostTimer timer;
  timer.Start("tiled_otsu", BytesOf(grey));
  return pixOtsuAdaptiveThreshold(grey, tile_width, tile_height, half_smooth_x, half_smooth_y,
                                  score_fraction, thresholds, binary);
}

bool FindLineMasks(Pix* binary, int closing_brick, int widest_line, int shortest_line, Pix** closed,
                   Pix** vertical, Pix** horizontal, HostTimer* timer) {
  TessOclImageJob job = JobFor(TESSOCL_LINE_MASKS, binary);
  job.sizes[0] = closing_brick;
  job.sizes[1] = widest_line;
  job.sizes[2] = shortest_line;
  std::array<PixPtr, 3> masks;
  // The kernels follow Leptonica's default rule for the border, which a program can change.
  if (getMorphBorderPixelColor(L_MORPH_ERODE, 1) == 0 && Accepted(job)) {
    for (PixPtr& mask : masks) {
      mask.reset(pixCreateTemplateNoInit(binary));
    }
  }
  if (!Run(job, pixGetData(binary), {Words(masks[0]), Words(masks[1]), Words(masks[2])}, 3)) {
    timer->Start("line_masks", BytesOf(binary));
    return false;
  }
  *closed = masks[0].release();
  *vertical = masks[1].release();
  *horizontal = masks[2].release();
  return true;
}

}  // namespace tessocl::glue
