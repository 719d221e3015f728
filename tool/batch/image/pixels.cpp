// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/pixels.h"

#include <array>
#include <cmath>

#include "tool/base/errors.h"

namespace tessocl::batch {
namespace {

// Lower ones are placeholders, or only give the pixels' shape.
constexpr double kLeastResolution = 30;

}  // namespace

bool HasTransparency(Pix* image) {
  int opaque = 1;
  return pixGetSpp(image) == 4 && pixAlphaIsOpaque(image, &opaque) == 0 && opaque == 0;
}

PixPtr Flattened(PixPtr image) {
  if (pixGetColormap(image.get()) != nullptr) {
    image = Own(pixRemoveColormap(image.get(), REMOVE_CMAP_BASED_ON_SRC));
  }
  if (pixGetSpp(image.get()) == 4) {
    PixPtr flat = Own(pixRemoveAlpha(image.get()));
    pixCopyResolution(flat.get(), image.get());
    pixSetSpp(flat.get(), 3);
    return flat;
  }
  return image;
}

PixPtr Upright(PixPtr image, int orientation) {
  constexpr std::array<int, 9> kDegrees = {0, 0, 0, 180, 180, 270, 90, 90, 270};
  if (orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7) {
    pixFlipLR(image.get(), image.get());
  }
  return Turned(image.get(), kDegrees.at(orientation));
}

PixPtr Turned(Pix* image, int degrees) {
  PixPtr turned = Own(degrees == 0 ? pixClone(image) : pixRotateOrth(image, degrees / 90));
  if (degrees % 180 != 0) {
    pixSetResolution(turned.get(), pixGetYRes(image), pixGetXRes(image));
  }
  return turned;
}

PixPtr Cut(Pix* image, const Rectangle& part) {
  Box* box = boxCreate(part.left, part.top, part.width(), part.height());
  Pix* const cut = pixClipRectangle(image, box, nullptr);
  boxDestroy(&box);
  return Own(cut);
}

// A fine fax, at 204 by 196, is not.
bool ArePixelsSquare(double across, double down) {
  return std::min(across, down) < kLeastResolution || std::abs(across / down - 1) < 0.02;
}

PixPtr WithSquarePixels(PixPtr image) {
  const int across = pixGetXRes(image.get());
  const int down = pixGetYRes(image.get());
  if (ArePixelsSquare(across, down)) {
    return image;
  }
  const bool bilevel = pixGetDepth(image.get()) == 1;
  if (pixGetDepth(image.get()) < 8) {
    image = Own(pixConvertTo8(image.get(), 0));
  }
  const int finer = std::max(across, down);
  const auto scale = [&](int resolution) { return static_cast<float>(1.0 * finer / resolution); };
  image = Own(pixScaleLI(image.get(), scale(across), scale(down)));
  if (bilevel) {
    image = Own(pixThresholdToBinary(image.get(), 128));
  }
  pixSetResolution(image.get(), finer, finer);
  return image;
}

PixPtr Load(const PageImage& image, size_t index) {
  const char* const path = image.path.c_str();
  PixPtr loaded(index == 0 ? pixRead(path) : pixReadTiff(path, static_cast<int>(index)));
  if (!loaded) {
    throw BadFile("it cannot be decoded a second time; it has changed, or memory is short");
  }
  return Flattened(std::move(loaded));
}

// TIFF is the one format of Leptonica's that has a resolution and costs next to nothing.
PageImage Save(Pix* image, const Folder& temporary) {
  const auto file = std::make_shared<const TemporaryFile>(temporary);
  // Leptonica would write 300 for an unknown resolution. Tesseract takes this one for unknown.
  if (pixGetYRes(image) == 0) {
    pixSetResolution(image, 1, 1);
  }
  l_uint8* bytes = nullptr;
  size_t size = 0;
  const bool written = pixWriteMemTiff(&bytes, &size, image, IFF_TIFF) == 0;
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, lept_free);
  if (!written) {
    throw std::bad_alloc();
  }
  file->file().Write({reinterpret_cast<const char*>(bytes), size});
  return {file->path(), file};
}

std::shared_ptr<const TemporaryFile> CopyOf(const std::string& path, const Folder& temporary) {
  auto copy = std::make_shared<const TemporaryFile>(temporary);
  File(path, File::Mode::kRead, "it").ReadAll([&](auto bytes) { copy->file().Write(bytes); });
  return copy;
}

std::string NoOption(std::string path) {
  for (size_t place = 0; (place = path.find("://")) != path.npos;) {
    path.erase(place + 1, 1);
  }
  return path[0] == '-' || path == "stdin" ? "./" + path : path;
}

}  // namespace tessocl::batch
