// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>

#include "image.h"
#include "model/leptonica_probe.h"
#include "model/page_call.h"
#include "model/pictures_hook.h"
#include "model/pixel_counts.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

bool HalftonesAreAsKnown() {
  // The seeds of the first fill come out narrower than its mask.
  LeptonicaProbe probe(175, 101);
  Pix* const sample = probe.sample();
  probe.Add(pixGenerateHalftoneMask(sample, nullptr, nullptr, nullptr));
  const PixPtr seeds(pixCreate(170, 40, 1));
  pixRasterop(seeds.get(), 0, 0, 1, 40, PIX_SET, nullptr, 0, 0);
  probe.Add(pixSeedfillBinary(nullptr, seeds.get(), sample, 8));
  const PixPtr reduced(pixReduceRankBinaryCascade(sample, 1, 3, 0, 0));
  probe.Add(pixDilateBrick(nullptr, reduced.get(), 5, 5));
  probe.Add(pixConnComp(reduced.get(), nullptr, 8));
  return probe.answer() == 0x1fb51dcb;
}

// A program can choose another rule for the image's border.
bool MayTake(Pix* image) {
  return getMorphBorderPixelColor(L_MORPH_ERODE, 1) == 0 && Table() != nullptr &&
         TESSOCL_SHORTCUT("hooks/pictures").On(HalftonesAreAsKnown) && IsBinary(image);
}

void SetPixels(l_uint32* row, int left, int right) {
  std::fill(row + (left + 31) / 32, row + std::max(right / 32, (left + 31) / 32), ~l_uint32{0});
  for (const int word : {left / 32, (right - 1) / 32}) {
    row[word] |= PixelsWithin(word, left, right);
  }
}

}  // namespace

PixPtr FindPictures(Pix* page) {
  // Tesseract looks for none in a small page.
  if (pixGetWidth(page) < 200 || pixGetHeight(page) < 200 || !MayTake(page)) {
    return nullptr;
  }
  PixPtr mask(pixCreateNoInit(pixGetWidth(page), pixGetHeight(page), 1));
  const auto room = [](void* image, uint64_t bytes) -> void* {
    const TessOclInput pixels = PixelsIn(static_cast<Pix*>(image));
    return bytes == pixels.bytes ? const_cast<void*>(pixels.data) : nullptr;
  };
  if (!RunArrays("pictures", {ArrayIn("shape", TESSOCL_INTS, ShapeOf(page)), PixelsIn(page)},
                 {{"mask", TESSOCL_WORDS, room, mask.get(), 0}})) {
    return nullptr;
  }
  TESSOCL_SHORTCUT("hooks/pictures").Take();
  return mask;
}

Boxa* FindComponents(Pix* mask, Pixa** images) {
  std::vector<TessOclRect> found;
  std::vector<TessOclRun> runs;
  if (!MayTake(mask) ||
      !RunArrays("components", {ArrayIn("shape", TESSOCL_INTS, ShapeOf(mask)), PixelsIn(mask)},
                 {ArrayOut("boxes", TESSOCL_INTS, found), ArrayOut("runs", TESSOCL_INTS, runs)})) {
    return nullptr;
  }
  std::vector<PixPtr> own;
  for (const TessOclRect& box : found) {
    if (!own.emplace_back(pixCreate(box.right - box.left, box.bottom - box.top, 1))) {
      return nullptr;
    }
    pixCopyResolution(own.back().get(), mask);
  }
  for (const TessOclRun& run : runs) {
    const TessOclRect& box = found[run.component];
    Pix* const image = own[run.component].get();
    SetPixels(pixGetData(image) + static_cast<size_t>(run.row - box.top) * pixGetWpl(image),
              run.left - box.left, run.right - box.left);
  }
  *images = pixaCreate(static_cast<int>(found.size()));
  for (size_t i = 0; i < found.size(); ++i) {
    const auto [left, top, right, bottom] = found[i];
    pixaAddPix(*images, own[i].release(), L_INSERT);
    pixaAddBox(*images, boxCreate(left, top, right - left, bottom - top), L_INSERT);
  }
  TESSOCL_SHORTCUT("hooks/pictures").Take();
  return pixaGetBoxa(*images, L_COPY);
}

uint64_t DigestOfComponents(Boxa* boxes, Pixa* images) {
  Digest digest;
  for (int i = 0; images != nullptr && i < pixaGetCount(images); ++i) {
    l_int32 x = 0;
    l_int32 y = 0;
    boxaGetBoxGeometry(boxes, i, &x, &y, nullptr, nullptr);
    const PixPtr image(pixaGetPix(images, i, L_CLONE));
    digest.Add(x, y, tesseract::Image(image.get()));
  }
  return digest.value();
}

}  // namespace tessocl::glue
