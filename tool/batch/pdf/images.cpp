// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/images.h"

#include "tool/base/errors.h"
#include "tool/batch/image/jpeg.h"
#include "tool/batch/image/tiff.h"
#include "tool/batch/pdf/drawing.h"

namespace tessocl::batch {
namespace {

using Kind = RawImage::Kind;

// An image's own coding, which is its last filter, and the data for that.
struct Coded {
  std::string coding;  // Empty for plain samples.
  Object parameters = Object::newNull();
  RawImage raw = {};
};

uint32_t Size(const Object& image, const char* key) {
  return static_cast<uint32_t>(std::clamp(NumberIn(Entry(image, key)), 0.0, 4e9));
}

// Of plain samples it keeps no more than the image needs.
Coded Unpack(Object image, size_t page) {
  Coded coded;
  RawImage& raw = coded.raw = {Size(image, "/Width"), Size(image, "/Height")};
  if (uint64_t{raw.width} * raw.height > kMostPixels) {
    CheckSize(raw.width, raw.height, page);
  }
  raw.bits =
      IsTrue(Entry(image, "/ImageMask")) ? 1 : std::min<int>(Size(image, "/BitsPerComponent"), 16);
  raw.kind = PlainSamples(Entry(image, "/ColorSpace")) == 3 ? Kind::kRgb : Kind::kBlackIsZero;

  std::vector<Object> filters = ItemsOf(Entry(image, "/Filter"));
  std::vector<Object> parameters = ItemsOf(Entry(image, "/DecodeParms"));
  parameters.resize(filters.size(), Object::newNull());
  const std::string last = filters.empty() ? "" : NameIn(filters.back());
  if (last == "/DCTDecode" || last == "/CCITTFaxDecode" || last == "/JPXDecode" ||
      last == "/JBIG2Decode") {
    coded.coding = last;
    coded.parameters = parameters.back();
    filters.pop_back();
    parameters.pop_back();
  }
  Object outer = image.copyStream();
  outer.getDict().replaceKey("/Filter", Object::newArray(filters));
  outer.getDict().replaceKey("/DecodeParms", Object::newArray(parameters));
  const size_t wanted = coded.coding.empty() ? raw.row_bytes() * raw.height : 4 * kMostPixels;
  Decode(outer,
         [&](std::string_view bytes) { raw.data += bytes.substr(0, wanted - raw.data.size()); });
  // A colour space of more samples needs still more. The last row is spared, as in a fax.
  if (coded.coding.empty() && raw.data.size() + raw.row_bytes() < wanted) {
    ThrowDamaged(page, "an image's data is cut short");
  }
  raw.data.resize(coded.coding.empty() ? wanted : raw.data.size());
  return coded;
}

// Only such a fax can be a TIFF's strip.
bool IsPlainGroup4(const Coded& coded) {
  return coded.coding == "/CCITTFaxDecode" && NumberIn(Entry(coded.parameters, "/K")) < 0 &&
         !IsTrue(Entry(coded.parameters, "/EncodedByteAlign")) &&
         NumberIn(Entry(coded.parameters, "/Columns"), 1728) == coded.raw.width;
}

std::shared_ptr<const TemporaryFile> CheckedFax(RawImage raw, bool inverted, int resolution,
                                                size_t page, const Folder& temporary) {
  raw.bits = 1;
  raw.group_4 = true;
  raw.kind = inverted ? Kind::kBlackIsZero : Kind::kWhiteIsZero;
  if (raw.data.empty()) {
    ThrowDamaged(page, "an image has no data");
  }
  auto file = WriteTiff(raw, resolution, temporary);
  TiffChecker(file->path()).Check(0, page);
  return file;
}

}  // namespace

void CheckImage(Object image, size_t page, const Folder& temporary) {
  constexpr uint64_t kLargePixels = 4000000;
  Coded coded = Unpack(image, page);
  if (IsPlainGroup4(coded)) {
    CheckedFax(std::move(coded.raw), false, 1, page, temporary);
  } else if (coded.coding == "/DCTDecode") {
    const bool large = uint64_t{coded.raw.width} * coded.raw.height > kLargePixels;
    std::string sequential;
    const JpegCheck check = CheckJpeg(coded.raw.data, large ? &sequential : nullptr);
    if (!check.damage.empty()) {
      ThrowDamaged(page, "an image cannot be decoded: " + check.damage);
    }
    if (!sequential.empty()) {
      image.replaceStreamData(sequential, Object::newName("/DCTDecode"), coded.parameters);
    }
  }
}

std::optional<PageImage> Extract(const Object& image, int resolution, size_t page,
                                 const Folder& temporary) {
  const int samples = PlainSamples(Entry(image, "/ColorSpace"));
  std::vector<double> range;
  for (const Object& item : ItemsOf(Entry(image, "/Decode"))) {
    range.push_back(NumberIn(item));
  }
  const bool inverted = range == std::vector<double>{1, 0};
  const bool usual = range.empty() || range == std::vector<double>{0, 1} ||
                     range == std::vector<double>{0, 1, 0, 1, 0, 1};
  if (samples == 0 || !(usual || inverted)) {
    return std::nullopt;
  }
  Coded coded = Unpack(image, page);
  RawImage& raw = coded.raw;
  std::shared_ptr<const TemporaryFile> file;
  if (IsPlainGroup4(coded)) {
    file = CheckedFax(std::move(raw), inverted != IsTrue(Entry(coded.parameters, "/BlackIs1")),
                      resolution, page, temporary);
  } else if (coded.coding.empty() && (raw.bits == 8 || (raw.bits == 1 && samples == 1))) {
    raw.kind = inverted && samples == 1 ? Kind::kWhiteIsZero : raw.kind;
    file = WriteTiff(raw, resolution, temporary);
  } else if (coded.coding == "/DCTDecode" && usual &&
             Entry(coded.parameters, "/ColorTransform").isNull()) {
    if (const std::string jpeg = WithResolution(raw.data, raw.width, raw.height, resolution);
        !jpeg.empty()) {
      file = std::make_shared<const TemporaryFile>(temporary);
      file->file().Write(jpeg);
    }
  }
  return file ? std::optional(PageImage{file->path(), file}) : std::nullopt;
}

}  // namespace tessocl::batch
