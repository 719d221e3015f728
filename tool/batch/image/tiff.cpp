// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <mutex>

#include "tool/base/errors.h"
#include "tool/batch/document.h"

namespace tessocl::batch {
namespace {

// What libtiff has said on this thread.
thread_local std::string last_error;
thread_local std::string last_warning;

template <std::string& (*Target)()>
void Note(thandle_t /*file*/, const char* /*function*/, const char* format, va_list values) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  Target() = text.data();
}

std::string& LastError() {
  return last_error;
}

std::string& LastWarning() {
  return last_warning;
}

using Tiff = std::unique_ptr<TIFF, void (*)(TIFF*)>;

// A mapped file that shrinks would crash the job, so the modes have an "m".
Tiff Open(const std::string& path, const char* mode) {
  static std::once_flag once;
  std::call_once(once, [] {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandlerExt(Note<LastError>);
    TIFFSetWarningHandlerExt(Note<LastWarning>);
  });
  return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

Tiff OpenToRead(const std::string& path) {
  Tiff tiff = Open(path, "rm");
  if (!tiff) {
    ThrowDamaged(0, "the TIFF is cut short or malformed: " + last_error);
  }
  return tiff;
}

template <typename Value>
Value Field(TIFF* tiff, uint32_t tag, Value otherwise = 0) {
  Value value{};
  return TIFFGetFieldDefaulted(tiff, tag, &value) == 1 ? value : otherwise;
}

uint16_t Short(TIFF* tiff, uint32_t tag) {
  return Field<uint16_t>(tiff, tag);
}

bool HasAlpha(TIFF* tiff) {
  const int colours = Short(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK ? 1 : 3;
  return Short(tiff, TIFFTAG_SAMPLESPERPIXEL) > colours;
}

bool SuitsLeptonica(TIFF* tiff) {
  const uint16_t tones = Short(tiff, TIFFTAG_PHOTOMETRIC);
  const uint16_t samples = Short(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const uint16_t bits = Short(tiff, TIFFTAG_BITSPERSAMPLE);
  return TIFFIsTiled(tiff) == 0 && (tones <= PHOTOMETRIC_PALETTE || tones == PHOTOMETRIC_YCBCR) &&
         Short(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
         (samples == 1 ? bits > 0 && 8 % bits == 0
                       : bits == 8 && samples <= 4 &&
                             Short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG);
}

PageHeader HeaderOf(TIFF* tiff, uint32_t index) {
  const uint16_t unit = Short(tiff, TIFFTAG_RESOLUTIONUNIT);
  const double scale = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
  PageHeader header{Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                    Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                    scale * Field<float>(tiff, TIFFTAG_XRESOLUTION),
                    scale * Field<float>(tiff, TIFFTAG_YRESOLUTION)};
  header.orientation = std::clamp<int>(Short(tiff, TIFFTAG_ORIENTATION), 1, 8);
  header.alpha = HasAlpha(tiff);
  header.needs_vips = !SuitsLeptonica(tiff);
  header.index = index;
  header.offset = TIFFCurrentDirOffset(tiff);
  return header;
}

bool IsPage(TIFF* tiff) {
  return (Field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
         0;
}

// Some scanners leave their thumbnail unmarked. It is no larger than an icon, and has the shape
// of the page before it.
bool IsThumbnailOf(const PageHeader& image, const PageHeader& page) {
  const double shape = 1.0 * image.width * page.height / image.height / page.width;
  return std::max(image.width, image.height) <= 256 && image.width * 4 <= page.width &&
         shape > 0.95 && shape < 1.05;
}

// A fax goes on after a bad line, and telephone lines spoil a few. Nothing else recovers, but some
// encoders leave out the very last row.
void CheckFax(TIFF* tiff, size_t page) {
  const auto height = Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  const bool recovers = Short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_CCITTFAX3;
  std::vector<char> row(TIFFScanlineSize(tiff));
  uint32_t bad_rows = 0;
  for (uint32_t y = 0; y + 1 < height; ++y) {
    last_error.clear();
    last_warning.clear();
    const bool failed = TIFFReadScanline(tiff, row.data(), y) < 0;
    const std::string cause = last_error + last_warning;
    if (failed || (!cause.empty() && (!recovers || ++bad_rows > height / 100))) {
      ThrowDamaged(page, cause.empty() ? "its data is cut short" : cause);
    }
  }
}

bool IsSerious(const std::string& warning) {
  return Contains(warning, "Premature") || Contains(warning, "Not enough data") ||
         Contains(warning, "Line length") ||
         (Contains(warning, "Corrupt") && !Contains(warning, "extraneous"));
}

}  // namespace

std::vector<PageHeader> ReadTiffHeaders(const std::string& path) {
  const Tiff tiff = OpenToRead(path);
  const PageHeader first = HeaderOf(tiff.get(), 0);
  uint16_t children = 0;
  const uint64_t* places = nullptr;
  if (!IsPage(tiff.get()) && TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &children, &places) == 1) {
    throw BadFile("page 1 lies behind its preview, as in a camera's raw file; export it first");
  }
  std::vector<PageHeader> pages;
  for (uint32_t index = 0;; ++index) {
    ThrowIfStopped();
    const PageHeader header = HeaderOf(tiff.get(), index);
    if (IsPage(tiff.get()) && (pages.empty() || !IsThumbnailOf(header, pages.back()))) {
      pages.push_back(header);
    }
    CheckPageCount(index + 1);
    if (TIFFLastDirectory(tiff.get()) != 0) {
      return pages.empty() ? std::vector{first} : pages;
    }
    if (TIFFReadDirectory(tiff.get()) == 0) {
      ThrowDamaged(pages.size(), "the TIFF is cut short or malformed");
    }
  }
}

bool HasMoreImages(const std::string& path, const std::vector<PageHeader>& pages) {
  const Tiff tiff = OpenToRead(path);
  return pages.back().index + 1 != pages.size() ||
         TIFFSetSubDirectory(tiff.get(), pages.back().offset) == 0 ||
         TIFFLastDirectory(tiff.get()) == 0;
}

TiffChecker::TiffChecker(const std::string& path) : tiff_(OpenToRead(path).release()) {}

TiffChecker::~TiffChecker() {
  TIFFClose(static_cast<TIFF*>(tiff_));
}

bool TiffChecker::Check(uint64_t offset, size_t page) {
  auto* const tiff = static_cast<TIFF*>(tiff_);
  if (offset != 0 && offset != TIFFCurrentDirOffset(tiff) &&
      TIFFSetSubDirectory(tiff, offset) == 0) {
    ThrowDamaged(page, last_error);
  }
  const uint16_t coding = Short(tiff, TIFFTAG_COMPRESSION);
  const bool tiled = TIFFIsTiled(tiff) != 0;
  if (!tiled && (coding == COMPRESSION_CCITTFAX3 || coding == COMPRESSION_CCITTFAX4)) {
    CheckFax(tiff, page);
    return false;
  }
  if (coding == COMPRESSION_JPEG && Short(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  if (size <= 0 || static_cast<uint64_t>(size) > 8 * kMostPixels) {
    ThrowDamaged(page, "its strips or tiles have an impossible size");
  }
  // Left as it comes, so that a header which promises much takes no memory.
  const std::unique_ptr<uint8_t[]> block(new uint8_t[size]);
  const bool alpha = HasAlpha(tiff);
  const tmsize_t samples = Short(tiff, TIFFTAG_SAMPLESPERPIXEL);
  bool transparent = alpha && !SuitsLeptonica(tiff);
  const uint32_t blocks = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (uint32_t index = 0; index < blocks; ++index) {
    last_error.clear();
    last_warning.clear();
    const tmsize_t read =
        (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block.get(), size);
    if (read < 0 || !last_error.empty() || IsSerious(last_warning)) {
      ThrowDamaged(page, last_error.empty() ? last_warning : last_error);
    }
    for (tmsize_t place = samples - 1; alpha && !transparent && place < read; place += samples) {
      transparent = block[place] != 255;
    }
  }
  return transparent;
}

std::shared_ptr<const TemporaryFile> WriteTiff(const RawImage& image, int resolution,
                                               const Folder& folder) {
  auto file = std::make_shared<const TemporaryFile>(folder);
  const Tiff tiff = Open(file->path(), "wm");
  bool good = tiff != nullptr;
  const auto set = [&](uint32_t tag, auto value) {
    good = good && TIFFSetField(tiff.get(), tag, value) == 1;
  };
  set(TIFFTAG_IMAGEWIDTH, image.width);
  set(TIFFTAG_IMAGELENGTH, image.height);
  set(TIFFTAG_ROWSPERSTRIP, image.height);
  set(TIFFTAG_BITSPERSAMPLE, image.bits);
  set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(image.samples()));
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_PHOTOMETRIC, static_cast<int>(image.kind));
  set(TIFFTAG_COMPRESSION, image.group_4 ? COMPRESSION_CCITTFAX4 : COMPRESSION_NONE);
  set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  set(TIFFTAG_XRESOLUTION, static_cast<double>(resolution));
  set(TIFFTAG_YRESOLUTION, static_cast<double>(resolution));
  const auto size = static_cast<tmsize_t>(image.data.size());
  if (!good ||
      TIFFWriteRawStrip(tiff.get(), 0, const_cast<char*>(image.data.data()), size) != size ||
      TIFFFlush(tiff.get()) != 1) {
    folder.CheckRoom();
    throw BadFile("cannot write a temporary image: " + last_error);
  }
  return file;
}

}  // namespace tessocl::batch
