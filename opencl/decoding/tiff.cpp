// SPDX-License-Identifier: Apache-2.0
//
// libtiff hands over rows, which go into Leptonica's words while they are in the cache. It is asked
// in the units in which Leptonica asks, so that it makes the same of a flaw that it overlooks.

#include <allheaders.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <utility>
#include <vector>

#include "decoding/picture.h"
#include "decoding/rows.h"
#include "runtime/errors.h"

namespace tessocl::decoding {
namespace {

class Tiff {
 public:
  explicit Tiff(std::string_view file) : file_(file) {
    // Leptonica does the same whenever it opens a TIFF.
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler(nullptr);
    state_.reset(TIFFClientOpen(
        "", "r", this, Read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, Seek,
        [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return Of(self).file_.size(); },
        nullptr, nullptr));
    Require(state_ != nullptr, "the header is damaged");
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  TIFF* get() const { return state_.get(); }

  // Or its default in the standard.
  template <typename Value>
  std::optional<Value> Field(uint32_t tag) const {
    Value value{};
    return TIFFGetFieldDefaulted(get(), tag, &value) != 0 ? std::optional(value) : std::nullopt;
  }

 private:
  static Tiff& Of(thandle_t self) { return *static_cast<Tiff*>(self); }

  static tmsize_t Read(thandle_t self, void* bytes, tmsize_t count) {
    Tiff& tiff = Of(self);
    const size_t done = tiff.at_ < tiff.file_.size()
                            ? tiff.file_.copy(static_cast<char*>(bytes), count, tiff.at_)
                            : 0;
    tiff.at_ += done;
    return static_cast<tmsize_t>(done);
  }

  static toff_t Seek(thandle_t self, toff_t offset, int from) {
    Tiff& tiff = Of(self);
    return tiff.at_ = offset + (from == SEEK_CUR   ? tiff.at_
                                : from == SEEK_END ? tiff.file_.size()
                                                   : 0);
  }

  std::string_view file_;
  toff_t at_ = 0;
  std::unique_ptr<TIFF, void (*)(TIFF*)> state_{nullptr, TIFFClose};
};

int FormatOf(const Tiff& tiff) {
  constexpr std::array<std::pair<uint16_t, int>, 8> kFormats{
      {{COMPRESSION_NONE, IFF_TIFF},
       {COMPRESSION_DEFLATE, IFF_TIFF},
       {COMPRESSION_ADOBE_DEFLATE, IFF_TIFF_ZIP},
       {COMPRESSION_LZW, IFF_TIFF_LZW},
       {COMPRESSION_PACKBITS, IFF_TIFF_PACKBITS},
       {COMPRESSION_CCITTRLE, IFF_TIFF_RLE},
       {COMPRESSION_CCITTFAX3, IFF_TIFF_G3},
       {COMPRESSION_CCITTFAX4, IFF_TIFF_G4}}};
  for (const auto& [compression, format] : kFormats) {
    if (compression == tiff.Field<uint16_t>(TIFFTAG_COMPRESSION)) {
      return format;
    }
  }
  throw Declined("it has an unusual compression");
}

void ReadResolution(const Tiff& tiff, Picture& picture) {
  const auto across = tiff.Field<float>(TIFFTAG_XRESOLUTION);
  const auto down = tiff.Field<float>(TIFFTAG_YRESOLUTION);
  Require(across.has_value() == down.has_value(), "it has half a resolution");
  const bool metric = tiff.Field<uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER;
  const auto whole = [metric](float value) {
    // Some releases of Leptonica round a number of pixels an inch, and others cut it.
    Require(value >= 0 && value < 1e6F &&
                (metric || value - static_cast<float>(static_cast<int>(value)) < 0.5F),
            "it has an unusual resolution");
    return metric ? PerInch(value) : static_cast<int>(value);
  };
  picture.x_resolution = whole(across.value_or(0));
  picture.y_resolution = whole(down.value_or(0));
}

Picture Describe(const Tiff& tiff) {
  const int bits = tiff.Field<uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(0);
  const int colours = tiff.Field<uint16_t>(TIFFTAG_PHOTOMETRIC).value_or(UINT16_MAX);
  Picture picture;
  picture.samples = tiff.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(0);
  const bool grey =
      picture.samples == 1 && (bits == 1 || bits == 8) && colours <= PHOTOMETRIC_MINISBLACK;
  const bool rgb = picture.samples == 3 && bits == 8 && colours == PHOTOMETRIC_RGB &&
                   tiff.Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  std::array<uint16_t*, 3> lists{};
  uint16_t extra_samples = 0;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extra_samples, lists.data());
  Require((grey || rgb) && extra_samples == 0 && TIFFIsTiled(tiff.get()) == 0 &&
              tiff.Field<uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
              tiff.Field<uint16_t>(TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT &&
              TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, lists.data(), &lists[1], &lists[2]) == 0,
          "it has unusual pixels");
  picture.width = tiff.Field<uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0);
  picture.height = tiff.Field<uint32_t>(TIFFTAG_IMAGELENGTH).value_or(0);
  picture.depth = rgb ? 32 : bits;
  picture.format = FormatOf(tiff);
  ReadResolution(tiff, picture);
  if (const char* const text =
          tiff.Field<const char*>(TIFFTAG_IMAGEDESCRIPTION).value_or(nullptr)) {
    picture.text = text;
  }
  return picture;
}

void ReadGrey(const Tiff& tiff, const Picture& picture, uint32_t* pixels) {
  // In Leptonica's binary images 0 is white, and in its grey ones black.
  const bool invert =
      (tiff.Field<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK) == (picture.depth == 1);
  const size_t bits = size_t{picture.width} * picture.depth;
  std::vector<uint8_t> row(DivideUp(bits, 8) + kRowSlack);
  for (uint32_t y = 0; y < picture.height; ++y) {
    Require(TIFFReadScanline(tiff.get(), row.data(), y, 0) >= 0, "the image is damaged");
    PackBits(row.data(), bits, invert, pixels + y * picture.row_words(), RoundUp(bits, 8) - bits);
  }
}

void ReadColours(const Tiff& tiff, const Picture& picture, uint32_t* pixels) {
  const uint32_t strip_rows =
      std::clamp(tiff.Field<uint32_t>(TIFFTAG_ROWSPERSTRIP).value_or(0), 1U, picture.height);
  const size_t stride = size_t{3} * picture.width;
  std::vector<uint8_t> strip(stride * strip_rows + kRowSlack);
  for (uint32_t top = 0; top < picture.height; top += strip_rows) {
    const size_t rows = std::min(strip_rows, picture.height - top);
    const auto bytes = static_cast<tmsize_t>(rows * stride);
    Require(TIFFReadEncodedStrip(tiff.get(), top / strip_rows, strip.data(), bytes) == bytes,
            "the image is damaged");
    for (size_t y = 0; y < rows; ++y) {
      PackColours(&strip[y * stride], picture.width, 0, pixels + (top + y) * picture.width);
    }
  }
}

}  // namespace

Picture DecodeTiff(std::string_view file, uint64_t page, const Room& room) {
  const Tiff tiff(file);
  Require(page == 0 || TIFFSetSubDirectory(tiff.get(), page) != 0, "a directory is damaged");
  Picture picture = Describe(tiff);
  (picture.depth == 32 ? ReadColours : ReadGrey)(tiff, picture, room(picture));
  if (TIFFLastDirectory(tiff.get()) == 0) {
    Require(TIFFReadDirectory(tiff.get()) != 0, "the next directory is damaged");
    picture.next_page = TIFFCurrentDirOffset(tiff.get());
  }
  return picture;
}

}  // namespace tessocl::decoding
