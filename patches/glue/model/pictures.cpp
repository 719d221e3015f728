// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <utility>

#include "image.h"
#include "layout/blob_arrays.h"
#include "model/page_call.h"
#include "model/pictures_hook.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

namespace tess = tesseract;

// A program can choose another rule for the image's border.
bool MayTake(Pix* image) {
  return getMorphBorderPixelColor(L_MORPH_ERODE, 1) == 0 && Table() != nullptr &&
         TESSOCL_SHORTCUT("hooks/pictures").On([] { return LeptonicaIsAsKnown("pictures"); }) &&
         IsBinary(image);
}

}  // namespace

PixPtr FindPictures(Pix* page) {
  // Tesseract looks for none in a small page.
  if (pixGetWidth(page) < 200 || pixGetHeight(page) < 200 || !MayTake(page)) {
    return nullptr;
  }
  // A page without pictures gets no bytes.
  PixPtr mask(pixCreateNoInit(pixGetWidth(page), pixGetHeight(page), 1));
  const auto room = [](void* context, uint64_t bytes) -> void* {
    auto* const image = static_cast<Pix*>(context);
    if (bytes == 0) {
      pixClearAll(image);
    }
    return bytes == PixelsIn(image).bytes ? pixGetData(image) : nullptr;
  };
  if (!mask || !RunArrays("pictures",
                          {ArrayIn("shape", TESSOCL_INTS, ShapeOf(page)),
                           PixelsIn(page, PageImages::OfThisThread().NumberOf(page))},
                          {{"mask", TESSOCL_WORDS, room, mask.get(), 0}})) {
    return nullptr;
  }
  TESSOCL_SHORTCUT("hooks/pictures").Take();
  return mask;
}

Boxa* FindComponents(Pix* mask, Pixa** images) {
  std::vector<TessOclRect> found;
  std::vector<l_uint32> words;
  if (!MayTake(mask) ||
      !RunArrays("components", {ArrayIn("shape", TESSOCL_INTS, ShapeOf(mask)), PixelsIn(mask)},
                 {ArrayOut("boxes", TESSOCL_INTS, found), ArrayOut("images", TESSOCL_WORDS, words)},
                 TESSOCL_NATIVE)) {
    return nullptr;
  }
  *images = pixaCreate(static_cast<int>(found.size()));
  const l_uint32* next = words.data();
  for (const auto [left, top, right, bottom] : found) {
    Pix* const image = pixCreateNoInit(right - left, bottom - top, 1);
    if (image == nullptr) {
      pixaDestroy(images);
      return nullptr;
    }
    const size_t count = PixelsIn(image).bytes / 4;
    std::copy_n(std::exchange(next, next + count), count, pixGetData(image));
    pixCopyResolution(image, mask);
    pixaAddPix(*images, image, L_INSERT);
    pixaAddBox(*images, boxCreate(left, top, right - left, bottom - top), L_INSERT);
  }
  TESSOCL_SHORTCUT("hooks/pictures").Take();
  return pixaGetBoxa(*images, L_COPY);
}

tess::IntGrid* FindNoise(const tess::GridBase& grid, Pix* pictures, tess::TO_BLOCK* block,
                         tess::BLOBNBOX_LIST* no_text) {
  if (!StagesApply() || !TESSOCL_SHORTCUT("hooks/pictures").On() || !IsBinary(pictures)) {
    return nullptr;
  }
  const auto lists = {&block->noise_blobs, &block->small_blobs, &block->blobs, &block->large_blobs};
  std::vector<TessOclBox> boxes;
  std::vector<uint8_t> kinds;
  for (tess::BLOBNBOX_LIST* const list : lists) {
    tess::BLOBNBOX_IT it(list);
    for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
      tess::BLOBNBOX& blob = *it.data();
      // The stage declines a box with no area.
      boxes.push_back(blob.joined_to_prev() ? TessOclBox{} : RecordOf(blob.bounding_box()));
      if (list == &block->blobs) {
        // Tesseract's rounding, and its kMinGoodTextPARatio.
        const double side = blob.cblob()->perimeter() / 4.0;
        const bool is_letter = blob.GoodTextBlob() > 0 && side / blob.enclosed_area() * side >= 1.5;
        kinds.push_back(is_letter ? TESSOCL_LETTER : TESSOCL_DOUBTFUL);
      } else if (list != &block->large_blobs) {
        kinds.push_back(TESSOCL_SPECK);
      }
    }
  }
  const std::array<TessOclNoiseSearch, 1> search = {
      {{RecordOf(grid), pixGetWidth(pictures), pixGetHeight(pictures),
        static_cast<int>(kinds.size())}}};
  std::vector<int> cells;
  std::vector<uint8_t> verdicts;
  // The host lists the blobs by cell in any case, and for fewer the rest takes less than a call.
  const int places = TESSOCL_NATIVE | (boxes.size() >= 20000 ? TESSOCL_ON_DEVICE : 0);
  if (!RunArrays(
          "noise",
          {ArrayIn("search", TESSOCL_INTS, search), ArrayIn("boxes", TESSOCL_INTS, boxes),
           ArrayIn("kinds", TESSOCL_BYTES, kinds), PixelsIn(pictures)},
          {ArrayOut("density", TESSOCL_INTS, cells), ArrayOut("no_text", TESSOCL_BYTES, verdicts)},
          places) ||
      verdicts.size() != boxes.size()) {
    return nullptr;
  }
  const uint8_t* verdict = verdicts.data();
  tess::BLOBNBOX_IT end(no_text);
  for (tess::BLOBNBOX_LIST* const list : lists) {
    tess::BLOBNBOX_IT it(list);
    for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
      *verdict++ != 0 ? end.add_after_then_move(it.extract()) : it.data()->ClearNeighbours();
    }
  }
  auto* const density = new tess::IntGrid(grid.gridsize(), grid.bleft(), grid.tright());
  for (int cell = 0; cell < static_cast<int>(cells.size()); ++cell) {
    if (cells[cell] != 0) {
      density->SetGridCell(cell % grid.gridwidth(), cell / grid.gridwidth(), cells[cell]);
    }
  }
  TESSOCL_SHORTCUT("hooks/pictures").Take();
  return density;
}

uint64_t DigestOfComponents(Boxa* boxes, Pixa* images) {
  Digest digest;
  for (int i = 0; images != nullptr && i < pixaGetCount(images); ++i) {
    l_int32 x = 0;
    l_int32 y = 0;
    boxaGetBoxGeometry(boxes, i, &x, &y, nullptr, nullptr);
    const PixPtr image(pixaGetPix(images, i, L_CLONE));
    digest.Add(x, y, tess::Image(image.get()));
  }
  return digest.value();
}

}  // namespace tessocl::glue
