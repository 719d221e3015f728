// SPDX-License-Identifier: Apache-2.0
//
// What the thresholder and the line finder call. A function that returns false or null has done
// nothing, and Tesseract's own code does the work; a timer that it was given has been started.

#ifndef TESSOCL_GLUE_IMAGE_HOOKS_H_
#define TESSOCL_GLUE_IMAGE_HOOKS_H_

#include <chrono>
#include <memory>

struct Pix;

namespace tessocl::glue {

struct PixDeleter {
  void operator()(Pix* pix) const;
};
using PixPtr = std::unique_ptr<Pix, PixDeleter>;

struct Region {
  int left;
  int top;
  int width;
  int height;
};

// Reports the time from Start to the end of its life, as what a stage costs without a device.
class HostTimer {
 public:
  HostTimer() = default;
  ~HostTimer();
  HostTimer(const HostTimer&) = delete;
  HostTimer& operator=(const HostTimer&) = delete;

  void Start(const char* stage, double size);

 private:
  const char* stage_ = nullptr;
  double size_ = 0;
  std::chrono::steady_clock::time_point start_;
};

PixPtr PackImage(const unsigned char* data, int width, int height, int bytes_per_pixel,
                 int bytes_per_line);
PixPtr ThresholdImage(Pix* source, Region region, HostTimer* timer);
PixPtr GreyImage(Pix* source, Region region, HostTimer* timer);

// Replacements for pixSauvolaBinarizeTiled and pixOtsuAdaptiveThreshold, which they fall back on.
int SauvolaBinarizeTiled(Pix* grey, int half_window, float factor, int x_tiles, int y_tiles,
                         Pix** thresholds, Pix** binary);
int OtsuAdaptiveThreshold(Pix* grey, int tile_width, int tile_height, int half_smooth_x,
                          int half_smooth_y, float score_fraction, Pix** thresholds, Pix** binary);

bool FindLineMasks(Pix* binary, int closing_brick, int widest_line, int shortest_line, Pix** closed,
                   Pix** vertical, Pix** horizontal, HostTimer* timer);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_IMAGE_HOOKS_H_
