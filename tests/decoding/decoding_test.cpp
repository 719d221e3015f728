// SPDX-License-Identifier: Apache-2.0
//
// The decoders against Leptonica, on sound files of many kinds and on spoilt ones.

#include <gtest/gtest.h>
#include <png.h>
#include <zlib.h>

#include <random>

#include "decoding/stage.h"
#include "support/device.h"

namespace tessocl::decoding {
namespace {

enum class Outcome { kDeclined, kSame, kWarns };

// Whatever a decoder takes must be Leptonica's image, and what it says of messages must be true.
Outcome Compare(const std::string& file) {
  std::vector<uint32_t> pixels;
  std::optional<Picture> picture;
  try {
    picture = Decode(file, 0, [&](const Picture& found) {
      Require(found.width - 1 < 5000 && found.height - 1 < 5000, "a spoilt size");
      pixels.assign(found.row_words() * found.height, 0x5a5a5a5a);
      return pixels.data();
    });
  } catch (const Declined& reason) {
    if (reason.what() == std::string("a spoilt size") || file[0] == 'I' || file[0] == 'M') {
      return Outcome::kDeclined;
    }
  }
  setMsgSeverity(L_SEVERITY_NONE);
  FILE* const stream =
      fopenReadFromMemory(reinterpret_cast<const l_uint8*>(file.data()), file.size());
  testing::internal::CaptureStderr();
  const PixPtr image(pixReadStream(stream, 0));
  const std::string messages = testing::internal::GetCapturedStderr();
  std::fclose(stream);
  if (!picture) {
    const bool quiet = file[0] == '\xff' ? JpegIsQuiet(file) : PngIsQuiet(file);
    EXPECT_TRUE(!quiet || messages.empty()) << messages;
    EXPECT_TRUE(quiet || !messages.empty() || !image);
    return Outcome::kDeclined;
  }
  EXPECT_TRUE(image && IsSame(*picture, pixels, image.get()));
  EXPECT_EQ(picture->warns, !messages.empty()) << messages;
  return picture->warns ? Outcome::kWarns : Outcome::kSame;
}

struct Kind {
  int format;
  int depth;
  int samples = 1;
  bool palette = false;
};

constexpr std::array<Kind, 20> kKinds{
    {{IFF_JFIF_JPEG, 8},     {IFF_JFIF_JPEG, 32, 3}, {IFF_PNG, 1},          {IFF_PNG, 2},
     {IFF_PNG, 4},           {IFF_PNG, 8},           {IFF_PNG, 1, 1, true}, {IFF_PNG, 4, 1, true},
     {IFF_PNG, 8, 1, true},  {IFF_PNG, 32, 3},       {IFF_PNG, 32, 4},      {IFF_TIFF, 1},
     {IFF_TIFF, 32, 3},      {IFF_TIFF_G3, 1},       {IFF_TIFF_G4, 1},      {IFF_TIFF_RLE, 1},
     {IFF_TIFF_PACKBITS, 8}, {IFF_TIFF_LZW, 8},      {IFF_TIFF_LZW, 32, 3}, {IFF_TIFF_ZIP, 32, 3}}};

std::string FileOf(const Kind& kind, uint32_t seed) {
  Picture picture;
  picture.format = kind.format;
  picture.depth = kind.depth;
  picture.samples = kind.samples;
  picture.palette = kind.palette ? "any" : "";
  return SampleFile(picture, seed);
}

// Paper with stretches of noise.
std::vector<uint8_t> Blots(size_t count, std::mt19937& random) {
  std::vector<uint8_t> bytes(count, 0xfe);
  for (size_t at = random() % 200; at < count; at += random() % 16 == 0 ? random() % 900 : 1) {
    bytes[at] = random() % 2 == 0 ? random() : 0xfe - random() % 3;
  }
  return bytes;
}

std::string LargeJpeg(uint32_t seed) {
  std::mt19937 random(seed);
  const PixPtr image =
      Own(pixCreate(100 + static_cast<int>(random() % 100), 150, seed % 3 == 0 ? 8 : 32));
  std::generate_n(pixGetData(image.get()), BytesOf(image).size / 4, random);
  pixSetChromaSampling(image.get(), static_cast<int>(seed % 2));
  l_uint8* bytes = nullptr;
  size_t size = 0;
  pixWriteMemJpeg(&bytes, &size, image.get(), 80, seed % 5 == 0);
  std::string file(bytes, bytes + size);
  lept_free(bytes);
  return file;
}

struct PngDesign {
  int type = PNG_COLOR_TYPE_GRAY;
  int bits = 8;
  int filters = PNG_ALL_FILTERS;
  int interlace = PNG_INTERLACE_NONE;
  int entries = 0;
};

std::string PngOf(const PngDesign& design, uint32_t seed) {
  std::mt19937 random(seed);
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &file,
      [](png_structp own, png_bytep bytes, size_t count) {
        static_cast<std::string*>(png_get_io_ptr(own))->append(bytes, bytes + count);
      },
      nullptr);
  png_set_compression_buffer_size(png, 500);
  png_set_check_for_invalid_index(png, 0);
  png_set_filter(png, 0, design.filters);
  const uint32_t width = 1 + random() % 200;
  const uint32_t height = 1 + random() % 40;
  png_set_IHDR(png, info, width, height, design.bits, design.type, design.interlace, 0, 0);
  png_set_pHYs(png, info, random() % 30000, random() % 30000, static_cast<int>(random() % 2));
  if (const std::vector<png_color> colours(design.entries, {1, 2, 3}); !colours.empty()) {
    png_set_PLTE(png, info, colours.data(), design.entries);
  }
  const size_t stride = png_get_rowbytes(png, info);
  std::vector<uint8_t> pixels = Blots(stride * height, random);
  std::vector<png_bytep> rows;
  for (size_t y = 0; y < height; ++y) {
    rows.push_back(&pixels[y * stride]);
  }
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, 0, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

// So that damage gets past them.
void MendChecksums(std::string& file) {
  const auto* const bytes = reinterpret_cast<png_const_bytep>(file.data());
  for (size_t at = 8, length = 0;
       at + 12 <= file.size() && (length = png_get_uint_32(bytes + at)) <= file.size() - at - 12;
       at += length + 12) {
    png_save_uint_32(reinterpret_cast<png_bytep>(&file[at + 8 + length]),
                     crc32(0, bytes + at + 4, length + 4));
  }
}

TEST(Decoders, GiveLeptonicasImageForEveryUsualKind) {
  for (const Kind& kind : kKinds) {
    for (uint32_t seed = 0; seed < 20; ++seed) {
      EXPECT_EQ(Compare(FileOf(kind, seed)), Outcome::kSame) << kind.format << " " << kind.depth;
    }
  }
  for (uint32_t seed = 0; seed < 30; ++seed) {
    EXPECT_EQ(Compare(LargeJpeg(seed)), Outcome::kSame) << seed;
  }
}

TEST(Decoders, UndoEveryFilterOfAPng) {
  for (const int filters : {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG,
                            PNG_FILTER_PAETH, PNG_ALL_FILTERS}) {
    for (const auto& [type, bits] : {std::pair{PNG_COLOR_TYPE_GRAY, 1},
                                     {PNG_COLOR_TYPE_GRAY, 8},
                                     {PNG_COLOR_TYPE_RGB, 8},
                                     {PNG_COLOR_TYPE_RGBA, 8}}) {
      for (uint32_t seed = 0; seed < 20; ++seed) {
        EXPECT_EQ(Compare(PngOf({type, bits, filters}, seed)), Outcome::kSame)
            << filters << " " << type;
      }
    }
  }
}

TEST(Decoders, LeaveUnusualPngsAndKnowThatTheyAreQuiet) {
  for (const PngDesign& design :
       {PngDesign{PNG_COLOR_TYPE_RGB, 16},
        {PNG_COLOR_TYPE_GRAY_ALPHA},
        {PNG_COLOR_TYPE_GRAY, 8, PNG_ALL_FILTERS, PNG_INTERLACE_ADAM7},
        {PNG_COLOR_TYPE_PALETTE, 1, PNG_FILTER_NONE, PNG_INTERLACE_NONE, 2}}) {
    EXPECT_EQ(Compare(PngOf(design, 1)), Outcome::kDeclined);
    EXPECT_TRUE(PngIsQuiet(PngOf(design, 1)));
  }
}

TEST(Decoders, LeaveAPixelThatIsNotInThePalette) {
  PngDesign design{PNG_COLOR_TYPE_PALETTE};
  design.entries = 256;
  EXPECT_EQ(Compare(PngOf(design, 1)), Outcome::kSame);
  design.entries = 254;
  EXPECT_EQ(Compare(PngOf(design, 1)), Outcome::kDeclined);
}

// A row of 258 black pixels: a zero and one copy, in deflate's fixed codes.
std::string PngWithCopy(char code_bits) {
  using namespace std::string_literals;
  std::string file =
      "\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\1\2\0\0\0\1\x08\0\0\0\0sum?\0\0\0\x0aIDAT\x78\1\x63\x18"s +
      code_bits + "\0\1\3\0\1sum?\0\0\0\0IENDsum?"s;
  MendChecksums(file);
  return file;
}

// The length code 285 means 258 bytes. 286 means nothing, but some inflaters take it for the same.
TEST(Decoders, LeaveAStreamThatZlibRefuses) {
  EXPECT_EQ(Compare(PngWithCopy(5)), Outcome::kSame);
  EXPECT_EQ(Compare(PngWithCopy(3)), Outcome::kDeclined);
}

TEST(Decoders, TakeASpoiltFileOnlyIfLeptonicaMakesTheSameOfIt) {
  std::mt19937 random(1);
  std::map<Outcome, int> outcomes;
  for (uint32_t seed = 0; seed < (SlowTests() ? 100000 : 1200); ++seed) {
    SCOPED_TRACE(seed);
    std::string file = seed % 8 == 0   ? LargeJpeg(seed / 8)
                       : seed % 8 == 1 ? PngOf({PNG_COLOR_TYPE_RGB}, seed)
                                       : FileOf(kKinds[random() % kKinds.size()], seed);
    const size_t at = 12 + random() % (file.size() - 12);
    if (random() % 10 == 0) {
      file.resize(at);
    } else if (seed % 16 == 0) {
      file.replace(at, 4, "\xff\0\xff\0", 4);  // No Huffman code.
    } else if (seed % 32 == 1) {
      file.insert(seed % 64 == 1 ? 33 : file.size() - 12, "\0\0\0\0gAMAsum?", 12);
    } else {
      file[at] = static_cast<char>(file[at] ^ 1 << random() % 8);
    }
    if (file[1] == 'P' && random() % 4 != 0) {
      MendChecksums(file);
    }
    ++outcomes[Compare(file)];
  }
  EXPECT_GT(outcomes[Outcome::kSame], 100);
  EXPECT_GT(outcomes[Outcome::kDeclined], 100);
  EXPECT_GT(outcomes[Outcome::kWarns], 0);
}

}  // namespace
}  // namespace tessocl::decoding
