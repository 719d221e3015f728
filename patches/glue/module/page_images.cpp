// SPDX-License-Identifier: Apache-2.0

#include "module/page_images.h"

#include <cstring>
#include <new>
#include <utility>

#include "base/per_thread.h"
#include "module/loader.h"

namespace tessocl::glue {
namespace {

size_t BytesOf(Pix* image) {
  return size_t{4} * pixGetWpl(image) * pixGetHeight(image);
}

}  // namespace

PageImages& PageImages::OfThisThread() {
  return PerThread<PageImages>();
}

uint32_t PageImages::NewNumber() {
  if (const TessOclTable* const table = handle_ == nullptr ? Table() : nullptr) {
    handle_ = table->open_page();
  }
  return handle_ != nullptr ? ++last_number_ : 0;
}

uint32_t PageImages::NumberOf(Pix* image) {
  for (const Known& known : steady_) {
    if (known.image.get() == image) {
      return known.number;
    }
  }
  Pix* const copy = copy_.image.get();
  const bool same = copy != nullptr && copy != image && pixSizesEqual(copy, image) != 0 &&
                    BytesOf(copy) == BytesOf(image) &&
                    std::memcmp(pixGetData(copy), pixGetData(image), BytesOf(image)) == 0;
  return same ? copy_.number : 0;
}

void PageImages::NoteCopy(PixPtr copy, uint32_t number) {
  copy_ = {std::move(copy), number};
}

void PageImages::NoteSteady(Pix* image, uint32_t number) {
  if (thresholding_ && number != 0) {
    steady_.push_back({PixPtr(pixClone(image)), number});
  }
}

uint32_t PageImages::NumberOfOriginal(Pix* image) {
  if (recognizing() && original_.image.get() != image) {
    const uint32_t number = thresholding_ ? NumberOf(image) : 0;
    original_ = {PixPtr(pixClone(image)), number != 0 ? number : NewNumber()};
  }
  return original_.number;
}

void PageImages::EndRecognition() {
  --recognitions_;
  Close();
}

void PageImages::Close() {
  original_ = {};
  copy_ = {};
  steady_.clear();
  TessOclPage* const handle = std::exchange(handle_, nullptr);
  if (const TessOclTable* const table = handle != nullptr ? LoadedTable() : nullptr) {
    table->close_page(handle);
  }
}

void PageImages::BeginThresholding(bool by_products_are_read) {
  thresholding_ = true;
  by_products_are_read_ = by_products_are_read;
}

void PageImages::EndThresholding() {
  thresholding_ = false;
  by_products_are_read_ = true;
  absent_ = nullptr;
  steady_.clear();
}

void PageImages::NoteAbsent(Pix* grey, Pix* colour, Region region) {
  absent_ = grey;
  absents_source_ = colour;
  absents_region_ = region;
}

// Follows ImageThresholder::GetPixRectGrey.
void PageImages::FillIn(Pix* grey) {
  if (!IsAbsent(grey)) {
    return;
  }
  absent_ = nullptr;
  const PixPtr whole(pixConvertTo8(absents_source_, 0));
  if (!whole) {
    throw std::bad_alloc();
  }
  const auto [left, top, width, height] = absents_region_;
  pixRasterop(grey, 0, 0, width, height, PIX_SRC, whole.get(), left, top);
  pixSetPadBits(grey, 0);
}

}  // namespace tessocl::glue
