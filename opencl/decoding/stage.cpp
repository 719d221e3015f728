// SPDX-License-Identifier: Apache-2.0

#include "decoding/stage.h"

#include <array>
#include <atomic>
#include <cstring>
#include <random>

namespace tessocl::decoding {
namespace {

using Allocation = std::unique_ptr<void, void (*)(void*)>;

int FormatOf(std::string_view file) {
  constexpr size_t kLeastBytes = 12;
  int format = IFF_UNKNOWN;
  if (file.size() >= kLeastBytes) {
    findFileFormatBuffer(reinterpret_cast<const l_uint8*>(file.data()), &format);
  }
  return format;
}

bool AgreesOnSample(const Picture& kind) {
  // Without the codec, Leptonica would complain of the sample.
  const Allocation codecs(getImagelibVersions(), lept_free);
  const char* const codec = kind.format == IFF_PNG         ? "libpng"
                            : kind.format == IFF_JFIF_JPEG ? "libjpeg"
                                                           : "libtiff";
  if (!codecs || std::strstr(static_cast<const char*>(codecs.get()), codec) == nullptr) {
    return false;
  }
  const std::string file = SampleFile(kind, 1);
  std::vector<uint32_t> pixels;
  const Picture picture = Decode(file, 0, [&](const Picture& sample) {
    pixels.resize(sample.row_words() * sample.height);
    return pixels.data();
  });
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(
      fopenReadFromMemory(reinterpret_cast<const l_uint8*>(file.data()), file.size()), std::fclose);
  const PixPtr image(stream ? pixReadStream(stream.get(), 0) : nullptr);
  return image && IsSame(picture, pixels, image.get());
}

// The running Leptonica may be of another release, or have another libjpeg. So before the first
// file of each kind, both read a sample.
bool LeptonicaAgrees(const Picture& kind) {
  enum Verdict : char { kUntried, kSame, kOther };
  constexpr int kVariants = 16;
  static std::array<std::atomic<Verdict>, (IFF_TIFF_ZIP + 1) * kVariants> verdicts{};
  const int variant =
      kind.depth == 32 ? kind.samples + 2 : kind.depth % 8 + (kind.palette.empty() ? 0 : 8);
  std::atomic<Verdict>& verdict = verdicts.at(kind.format * kVariants + variant);
  if (verdict == kUntried) {
    verdict = AgreesOnSample(kind) ? kSame : kOther;
  }
  return verdict == kSame;
}

void Give(Call& call, const char* name, int32_t type, Bytes bytes) {
  if (void* const room = call.Make(name, type, bytes.size); room != nullptr && bytes.size > 0) {
    std::memcpy(room, bytes.data, bytes.size);
  }
}

void GiveInts(Call& call, const char* name, const std::vector<int32_t>& values) {
  Give(call, name, TESSOCL_INTS, BytesOf(values));
}

bool Wants(Call& call, const char* name, int32_t type) {
  const std::vector<Result*> found = call.Results(name, type);
  return !found.empty() && found[0]->room;
}

void GiveImage(Call& call, std::string_view file) {
  uint64_t page = 0;
  std::memcpy(&page, call.Get("page", TESSOCL_BYTES, sizeof page).data, sizeof page);
  const int32_t guess =
      *static_cast<const int32_t*>(call.Get("guess", TESSOCL_INTS, sizeof guess).data);
  const Picture picture = Decode(file, page, [&](const Picture& found) {
    const uint64_t bytes = uint64_t{4} * found.row_words() * found.height;
    Require(
        std::max(found.width, found.height) <= TESSOCL_MAX_SIDE && bytes > 0 && bytes <= INT32_MAX,
        "it is empty or very large");
    Require((guess != 0 || !found.warns) && LeptonicaAgrees(found), "it is for Leptonica");
    GiveInts(call, "shape",
             {static_cast<int32_t>(found.width), static_cast<int32_t>(found.height), found.depth});
    return static_cast<uint32_t*>(call.Make("pixels", TESSOCL_WORDS, bytes));
  });
  Give(call, "text", TESSOCL_BYTES,
       picture.text ? Bytes{picture.text->c_str(), picture.text->size() + 1} : Bytes{});
  Give(call, "palette", TESSOCL_BYTES, BytesOf(picture.palette));
  Give(call, "next", TESSOCL_BYTES, {&picture.next_page, sizeof picture.next_page});
  GiveInts(
      call, "facts",
      {picture.samples, picture.format, picture.x_resolution, picture.y_resolution, picture.warns});
}

void Run(Call& call) {
  const Input& input = call.Get("file", TESSOCL_BYTES);
  const std::string_view file(static_cast<const char*>(input.data), input.bytes);
  try {
    if (Wants(call, "pixels", TESSOCL_WORDS)) {
      return GiveImage(call, file);
    }
  } catch (const Declined&) {  // NOLINT(bugprone-empty-catch): the missing facts say so.
  } catch (const std::bad_alloc&) {
    return;
  }
  if (Wants(call, "quiet", TESSOCL_INTS)) {
    const int format = FormatOf(file);
    GiveInts(call, "quiet",
             {format == IFF_PNG ? PngIsQuiet(file) : format != IFF_JFIF_JPEG || JpegIsQuiet(file)});
  }
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  Picture kind;
  kind.depth = 8;
  kind.format = std::array{IFF_PNG, IFF_JFIF_JPEG, IFF_TIFF_LZW}[seed % 3];
  const std::string file = SampleFile(kind, seed);
  sample.AddInput("file", TESSOCL_BYTES, std::vector<char>(file.begin(), file.end()));
  sample.AddInput("page", TESSOCL_BYTES, std::vector<uint64_t>{0});
  sample.AddInput("guess", TESSOCL_INTS, std::vector<int32_t>{0});
  sample.AddResult("pixels", TESSOCL_WORDS);
  sample.AddResult("facts", TESSOCL_INTS);
}

}  // namespace

const ArrayStage kStage = {{"decoding", false, "", 2e-5}, Run, Sample};

Picture Decode(std::string_view file, uint64_t page, const Room& room) {
  switch (FormatOf(file)) {
    case IFF_JFIF_JPEG:
      return DecodeJpeg(file, room);
    case IFF_PNG:
      return DecodePng(file, room);
    case IFF_TIFF:
      return DecodeTiff(file, page, room);
    default:
      throw Declined("it has another format");
  }
}

bool IsSame(const Picture& picture, const std::vector<uint32_t>& pixels, Pix* image) {
  std::string palette;
  PIXCMAP* const colours = pixGetColormap(image);
  for (int i = 0; colours != nullptr && i < pixcmapGetCount(colours); ++i) {
    std::array<int, 3> colour{};
    pixcmapGetColor(colours, i, colour.data(), &colour[1], &colour[2]);
    palette.append(colour.begin(), colour.end());
  }
  const char* const text = pixGetText(image);
  const std::array<int64_t, 7> ours{picture.width,       picture.height, picture.depth,
                                    picture.samples,     picture.format, picture.x_resolution,
                                    picture.y_resolution};
  const std::array<int64_t, 7> theirs{
      pixGetWidth(image),       pixGetHeight(image), pixGetDepth(image), pixGetSpp(image),
      pixGetInputFormat(image), pixGetXRes(image),   pixGetYRes(image)};
  return ours == theirs && palette == picture.palette &&
         (text != nullptr ? picture.text == text : !picture.text) &&
         std::equal(pixels.begin(), pixels.end(), pixGetData(image));
}

std::string SampleFile(const Picture& kind, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  const PixPtr image = Own(pixCreate(19 + static_cast<int>(random() % 20), 11, kind.depth));
  for (size_t i = 0; i < BytesOf(image).size / 4; ++i) {
    pixGetData(image.get())[i] = random() * 2 + random() % 2;
  }
  pixSetSpp(image.get(), kind.samples);
  pixSetXRes(image.get(), 123);
  pixSetYRes(image.get(), 321);
  pixSetText(image.get(), "sample");
  if (!kind.palette.empty()) {
    pixSetColormap(image.get(), pixcmapCreateLinear(kind.depth, 1 << kind.depth));
  }
  l_uint8* bytes = nullptr;
  size_t size = 0;
  pixWriteMem(&bytes, &size, image.get(), kind.format);
  const Allocation owner(bytes, lept_free);
  return {bytes, bytes + size};
}

}  // namespace tessocl::decoding
