// SPDX-License-Identifier: Apache-2.0
//
// What the register compares of Tesseract's objects and of Leptonica's images.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <string>
#include <vector>

#include "base/pix_ptr.h"
#include "blobgrid.h"
#include "colpartition.h"
#include "colpartitiongrid.h"
#include "networkio.h"
#include "pageres.h"
#include "register/shortcut.h"
#include "shapetable.h"
#include "tablefind.h"
#include "tabvector.h"

namespace tessocl::glue {

using namespace tesseract;  // Most of the names here are its.
// One of its headers declares others of these.
using tesseract::BLOBNBOX, tesseract::BLOBNBOX_LIST, tesseract::BLOCK, tesseract::TO_BLOCK;

namespace {

template <typename Iterator, typename Visit>
void ForEach(Iterator it, const Visit& visit) {
  for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
    visit(*it.data());
  }
}

// In the order of the cells, and of each cell's list.
template <typename Item, typename List, typename Iterator, typename Visit>
void ForEachInGrid(BBGrid<Item, List, Iterator>& grid, const Visit& visit) {
  GridSearch<Item, List, Iterator> search(&grid);
  if (grid.gridwidth() > 0) {
    search.StartRectSearch(TBOX(grid.bleft(), grid.tright()));
    while (Item* const item = search.NextRectSearch()) {
      visit(*item);
    }
  }
}

template <typename Item>
TBOX BoxOf(Item* item) {
  return item != nullptr ? item->bounding_box() : TBOX();
}

void AddWords(Digest& digest, WERD_LIST* words) {
  ForEach(WERD_IT(words), [&](WERD& word) {
    digest.Add(word.bounding_box(), word.cblob_list()->length(), word.rej_cblob_list()->length());
  });
}

}  // namespace

void Digest::AddBytes(const void* bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    value_ = (value_ ^ static_cast<const uint8_t*>(bytes)[i]) * 0x100000001b3;  // FNV-1a
  }
}

void Digest::AddObject(NetworkIO& values) {
  for (int time = 0; time < values.Width(); ++time) {
    values.int_mode() ? AddBytes(values.i(time), values.NumFeatures())
                      : AddBytes(values.f(time), values.NumFeatures() * sizeof(float));
  }
}

#define TESSOCL_RESULT(Type, name) \
  template <>                      \
  void Digest::AddObject(Type& name)  // NOLINT(bugprone-macro-parentheses)

TESSOCL_RESULT(std::string, text) {
  AddBytes(text.data(), text.size());
}

TESSOCL_RESULT(std::vector<double>, numbers) {
  AddBytes(numbers.data(), numbers.size() * sizeof(double));
}

TESSOCL_RESULT(TBOX, box) {
  Add(box.left(), box.bottom(), box.right(), box.top());
}

TESSOCL_RESULT(Image, image) {
  if (const PixPtr copy{image != nullptr ? pixCopy(nullptr, image) : nullptr}) {
    pixSetPadBits(copy.get(), 0);
    Add(pixGetWidth(image), pixGetDepth(image), pixGetXRes(image));
    AddBytes(pixGetData(copy.get()), sizeof(l_uint32) * pixGetWpl(image) * pixGetHeight(image));
  }
}

TESSOCL_RESULT(STATS, counts) {
  Add(counts.get_total(), counts.mean(), counts.sd());
}

TESSOCL_RESULT(ICOORDELT_LIST, points) {
  ForEach(ICOORDELT_IT(&points), [&](ICOORD& point) { Add(point.x(), point.y()); });
}

TESSOCL_RESULT(BLOBNBOX, blob) {
  Add(blob.bounding_box(), blob.horz_stroke_width(), blob.vert_stroke_width(), blob.region_type(),
      blob.horz_possible(), blob.vert_possible(), blob.GoodTextBlob(), blob.base_char_top(),
      blob.base_char_bottom(), blob.left_rule(), blob.right_rule(), blob.left_crossing_rule(),
      blob.right_crossing_rule());
}

TESSOCL_RESULT(BLOBNBOX_LIST, blobs) {
  ForEach(BLOBNBOX_IT(&blobs), [&](BLOBNBOX& blob) { Add(blob); });
}

TESSOCL_RESULT(std::vector<BLOBNBOX*>, blobs) {
  for (const BLOBNBOX* const blob : blobs) {
    Add(blob->bounding_box(), blob->left_tab_type(), blob->right_tab_type());
  }
}

// Each blob's neighbours must still exist.
TESSOCL_RESULT(BlobGrid, grid) {
  ForEachInGrid(grid, [&](BLOBNBOX& blob) {
    Add(blob, BoxOf(blob.neighbour(BND_LEFT)), BoxOf(blob.neighbour(BND_BELOW)),
        BoxOf(blob.neighbour(BND_RIGHT)), BoxOf(blob.neighbour(BND_ABOVE)));
  });
}

TESSOCL_RESULT(ColPartition, part) {
  Add(part.bounding_box(), part.type(), part.blob_type(), part.flow(), part.boxes_count());
  for (ColPartition_CLIST* partners : {part.upper_partners(), part.lower_partners()}) {
    ForEach(ColPartition_C_IT(partners), [&](ColPartition& other) { Add(other.bounding_box()); });
  }
}

TESSOCL_RESULT(ColPartition_LIST, parts) {
  ForEach(ColPartition_IT(&parts), [&](ColPartition& part) { Add(part); });
}

TESSOCL_RESULT(ColPartitionGrid, grid) {
  ColPartitionGridSearch search(&grid);
  search.StartFullSearch();
  while (ColPartition* const part = search.NextFullSearch()) {
    Add(*part, part->space_to_left(), part->space_to_right());
  }
}

TESSOCL_RESULT(ColSegmentGrid, grid) {
  ForEachInGrid(grid, [&](ColSegment& segment) { Add(segment.bounding_box()); });
}

TESSOCL_RESULT(TabVector_LIST, stops) {
  ForEach(TabVector_IT(&stops), [&](TabVector& stop) {
    Add(TBOX(stop.startpt(), stop.endpt()), stop.sort_key(), stop.BoxCount());
  });
}

TESSOCL_RESULT(TO_BLOCK, block) {
  ForEach(TO_ROW_IT(block.get_rows()),
          [&](TO_ROW& row) { Add(row.min_y(), row.max_y(), row.blob_list()->length()); });
}

TESSOCL_RESULT(TO_BLOCK_LIST, blocks) {
  ForEach(TO_BLOCK_IT(&blocks), [&](TO_BLOCK& block) {
    ForEach(TO_ROW_IT(block.get_rows()),
            [&](TO_ROW& row) { Add(row.pitch_decision, row.fixed_pitch); });
  });
}

TESSOCL_RESULT(BLOCK_LIST, blocks) {
  ForEach(BLOCK_IT(&blocks), [&](BLOCK& block) {
    Add(block.pdblk.bounding_box());
    ForEach(ROW_IT(block.row_list()), [&](ROW& row) { AddWords(*this, row.word_list()); });
  });
}

TESSOCL_RESULT(PAGE_RES_IT, place) {
  for (const WERD_RES* word : {place.prev_word(), place.word(), place.next_word()}) {
    Add(BoxOf(word != nullptr ? word->word : nullptr));
  }
}

TESSOCL_RESULT(PointerVector<WERD_RES>, words) {
  for (unsigned i = 0; i < words.size(); ++i) {
    if (WERD_CHOICE* const choice = words[i]->best_choice) {
      Add(words[i]->word->bounding_box(), choice->unichar_string(), choice->rating(),
          choice->certainty());
    }
  }
}

TESSOCL_RESULT(BLOB_CHOICE_LIST, choices) {
  ForEach(BLOB_CHOICE_IT(&choices),
          [&](BLOB_CHOICE& choice) { Add(choice.unichar_id(), choice.rating()); });
}

TESSOCL_RESULT(UnicharRating, match) {
  Add(match.rating, match.config, match.feature_misses);
  for (const ScoredFont& font : match.fonts) {
    Add(font.fontinfo_id, font.score);
  }
}

TESSOCL_RESULT(std::vector<UnicharRating>, matches) {
  for (const UnicharRating& match : matches) {
    Add(match.unichar_id, match);
  }
}

}  // namespace tessocl::glue
