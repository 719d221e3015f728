// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf_pages.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdio>

#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

using Tones = PdfPage::Tones;

constexpr double kPointsInInch = 72;
// Tesseract's limit, and Leptonica's at 32 bits a pixel.
constexpr double kLongestSide = 32767;
constexpr double kMostPixels = 1 << 29;

// How much of a page its images cover if it is a scan, and how much one of them must cover to set
// the resolution. A scan may come in strips or layers, and may bear a sharper logo.
constexpr double kScanCover = 0.5;
constexpr double kLayerCover = 0.1;
// An image below both may be the backdrop of real text.
constexpr double kLeastScanResolution = 100;
constexpr double kLeastScanSide = 1500;

// What pdfimages lists for one page.
struct Images {
  int count = 0;
  double cover = 0;
  Tones tones = Tones::kBilevel;
  bool jpeg = false;
  // Of the image that sets the resolution.
  bool layer = false;
  double resolution = 0;
  double long_side = 0;
  double short_side = 0;
};

void AddImage(const std::string& line, const std::vector<PdfPage>& pages,
              std::vector<Images>& all) {
  unsigned number = 0;
  double width = 0;
  double height = 0;
  int components = 0;
  int bits = 0;
  double across = 0;
  double down = 0;
  std::array<char, 16> colour{};
  std::array<char, 16> encoding{};
  // An inline image has one word in place of its object's two numbers.
  const char* const format = Contains(line, "[inline]")
                                 ? "%u %*s %*s %lf %lf %15s %d %d %15s %*s %*s %lf %lf"
                                 : "%u %*s %*s %lf %lf %15s %d %d %15s %*s %*s %*s %lf %lf";
  if (std::sscanf(line.c_str(), format, &number, &width, &height, colour.data(), &components, &bits,
                  encoding.data(), &across, &down) != 9 ||
      number < 1 || number > pages.size() || !(across > 0 && down > 0)) {
    return;
  }
  const PdfPage& page = pages[number - 1];
  Images& images = all[number - 1];
  const std::string_view space = colour.data();
  const bool plain = space == "gray" || space == "rgb" || space == "icc";
  const bool grey = components == 1 && (plain || space == "-");
  const bool square = across == down;
  const double cover =
      width / across * height / down * kPointsInInch * kPointsInInch / page.width / page.height;
  ++images.count;
  images.cover += cover;
  // Poppler would dither the greys that come of stretching.
  images.tones = std::max(images.tones, !grey                 ? Tones::kColour
                                        : bits == 1 && square ? Tones::kBilevel
                                                              : Tones::kGrey);
  images.jpeg = std::string_view(encoding.data()) == "jpeg" && plain && components <= 3 && square;
  const auto rank = std::pair(cover >= kLayerCover, std::max(across, down));
  if (rank > std::pair(images.layer, images.resolution)) {
    images.layer = rank.first;
    images.resolution = rank.second;
    images.long_side = std::max(width, height);
    images.short_side = std::min(width, height);
  }
}

// pdfimages rounds. An image that fills the page gives the exact figure.
double ResolutionOf(const PdfPage& page, const Images& images) {
  const double along = images.long_side * kPointsInInch / std::max(page.width, page.height);
  const double across = images.short_side * kPointsInInch / std::min(page.width, page.height);
  const auto agrees = [&](double exact) { return std::abs(exact - images.resolution) <= 0.5; };
  return agrees(along) && agrees(across) ? std::min(along, across) : images.resolution;
}

bool HasFonts(Poppler& poppler, size_t pages) {
  constexpr int kHeadingLines = 2;
  int lines = 0;
  poppler.Call({"pdffonts"}, {1, pages}, [&](std::string_view) { ++lines; });
  return lines > kHeadingLines;
}

void CheckSize(const PdfPage& page, size_t number) {
  const double width = page.width * page.resolution / kPointsInInch;
  const double height = page.height * page.resolution / kPointsInInch;
  if (!(std::max(width, height) <= kLongestSide && width * height < kMostPixels)) {
    std::array<char, 128> text{};
    std::snprintf(text.data(), text.size(),
                  "page %zu is too large: %.0f by %.0f pixels at %.0f dpi", number, width, height,
                  page.resolution);
    throw BadFile(text.data());
  }
}

}  // namespace

std::vector<PdfPage> ListPages(Poppler& poppler) {
  std::vector<PdfPage> pages;
  size_t count = 0;
  poppler.Call({"pdfinfo"}, {1, INT_MAX}, [&](std::string_view view) {
    const std::string line(view);
    PdfPage page;
    int angle = 0;
    // A title comes earlier, and may hold any line.
    if (std::sscanf(line.c_str(), "Pages: %zu", &count) == 1) {
      pages.clear();
    } else if (std::sscanf(line.c_str(), "Page %*d size: %lf x %lf", &page.width, &page.height) ==
               2) {
      pages.push_back(page);
    } else if (std::sscanf(line.c_str(), "Page %*d rot: %d", &angle) == 1 && !pages.empty()) {
      pages.back().turned = angle != 0;
    }
  });
  if (pages.empty() || pages.size() != count) {
    throw BadFile("the PDF is damaged: it has " + std::to_string(pages.size()) + " of its " +
                  Counted(count, "page"));
  }
  return pages;
}

void FindScans(Poppler& poppler, std::vector<PdfPage>& pages) {
  std::vector<Images> all(pages.size());
  poppler.Call({"pdfimages", "-list"}, {1, pages.size()},
               [&](std::string_view line) { AddImage(std::string(line), pages, all); });
  const auto covers = [](const Images& images) { return images.cover >= kScanCover; };
  const auto doubtful = [&](const Images& images) {
    return covers(images) && images.resolution < kLeastScanResolution &&
           images.long_side < kLeastScanSide;
  };
  const bool backdrops =
      std::any_of(all.begin(), all.end(), doubtful) && HasFonts(poppler, pages.size());
  for (size_t index = 0; index < pages.size(); ++index) {
    PdfPage& page = pages[index];
    const Images& images = all[index];
    if (covers(images) && !(backdrops && doubtful(images))) {
      page.resolution = ResolutionOf(page, images);
      page.tones = images.count == 1 ? images.tones : std::max(images.tones, Tones::kGrey);
      page.one_jpeg = images.count == 1 && images.jpeg;
    }
    CheckSize(page, index + 1);
  }
}

}  // namespace tessocl::batch
