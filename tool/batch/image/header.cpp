// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/header.h"

#include <allheaders.h>
#include <libexif/exif-data.h>

#include <array>
#include <fstream>
#include <memory>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/batch/document.h"
#include "tool/batch/image/jpeg.h"
#include "tool/batch/image/tiff.h"

namespace tessocl::batch {
namespace {

using namespace std::string_view_literals;

constexpr size_t kLeastImageBytes = 12;
constexpr size_t kMostExifBytes = 0xFFF0;
// EXIF's value for an unknown resolution, which every camera writes.
constexpr double kUnknownResolution = 72;
constexpr double kMetresInInch = 0.0254;

// Steps through a container's blocks. At the file's end it gives zeros.
class Cursor {
 public:
  explicit Cursor(const std::string& path) : file_(AsPath(path), std::ios::binary) {}

  bool good() const { return file_.good(); }
  void Skip(uint64_t count) {
    // A seek drops the stream's buffer.
    if (count < 4096) {
      file_.ignore(static_cast<std::streamsize>(count));
    } else {
      file_.seekg(static_cast<std::streamoff>(count), std::ios::cur);
    }
  }
  std::string Text(size_t size) {
    std::string text(size, '\0');
    file_.read(text.data(), static_cast<std::streamsize>(size));
    return text;
  }
  uint32_t Number(size_t size, bool little) { return NumberIn(Text(size), little); }

  // As much of a block as is worth reading. The rest is skipped.
  std::string Block(uint64_t size, size_t most) {
    std::string start = Text(std::min<uint64_t>(size, most));
    Skip(size - start.size());
    return start;
  }

  static uint32_t NumberIn(std::string_view bytes, bool little) {
    uint32_t number = 0;
    for (size_t index = 0; index < bytes.size(); ++index) {
      number = number << 8 | static_cast<uint8_t>(bytes[little ? bytes.size() - 1 - index : index]);
    }
    return number;
  }

 private:
  std::ifstream file_;
};

void ReadPng(Cursor file, PageHeader& header) {
  file.Skip(8);
  bool palette = false;
  for (std::string kind; file.good() && kind != "IDAT"; file.Skip(4)) {
    const uint32_t size = file.Number(4, false);
    kind = file.Text(4);
    const std::string block = file.Block(size, kind == "eXIf" ? kMostExifBytes : 16);
    const auto number = [&](size_t at) { return Cursor::NumberIn(block.substr(at, 4), false); };
    if (kind == "IHDR" && size == 13) {
      header.width = number(0);
      header.height = number(4);
      palette = block[9] == 3;
    } else if (kind == "pHYs" && size == 9 && block[8] == 1) {
      header.across = number(0) * kMetresInInch;
      header.down = number(4) * kMetresInInch;
      header.resolution_in_exif = false;
    } else if (kind == "eXIf") {
      ApplyExif(block, header);
    } else if (kind == "tRNS" && !palette) {
      // Leptonica makes such a grey image wholly transparent.
      header.needs_vips = true;
    } else if (kind == "acTL" && size == 8 && number(0) > 1) {
      throw BadFile("it is an animated PNG, whose frames cannot be read; save them as a TIFF");
    }
  }
}

// Returns the number of frames.
size_t ReadWebp(Cursor file, PageHeader& header) {
  file.Skip(12);
  size_t frames = 0;
  while (file.good()) {
    const std::string kind = file.Text(4);
    const uint64_t size = file.Number(4, true);
    const std::string block = file.Block(size + size % 2, kind == "EXIF" ? kMostExifBytes : 10);
    if (kind == "VP8X" && size == 10) {
      header.width = Cursor::NumberIn(block.substr(4, 3), true) + 1;
      header.height = Cursor::NumberIn(block.substr(7, 3), true) + 1;
    } else if (kind == "EXIF") {
      ApplyExif(block, header);
    }
    frames += kind == "ANMF" ? 1 : 0;
  }
  header.needs_vips = frames > 0;
  return std::max<size_t>(frames, 1);
}

size_t ReadGif(Cursor file, PageHeader& header) {
  const auto skip_palette = [&](uint32_t flags) {
    file.Skip((flags & 0x80) != 0 ? 6 << (flags & 7) : 0);
  };
  const auto skip_data = [&] {
    for (uint32_t size = 0; (size = file.Number(1, true)) != 0;) {
      file.Skip(size);
    }
  };
  file.Skip(6);
  header.width = file.Number(2, true);
  header.height = file.Number(2, true);
  skip_palette(file.Number(3, true) & 0xFF);
  size_t frames = 0;
  for (uint32_t kind = 0; (kind = file.Number(1, true)) == '!' || kind == ',';) {
    if (kind == ',') {
      ++frames;
      file.Skip(8);
      skip_palette(file.Number(1, true));
      file.Skip(1);
    } else if (file.Number(1, true) == 0xF9) {
      // Leptonica ignores the transparent colour.
      const std::string control = file.Block(file.Number(1, true), 1);
      header.needs_vips = header.needs_vips || (!control.empty() && (control[0] & 1) != 0);
    }
    skip_data();
    if (!file.good()) {
      ThrowDamaged(frames - (kind == ',' ? 1 : 0), "the file is cut short");
    }
  }
  header.needs_vips = header.needs_vips || frames > 1;
  return std::max<size_t>(frames, 1);
}

void ReadBmp(Cursor file, PageHeader& header) {
  file.Skip(14);
  const bool ancient = file.Number(4, true) == 12;
  header.width = file.Number(ancient ? 2 : 4, true);
  const auto height = static_cast<int32_t>(file.Number(ancient ? 2 : 4, true));
  header.height = static_cast<uint32_t>(std::abs(int64_t{height}));
  file.Skip(2);
  const uint32_t depth = file.Number(2, true);
  header.needs_vips = ancient || depth == 16 || file.Number(4, true) != 0;
  if (!ancient) {
    file.Skip(4);
    header.across = file.Number(4, true) * kMetresInInch;
    header.down = file.Number(4, true) * kMetresInInch;
  }
}

void AskLeptonica(const std::string& path, ImageFormat format, PageHeader& header) {
  int width = 0;
  int height = 0;
  int bits = 0;
  int samples = 0;
  const std::string head = File(path, File::Mode::kRead, "it").Read(0, 1 << 14);
  const bool known = pixReadHeaderMem(reinterpret_cast<const l_uint8*>(head.data()), head.size(),
                                      nullptr, &width, &height, &bits, &samples, nullptr) == 0;
  header.width = width;
  header.height = height;
  header.alpha = samples == 2 || samples == 4;
  header.needs_vips =
      !known || bits == 16 || (format == ImageFormat::kJpeg2000 && (bits != 8 || header.alpha));
}

}  // namespace

ImageFormat FormatOf(std::string_view head) {
  if (head.size() < kLeastImageBytes) {
    return ImageFormat::kUnknown;
  }
  if (head.substr(4, 4) == "ftyp" &&
      Contains("heic heix heim heis hevc hevx mif1 msf1 avif avis", head.substr(8, 4))) {
    return ImageFormat::kHeif;
  }
  int format = IFF_UNKNOWN;
  findFileFormatBuffer(reinterpret_cast<const l_uint8*>(head.data()), &format);
  for (const auto& [theirs, ours] : {std::pair(IFF_BMP, ImageFormat::kBmp),
                                     {IFF_GIF, ImageFormat::kGif},
                                     {IFF_JFIF_JPEG, ImageFormat::kJpeg},
                                     {IFF_JP2, ImageFormat::kJpeg2000},
                                     {IFF_PNG, ImageFormat::kPng},
                                     {IFF_PNM, ImageFormat::kPnm},
                                     {IFF_SPIX, ImageFormat::kSpix},
                                     {IFF_WEBP, ImageFormat::kWebp}}) {
    if (format == theirs) {
      return ours;
    }
  }
  return L_FORMAT_IS_TIFF(format) ? ImageFormat::kTiff : ImageFormat::kUnknown;
}

std::vector<PageHeader> ReadHeaders(const std::string& path, ImageFormat format) {
  PageHeader header;
  size_t frames = 1;
  switch (format) {
    case ImageFormat::kTiff:
      return ReadTiffHeaders(path);
    case ImageFormat::kJpeg:
      header = ReadJpegHeader(File(path, File::Mode::kRead, "it"));
      break;
    case ImageFormat::kPng:
      ReadPng(Cursor(path), header);
      break;
    case ImageFormat::kGif:
      frames = ReadGif(Cursor(path), header);
      break;
    case ImageFormat::kBmp:
      ReadBmp(Cursor(path), header);
      break;
    default:
      AskLeptonica(path, format, header);
      frames = format == ImageFormat::kWebp ? ReadWebp(Cursor(path), header) : 1;
  }
  CheckPageCount(frames);
  std::vector<PageHeader> headers(frames, header);
  for (uint32_t index = 0; index < frames; ++index) {
    headers[index].index = index;
  }
  return headers;
}

void ApplyExif(std::string_view exif, PageHeader& header) {
  constexpr std::string_view kPrefix = "Exif\0\0"sv;
  const std::string block = std::string(StartsWith(exif, kPrefix) ? "" : kPrefix).append(exif);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  if (!data) {
    throw std::bad_alloc();
  }
  const auto number = [&](ExifTag tag) -> double {
    const ExifEntry* const entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], tag);
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) {
      return 0;
    }
    if (entry->format == EXIF_FORMAT_RATIONAL) {
      const ExifRational ratio = exif_get_rational(entry->data, order);
      return ratio.denominator == 0 ? 0 : static_cast<double>(ratio.numerator) / ratio.denominator;
    }
    return entry->format == EXIF_FORMAT_SHORT  ? exif_get_short(entry->data, order)
           : entry->format == EXIF_FORMAT_LONG ? exif_get_long(entry->data, order)
                                               : 0;
  };
  if (const double orientation = number(EXIF_TAG_ORIENTATION);
      orientation >= 1 && orientation <= 8) {
    header.orientation = static_cast<int>(orientation);
  }
  const double unit = number(EXIF_TAG_RESOLUTION_UNIT);
  const double scale = unit == 3 ? 2.54 : unit == 1 ? 0 : 1;
  const double across = scale * number(EXIF_TAG_X_RESOLUTION);
  const double down = scale * number(EXIF_TAG_Y_RESOLUTION);
  if (header.across <= 1 && std::min(across, down) > kUnknownResolution + 1) {
    header.across = across;
    header.down = down;
    header.resolution_in_exif = true;
  }
}

}  // namespace tessocl::batch
