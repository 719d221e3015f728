// SPDX-License-Identifier: Apache-2.0
//
// Replacements for Leptonica's pixSauvolaBinarizeTiled and pixOtsuAdaptiveThreshold, which the
// patched ImageThresholder::Threshold calls. They run on a device if they can, and else call
// Leptonica's function.

#ifndef TESSOCL_GLUE_MODULE_WINDOWED_HOOK_H_
#define TESSOCL_GLUE_MODULE_WINDOWED_HOOK_H_

#include "module/stage_call.h"

namespace tessocl::glue {

// `tile` is the side of the square that shares a threshold.
inline bool RunWindowed(const char* stage, Pix* grey, std::initializer_list<double> parameters,
                        int tile, Pix** thresholds, Pix** binary) {
  PageImages& page = PageImages::OfThisThread();
  const uint32_t number = page.NewNumber();
  PixPtr bits;
  PixPtr levels;
  const auto run = [&] {
    return RunStage(stage, StageSource::Of(grey), parameters,
                    {{"binary", &bits, 1, number},
                     {"levels", page.by_products_are_read() ? &levels : nullptr, 8, 0, tile}});
  };
  int outcome = pixGetColormap(grey) == nullptr ? run() : TESSOCL_LEFT;
  if (outcome == TESSOCL_SOURCE_LOST) {
    page.FillIn(grey);
    outcome = run();
  }
  if (outcome != TESSOCL_ON_DEVICE) {
    return false;
  }
  page.NoteCopy(PixPtr(pixCopy(nullptr, bits.get())), number);
  *binary = bits.release();
  *thresholds = levels.release();
  return true;
}

inline void PrepareForLeptonica(const char* stage, Pix* grey, HostTimer* timer) {
  PageImages::OfThisThread().FillIn(grey);
  timer->Start(stage, grey != nullptr ? 4.0 * pixGetWpl(grey) * pixGetHeight(grey) : 0);
}

inline int SauvolaBinarizeTiled(Pix* grey, int half_window, float factor, int x_tiles, int y_tiles,
                                Pix** thresholds, Pix** binary) {
  // Tiles change no pixel, but Leptonica warns of those that are smaller than this.
  const auto fits = [&](int side, int tiles) {
    return tiles > 0 && side / tiles - 2 >= half_window;
  };
  if (grey != nullptr && fits(pixGetWidth(grey), x_tiles) && fits(pixGetHeight(grey), y_tiles) &&
      RunWindowed("sauvola", grey, {1.0 * half_window, factor}, 1, thresholds, binary)) {
    if (x_tiles == 1 && y_tiles == 1) {  // With more, Leptonica loses the resolution.
      pixCopyResolution(*binary, grey);
    }
    return 0;
  }
  HostTimer timer;
  PrepareForLeptonica("sauvola", grey, &timer);
  return pixSauvolaBinarizeTiled(grey, half_window, factor, x_tiles, y_tiles, thresholds, binary);
}

inline int OtsuAdaptiveThreshold(Pix* grey, int tile_width, int tile_height, int half_smooth_x,
                                 int half_smooth_y, float score_fraction, Pix** thresholds,
                                 Pix** binary) {
  if (grey != nullptr && tile_width == tile_height && half_smooth_x == half_smooth_y &&
      RunWindowed("tiled_otsu", grey, {1.0 * tile_width, 1.0 * half_smooth_x, score_fraction},
                  tile_width, thresholds, binary)) {
    pixCopyResolution(*binary, grey);
    return 0;
  }
  HostTimer timer;
  PrepareForLeptonica("tiled_otsu", grey, &timer);
  return pixOtsuAdaptiveThreshold(grey, tile_width, tile_height, half_smooth_x, half_smooth_y,
                                  score_fraction, thresholds, binary);
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_WINDOWED_HOOK_H_
