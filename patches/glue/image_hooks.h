// SPDX-License-Identifier: Apache-2.0
//
// What the thresholder and the line finder call. A function that returns false or null has done
// nothing, and Tesseract's own code does the work.

#ifndef TESSOCL_GLUE_IMAGE_HOOKS_H_
#define TESSOCL_GLUE_IMAGE_HOOKS_H_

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

// What global thresholding finds on its way, so that the image is uploaded once.
struct OtsuByProducts {
  PixPtr grey;
  int threshold = 0;  // For the image of thresholds; 0 if unknown.
};

PixPtr PackImage(const unsigned char* data, int width, int height, int bytes_per_pixel,
                 int bytes_per_line);
// `by_products` may be null.
PixPtr ThresholdImage(Pix* source, Region region, OtsuByProducts* by_products);
// Each of these two takes its by-product away.
PixPtr GreyImage(Pix* source, Region region, OtsuByProducts* by_products);
PixPtr ThresholdsImage(int width, int height, OtsuByProducts* by_products);

// Replacements for pixSauvolaBinarizeTiled and pixOtsuAdaptiveThreshold, which they fall back on.
int SauvolaBinarizeTiled(Pix* grey, int half_window, float factor, int x_tiles, int y_tiles,
                         Pix** thresholds, Pix** binary);
int OtsuAdaptiveThreshold(Pix* grey, int tile_width, int tile_height, int half_smooth_x,
                          int half_smooth_y, float score_fraction, Pix** thresholds, Pix** binary);

bool FindLineMasks(Pix* binary, int closing_brick, int widest_line, int shortest_line, Pix** closed,
                   Pix** vertical, Pix** horizontal);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_IMAGE_HOOKS_H_
