// SPDX-License-Identifier: Apache-2.0
//
// zlib inflates the pixels at one go. libdeflate would be faster, but it accepts streams on which
// stock fails. Only libpng knows what it makes of the other chunks, so it reads a miniature of the
// file: the same chunks around an image of one pixel.

#include <allheaders.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "decoding/picture.h"
#include "decoding/png_filters.h"
#include "decoding/rows.h"
#include "runtime/errors.h"

namespace tessocl::decoding {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSignatureBytes = 8;
constexpr size_t kHeaderBytes = 13;
constexpr size_t kChunkFrame = 12;  // Its length, name and checksum.
// For a row of a small image, libpng's limit on a chunk's length is little more than this.
constexpr size_t kLongestChunk = 8'000'000;

class Libpng {
 public:
  explicit Libpng(std::string_view file) : rest_(file) {
    state = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, this, [](png_structp png, const char*) { png_longjmp(png, 1); },
        [](png_structp png, const char*) { Of(png).warned = true; });
    info = png_create_info_struct(state);
  }
  ~Libpng() { png_destroy_read_struct(&state, &info, nullptr); }
  Libpng(const Libpng&) = delete;
  Libpng& operator=(const Libpng&) = delete;

  // Returns false after an error.
  bool Read() {
    if (info == nullptr) {
      return false;
    }
    if (setjmp(png_jmpbuf(state)) != 0) {
      return false;
    }
    png_set_read_fn(state, this, [](png_structp png, png_bytep bytes, size_t count) {
      std::string_view& rest = Of(png).rest_;
      if (rest.copy(reinterpret_cast<char*>(bytes), count) < count) {
        png_longjmp(png, 1);
      }
      rest.remove_prefix(count);
    });
    png_read_png(state, info, PNG_TRANSFORM_STRIP_16, nullptr);
    return true;
  }

  png_structp state = nullptr;
  png_infop info = nullptr;
  bool warned = false;

 private:
  static Libpng& Of(png_structp png) { return *static_cast<Libpng*>(png_get_error_ptr(png)); }

  std::string_view rest_;
};

uint32_t NumberAt(std::string_view bytes, size_t at) {
  return BigEndian(reinterpret_cast<const uint8_t*>(bytes.data()) + at);
}

void AppendNumber(std::string& bytes, uint32_t number) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
}

uint32_t Checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// `content` starts with the name.
void AppendChunk(std::string& file, const std::string& content) {
  AppendNumber(file, content.size() - 4);
  AppendNumber(file += content, Checksum(content));
}

// A stream that holds so many zeros, uncompressed.
std::string Zeros(char count) {
  std::string stream =
      std::string("\x78\x01\x01") + count + '\0' + static_cast<char>(~count) + '\xff';
  AppendNumber(stream.append(count, '\0'), static_cast<uint32_t>(count) << 16 | 1);
  return stream;
}

struct Chunks {
  explicit Chunks(std::string_view file) : miniature(file.substr(0, kSignatureBytes)) {
    file.remove_prefix(miniature.size());
    stream.reserve(file.size());
    for (std::string_view name, last; name != "IEND"; last = name) {
      Require(file.size() >= kChunkFrame && NumberAt(file, 0) <= file.size() - kChunkFrame,
              "it is cut");
      const std::string_view chunk = file.substr(0, NumberAt(file, 0) + kChunkFrame);
      const std::string_view data = chunk.substr(8, chunk.size() - kChunkFrame);
      name = chunk.substr(4, 4);
      file.remove_prefix(chunk.size());
      Require(data.size() <= kLongestChunk && (name == "IHDR") == last.empty() &&
                  NumberAt(chunk, 8 + data.size()) == Checksum(chunk.substr(4, 4 + data.size())),
              "a chunk is damaged");
      if (name == "IHDR") {
        Require(data.size() == kHeaderBytes, "the header is damaged");
        header = data;
        AppendChunk(miniature, std::string("IHDR\0\0\0\1\0\0\0\1"sv).append(data.substr(8)));
      } else if (name != "IDAT") {
        miniature += chunk;
      } else {
        Require(!data.empty() && (last == "IDAT" || stream.empty()),
                "the image is in unusual pieces");
        if (stream.empty()) {
          AppendChunk(miniature, "IDAT" + Zeros(static_cast<char>(1 + channels())));
        }
        stream += data;
      }
    }
  }

  int bits() const { return header[8]; }
  int type() const { return header[9]; }
  int channels() const {
    return type() == PNG_COLOR_TYPE_RGBA ? 4 : type() == PNG_COLOR_TYPE_RGB ? 3 : 1;
  }

  std::string miniature;
  std::string_view header;
  std::string stream;
};

Picture Describe(const Chunks& chunks) {
  Require(
      chunks.bits() <= 8 && chunks.type() != PNG_COLOR_TYPE_GRAY_ALPHA && chunks.header[12] == 0,
      "it is deep, interlaced, or grey with alpha");
  Libpng libpng(chunks.miniature);
  Require(libpng.Read() && png_get_valid(libpng.state, libpng.info, PNG_INFO_tRNS) == 0,
          "it is damaged, or has a transparent colour");
  const auto per_inch = [](png_uint_32 per_metre) {
    return static_cast<int>(static_cast<float>(per_metre) / 39.37 + 0.5);  // NOLINT(*-roundings)
  };
  Picture picture;
  picture.width = NumberAt(chunks.header, 0);
  picture.height = NumberAt(chunks.header, 4);
  picture.samples = chunks.channels();
  picture.depth = picture.samples == 1 ? chunks.bits() : 32;
  picture.format = IFF_PNG;
  picture.x_resolution = per_inch(png_get_x_pixels_per_meter(libpng.state, libpng.info));
  picture.y_resolution = per_inch(png_get_y_pixels_per_meter(libpng.state, libpng.info));
  picture.warns = libpng.warned;
  if (png_textp texts = nullptr; png_get_text(libpng.state, libpng.info, &texts, nullptr) > 0) {
    picture.text = texts[0].text;
  }
  png_colorp colours = nullptr;
  int count = 0;
  if (chunks.type() == PNG_COLOR_TYPE_PALETTE) {
    png_get_PLTE(libpng.state, libpng.info, &colours, &count);
    picture.palette.assign(reinterpret_cast<const char*>(colours), sizeof *colours * count);
  }
  return picture;
}

void Inflate(std::string_view stream, uint8_t* rows, size_t bytes) {
  // libpng inflates row by row, and only then is a stream held to the window that it states.
  const size_t window = stream.empty() ? 0 : size_t{256} << (static_cast<uint8_t>(stream[0]) >> 4);
  Require(window >= std::min<size_t>(bytes, 32768), "the stream has a small window");
  uLong made = bytes;
  uLong used = stream.size();
  Require(uncompress2(rows, &made, reinterpret_cast<const Bytef*>(stream.data()), &used) == Z_OK &&
              made == bytes && used == stream.size(),
          "the image is damaged");
}

// The padding counts as entry 0.
void CheckEntries(const uint32_t* words, size_t count, int depth, uint32_t entries) {
  const uint32_t mask = (1U << depth) - 1;
  for (size_t i = 0; entries <= mask && i < count; ++i) {
    for (uint32_t word = i > 0 && words[i] == words[i - 1] ? 0 : words[i]; word != 0;
         word >>= depth) {
      Require((word & mask) < entries, "a pixel is not in the palette");
    }
  }
}

}  // namespace

Picture DecodePng(std::string_view file, const Room& room) {
  const Chunks chunks(file);
  Picture picture = Describe(chunks);
  // Leptonica's binary images have no palette, and 1 for black.
  const bool white_first = picture.palette == "\xff\xff\xff\0\0\0"sv;
  if (picture.depth == 1) {
    Require(picture.palette.empty() || white_first || picture.palette == "\0\0\0\xff\xff\xff"sv,
            "it has two colours other than black and white");
    picture.palette.clear();
  }
  uint32_t* const pixels = room(picture);
  const size_t words = picture.row_words();
  const size_t row_bits = size_t{picture.width} * picture.samples * chunks.bits();
  const size_t stride = 1 + DivideUp(row_bits, 8);

  // At the end of the image's own memory, the filtered rows stay ahead of those that are done.
  std::unique_ptr<uint8_t[]> own;  // NOLINT(modernize-avoid-c-arrays): it is not cleared.
  uint8_t* filtered = nullptr;
  if (stride <= 4 * words) {
    filtered = reinterpret_cast<uint8_t*>(pixels) + (4 * words - stride) * picture.height;
  } else {
    own.reset(filtered = new uint8_t[stride * picture.height]);
  }
  Inflate(chunks.stream, filtered, stride * picture.height);

  Unfilter unfilter(stride - 1, picture.samples);
  for (size_t y = 0; y < picture.height; ++y) {
    const uint8_t* const row = unfilter.Next(filtered + y * stride);
    uint32_t* const done = pixels + y * words;
    picture.samples == 3 ? PackColours(row, picture.width, 0xff, done)
                         : PackBits(row, row_bits, picture.depth == 1 && !white_first, done);
    if (!picture.palette.empty()) {
      CheckEntries(done, words, picture.depth, picture.palette.size() / 3);
    }
  }
  return picture;
}

bool PngIsQuiet(std::string_view file) {
  Libpng libpng(file);
  return libpng.Read() && !libpng.warned;
}

}  // namespace tessocl::decoding
