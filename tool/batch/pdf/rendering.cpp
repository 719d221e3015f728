// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/rendering.h"

#include <algorithm>
#include <cmath>

#include "tool/base/errors.h"
#include "tool/batch/document.h"

namespace tessocl::batch {
namespace {

constexpr double kPointsInInch = 72;
constexpr double kUsualResolution = 300;
constexpr double kFinestMixedResolution = 600;
constexpr double kFinestScanResolution = 2400;
// A larger drawing gets a lower resolution, down to the least. This is an A0 sheet at 300 dpi.
constexpr double kMostDrawnPixels = 140e6;
constexpr double kLeastResolution = 50;

// How much of a page its images cover if it is a scan, and how much the sharpest of them must cover
// to set the resolution. A scan may come in strips or layers, and may bear a sharper logo.
constexpr double kScanCover = 0.5;
constexpr double kLayerCover = 0.1;

struct Layer {
  double resolution;
  double cover;
};

// In each direction.
std::pair<double, double> ResolutionsOf(const PlacedImage& image, const Frame& frame) {
  const QPDFMatrix& matrix = image.matrix;
  const double scale = kPointsInInch / frame.unit;
  return {scale * image.columns / std::hypot(matrix.a, matrix.b),
          scale * image.rows / std::hypot(matrix.c, matrix.d)};
}

// The sharpest first.
std::vector<Layer> LayersOf(const Drawing& drawing) {
  std::vector<Layer> layers;
  for (const PlacedImage& image : drawing.images) {
    const auto [across, down] = ResolutionsOf(image, drawing.frame);
    const QPDFMatrix& matrix = image.matrix;
    const double area = std::abs(matrix.a * matrix.d - matrix.b * matrix.c);
    if (area > 0 && std::isfinite(across + down + area)) {
      layers.push_back(
          {std::max(across, down), area / drawing.frame.width() / drawing.frame.height()});
    }
  }
  std::sort(layers.begin(), layers.end(),
            [](const Layer& a, const Layer& b) { return a.resolution > b.resolution; });
  return layers;
}

// To within two pixels, which are square.
bool FillsPage(const PlacedImage& image, const Frame& frame) {
  const QPDFMatrix& matrix = image.matrix;
  const Object::Rectangle placed = matrix.transformRectangle({0, 0, 1, 1});
  const auto [across, down] = ResolutionsOf(image, frame);
  const auto near = [&, resolution = across](double a, double b) {
    return std::abs(a - b) * frame.unit / kPointsInInch * resolution < 2;
  };
  return ((matrix.b == 0 && matrix.c == 0) || (matrix.a == 0 && matrix.d == 0)) &&
         std::abs(across / down - 1) < 0.002 && near(placed.llx, frame.box.llx) &&
         near(placed.lly, frame.box.lly) && near(placed.urx, frame.box.urx) &&
         near(placed.ury, frame.box.ury);
}

}  // namespace

Rendering ChooseRendering(const Drawing& drawing, size_t page) {
  const Frame& frame = drawing.frame;
  Rendering rendering;
  rendering.unit = frame.unit;
  rendering.typed = drawing.visible_text;

  double cover = 0;
  double sharp = 0;
  const std::vector<Layer> layers = LayersOf(drawing);
  for (const Layer& layer : layers) {
    sharp = cover < kLayerCover ? layer.resolution : sharp;
    cover += layer.cover;
  }
  rendering.scan = cover >= kScanCover;
  const bool only_scan = rendering.scan && !drawing.visible_text && !drawing.marks &&
                         layers.back().resolution > 0.9 * layers.front().resolution;
  if (only_scan) {
    rendering.resolution = std::min(sharp, kFinestScanResolution);
  } else if (cover >= kLayerCover) {
    rendering.resolution = std::clamp(sharp, kUsualResolution, kFinestMixedResolution);
  }

  const double width = frame.width() * frame.unit / kPointsInInch;
  const double height = frame.height() * frame.unit / kPointsInInch;
  const double most_pixels = only_scan ? 0.999 * kMostPixels : kMostDrawnPixels;
  const double fitting = std::min((kLongestSide - 1) / std::max(width, height),
                                  std::sqrt(most_pixels / width / height));
  if (!(fitting >= std::min(kLeastResolution, rendering.resolution) && rendering.resolution > 0)) {
    throw BadFile(Format("page %zu is too large: %.0f by %.0f inches", page + 1, width, height));
  }
  const bool as_scanned = only_scan && rendering.resolution == sharp && sharp <= fitting;
  rendering.resolution = std::min(rendering.resolution, fitting);

  // Curves may be coloured letters. Real text is taken from the file, whatever its colour.
  const bool colour = (drawing.marks && !drawing.visible_text) ||
                      std::any_of(drawing.images.begin(), drawing.images.end(),
                                  [](const PlacedImage& image) { return image.colour; });
  rendering.tones = colour ? Rendering::Tones::kColour : Rendering::Tones::kGrey;
  if (as_scanned && drawing.images.size() == 1 && !drawing.altered && !drawing.layers &&
      FillsPage(drawing.images[0], frame)) {
    const PlacedImage& image = drawing.images[0];
    rendering.bare = frame.rotation == 0 && image.matrix.a > 0 && image.matrix.d > 0;
    // Anywhere else Poppler would dither the greys that come of stretching or blending.
    rendering.tones = image.bilevel ? Rendering::Tones::kBilevel : rendering.tones;
  }
  return rendering;
}

}  // namespace tessocl::batch
