// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/image_file.h"

#include <algorithm>
#include <cmath>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/system.h"
#include "tool/batch/image/jpeg.h"
#include "tool/batch/image/pixels.h"
#include "tool/batch/image/tiff.h"
#include "tool/batch/image/vips.h"

namespace tessocl::batch {
namespace {

constexpr uint64_t kSmallPixels = 500000;
constexpr int kUsualResolution = 300;
constexpr int kLeastPageSide = 2000;

int Whole(double resolution) {
  return static_cast<int>(std::lround(std::clamp(resolution, 0.0, 65535.0)));
}

// Tesseract puts the name into lists, messages and XML as it is. On Windows it has only the letters
// of a code page.
bool SuitsTesseract(const std::string& path) {
  return std::none_of(path.begin(), path.end(), [](unsigned char byte) {
    return byte < ' ' || byte == '<' || (os::kWindows && byte >= 128);
  });
}

class ImageFile : public Document {
 public:
  ImageFile(std::string path, ImageFormat format, const Surroundings& surroundings)
      : path_(std::move(path)),
        format_(format),
        surroundings_(surroundings),
        headers_(format == ImageFormat::kHeif ? ReadHeifHeaders(path_, surroundings)
                                              : ReadHeaders(path_, format)),
        only_pages_(format != ImageFormat::kTiff || !HasMoreImages(path_, headers_)) {
    for (size_t page = 0; page < headers_.size(); ++page) {
      const PageHeader& header = headers_[page];
      CheckSize(header.width, header.height, page);
      if (!ArePixelsSquare(header.across, header.down)) {
        const double finer = std::max(header.across, header.down);
        CheckSize(std::llround(header.width * finer / header.across),
                  std::llround(header.height * finer / header.down), page);
      }
    }
  }

  size_t pages() const override { return headers_.size(); }
  const std::string& NameOf(size_t /*page*/) const override { return path_; }

  bool IsSmall() const override {
    return uint64_t{headers_[0].width} * headers_[0].height < kSmallPixels;
  }

  bool IsPlain() override {
    if (!plain_) {
      plain_ = only_pages_ &&
               std::all_of(headers_.begin(), headers_.end(),
                           [&](const PageHeader& header) { return LooksPlain(header); }) &&
               IsOpaque();
    }
    return *plain_;
  }

  void MakeImages(PageRange range, bool wary, const std::function<void(PageImage)>& take) override {
    if (!wary && range.size() == pages() && IsPlain()) {
      const auto copy = SuitsTesseract(path_) ? nullptr : CopyOf(path_, surroundings_.temporary);
      return take({copy ? copy->path() : NoOption(path_), copy, pages()});
    }
    for (size_t page = range.first; page < range.end; ++page) {
      surroundings_.deadline.Check();
      take(MakeImage(page, wary));
    }
  }

 private:
  // Leptonica obeys a TIFF's orientation, and no other.
  bool LooksPlain(const PageHeader& header) const {
    return !header.needs_vips && !header.resolution_in_exif &&
           ArePixelsSquare(header.across, header.down) &&
           (header.orientation == 1 || format_ == ImageFormat::kTiff);
  }

  // For a TIFF, this is also the check for damage.
  bool IsOpaque() const {
    if (format_ != ImageFormat::kTiff) {
      const PixPtr image = headers_[0].alpha ? DecodeWithLeptonica(headers_[0]) : nullptr;
      return !image || !HasTransparency(image.get());
    }
    TiffChecker checker(path_);
    for (size_t page = 0; page < pages(); ++page) {
      surroundings_.deadline.Check();
      if (checker.Check(headers_[page].offset, page)) {
        return false;
      }
    }
    return true;
  }

  PixPtr DecodeWithLeptonica(const PageHeader& header) const {
    size_t offset = header.index == 0 ? 0 : header.offset;
    return PixPtr(format_ == ImageFormat::kTiff ? pixReadFromMultipageTiff(path_.c_str(), &offset)
                                                : pixRead(path_.c_str()));
  }

  PageImage MakeImage(size_t page, bool wary) const {
    const PageHeader& header = headers_[page];
    // libpng would print its complaints itself.
    bool by_vips = header.needs_vips || format_ == ImageFormat::kPng;
    if (format_ == ImageFormat::kTiff) {
      by_vips = TiffChecker(path_).Check(header.offset, page) || by_vips;
    } else if (format_ == ImageFormat::kJpeg) {
      const std::string data = os::ReadFile(AsPath(path_));
      if (std::optional<PageImage> same = wary ? std::nullopt : WithStatedResolution(data)) {
        return *same;
      }
      const JpegCheck check = CheckJpeg(data);
      if (!check.damage.empty()) {
        ThrowDamaged(page, check.damage);
      }
      by_vips = by_vips || check.irregular;
    } else {
      by_vips = by_vips || wary;
    }
    PixPtr image = by_vips ? nullptr : DecodeWithLeptonica(header);
    const bool upright = image && format_ == ImageFormat::kTiff;
    if (!image) {
      image = DecodeWithVips(path_, format_, header, page, surroundings_);
    }
    CheckSize(pixGetWidth(image.get()), pixGetHeight(image.get()), page);
    if (header.across > 0 && header.down > 0) {
      const bool crosswise = upright && header.orientation >= 5;
      pixSetResolution(image.get(), Whole(crosswise ? header.down : header.across),
                       Whole(crosswise ? header.across : header.down));
    } else if (pixGetYRes(image.get()) == 0 && IsProbablyWholePage(image.get())) {
      pixSetResolution(image.get(), kUsualResolution, kUsualResolution);
    }
    image =
        WithSquarePixels(Upright(Flattened(std::move(image)), upright ? 1 : header.orientation));
    return Save(image.get(), surroundings_.temporary);
  }

  // These formats hardly ever state a resolution. Without one, a PDF's page would be a yard wide.
  bool IsProbablyWholePage(Pix* image) const {
    return (format_ == ImageFormat::kHeif || format_ == ImageFormat::kWebp ||
            format_ == ImageFormat::kJpeg2000) &&
           std::max(pixGetWidth(image), pixGetHeight(image)) >= kLeastPageSide;
  }

  // If that is all that a JPEG lacks, the searchable PDF can have its data as they are.
  std::optional<PageImage> WithStatedResolution(const std::string& data) const {
    PageHeader header = headers_[0];
    header.resolution_in_exif = false;
    const std::string stated =
        LooksPlain(header) ? WithResolution(data, header.width, header.height, Whole(header.down))
                           : "";
    if (stated.empty()) {
      return std::nullopt;
    }
    const auto file = std::make_shared<const TemporaryFile>(surroundings_.temporary);
    file->file().Write(stated);
    return PageImage{file->path(), file};
  }

  const std::string path_;
  const ImageFormat format_;
  const Surroundings surroundings_;
  const std::vector<PageHeader> headers_;
  const bool only_pages_;
  std::optional<bool> plain_;
};

}  // namespace

std::unique_ptr<Document> OpenImageFile(const std::string& path, std::string_view head,
                                        const Surroundings& surroundings) {
  const ImageFormat format = FormatOf(head);
  return format == ImageFormat::kUnknown ? nullptr
                                         : std::make_unique<ImageFile>(path, format, surroundings);
}

}  // namespace tessocl::batch
