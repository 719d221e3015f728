// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/image_parts.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "colpartition.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::ColPartition;
using tesseract::ColPartition_IT;
using tesseract::TBOX;

bool IsText(const ColPartition* part) {
  return part->flow() == tesseract::BTFT_CHAIN || part->flow() == tesseract::BTFT_STRONG_CHAIN;
}

bool IsImage(const ColPartition& part) {
  return part.blob_type() == tesseract::BRT_RECTIMAGE ||
         part.blob_type() == tesseract::BRT_POLYIMAGE;
}

bool CanBeSwallowed(const ColPartition& part) {
  return part.flow() != tesseract::BTFT_STRONG_CHAIN &&
         part.flow() != tesseract::BTFT_TEXT_ON_IMAGE &&
         part.blob_type() != tesseract::BRT_POLYIMAGE && part.blob_type() != tesseract::BRT_NOISE;
}

// As SortByBoxLeft.
std::array<int, 4> OrderInCell(const TBOX& box) {
  return {box.left(), box.right(), box.bottom(), box.top()};
}

// Lists the partitions. False unless each is in exactly the cells of its box, and in order there:
// only then does the grid answer a search by geometry alone.
bool ListTidyGrid(tesseract::ColPartitionGrid* grid, std::vector<ColPartition*>* parts) {
  tesseract::ColPartitionGridSearch search(grid);
  search.StartRectSearch(TBOX(-INT16_MAX, -INT16_MAX, INT16_MAX, INT16_MAX));
  int64_t cells_unseen = 0;
  TBOX before;
  std::array<int, 2> cell_before{-1, -1};
  while (ColPartition* part = search.NextRectSearch()) {
    const TBOX& box = part->bounding_box();
    std::array<int, 2> low{};
    std::array<int, 2> high{};
    grid->GridCoords(box.left(), box.bottom(), low.data(), &low[1]);
    grid->GridCoords(box.right(), box.top(), high.data(), &high[1]);
    const std::array<int, 2> cell{search.GridX(), search.GridY()};
    if (box.left() > box.right() || box.bottom() > box.top() || cell[0] < low[0] ||
        cell[0] > high[0] || cell[1] < low[1] || cell[1] > high[1] ||
        (cell == cell_before && OrderInCell(before) > OrderInCell(box))) {
      return false;
    }
    if (cell == low) {
      parts->push_back(part);
      cells_unseen += int64_t{high[0] - low[0] + 1} * (high[1] - low[1] + 1);
    }
    --cells_unseen;
    before = box;
    cell_before = cell;
  }
  return cells_unseen == 0;
}

// For about four partitions to a cell.
int CellSizeFor(const tesseract::GridBase& page, size_t parts) {
  const double area = TBOX(page.bleft(), page.tright()).area();
  return std::max(static_cast<int>(2 * std::sqrt(area / static_cast<double>(parts + 4))), 16);
}

}  // namespace

ImageParts::ImageParts(tesseract::ColPartitionGrid* grid, tesseract::ColPartition_LIST* big_parts,
                       Rules rules, bool wanted)
    : grid_(*grid), big_parts_(*big_parts), rules_(rules) {
  std::vector<ColPartition*> parts;
  if (!wanted || sizeof(tesseract::TDimension) != sizeof(int16_t) ||
      TBOX(grid->bleft(), grid->tright()).null_box() ||
      !TESSOCL_SHORTCUT("hooks/partitions").Try([&] { return ListTidyGrid(grid, &parts); })) {
    return;
  }
  cell_size_ = CellSizeFor(*grid, parts.size());
  open_.emplace(tesseract::GridBase(cell_size_, grid->bleft(), grid->tright()));
  text_.Init(CellSizeFor(*grid, std::count_if(parts.begin(), parts.end(), IsText)), grid->bleft(),
             grid->tright());
  ColPartition_IT big(big_parts);
  for (big.mark_cycle_pt(); !big.cycled_list(); big.forward()) {
    Add(big.data(), Origin::kBigList);
  }
  for (ColPartition* part : parts) {
    if (IsText(part)) {
      text_.InsertBBox(true, true, part);
    }
    if (CanBeSwallowed(*part) || part->flow() < tesseract::BTFT_STRONG_CHAIN) {
      Add(part, Origin::kGrid);
    }
  }
}

void ImageParts::Finish() {
  ColPartition_IT big(&big_parts_);
  for (const Item& item : items_) {
    if (item.origin == Origin::kBigList) {
      if (item.gone) {
        rules_.delete_part(big.extract());
      }
      big.forward();
    } else if (item.origin == Origin::kNew && !item.gone) {
      grid_.InsertBBox(true, true, item.part);
    }
  }
}

void ImageParts::Place(TBOX image, tesseract::ColPartition_LIST* pieces) {
  if (!open_ || pieces->empty()) {
    return;
  }
  ColPartition_IT piece(pieces);
  if (pieces->singleton()) {
    const TBOX own = piece.data()->bounding_box();
    rules_.stretch_to_text(&text_, &image);
    const TBOX grown = Swallow(own, image);
    if (!(grown == own)) {
      rules_.delete_part(piece.extract());
      piece.set_to_list(pieces);
      piece.add_after_then_move(ColPartition::FakePartition(
          grown, tesseract::PT_UNKNOWN, tesseract::BRT_RECTIMAGE, tesseract::BTFT_NONTEXT));
    }
    image = piece.data()->bounding_box();
  }
  WeakenCovered(image, pieces);
  for (; !piece.empty(); piece.forward()) {
    ColPartition* const part = piece.extract();
    Add(part, Origin::kNew);
    if (!piece.at_last()) {
      part->AddPartner(false, piece.data_relative(1));
      piece.data_relative(1)->AddPartner(true, part);
    }
  }
}

void ImageParts::Add(ColPartition* part, Origin origin) {
  const TBOX& box = part->bounding_box();
  const int reach = static_cast<int>(std::sqrt(box.area())) + 1;
  const auto at = [](int place) {
    return static_cast<tesseract::TDimension>(std::clamp<int>(place, INT16_MIN, INT16_MAX));
  };
  Item& item = items_.emplace_back(Item{part,
                                        origin,
                                        {at(box.left() - reach), at(box.bottom() - reach),
                                         at(box.right() + reach), at(box.top() + reach)}});
  IsLarge(item) ? large_.push_back(&item) : open_->Insert({&item, &item.reach}, true, true);
}

bool ImageParts::IsLarge(const Item& item) const {
  return std::min(item.reach.right() - item.reach.left(), item.reach.top() - item.reach.bottom()) >
         16 * cell_size_;
}

std::vector<void*> ImageParts::ItemsNear(const TBOX& box) const {
  std::vector<void*> items = open_->Overlapping(box);
  items.insert(items.end(), large_.begin(), large_.end());
  return items;
}

void ImageParts::Settle(Item& item) {
  if (IsLarge(item)) {
    large_.erase(std::find(large_.begin(), large_.end(), &item));
  } else {
    open_->Remove({&item, &item.reach});
  }
}

void ImageParts::Remove(Item& item) {
  Settle(item);
  item.gone = true;
  if (item.origin == Origin::kGrid) {
    grid_.RemoveBBox(item.part);
    text_.RemoveBBox(item.part);
  }
  if (item.origin != Origin::kBigList) {
    rules_.delete_part(item.part);
  }
}

// As ExpandImageIntoParts, repeated. It takes the nearest partition first, but one that is near
// enough stays so as the box grows.
TBOX ImageParts::Swallow(TBOX box, const TBOX& room) {
  for (TBOX before; !(before == box);) {
    before = box;
    for (void* const address : ItemsNear(box)) {
      Item& item = *static_cast<Item*>(address);
      const TBOX& other = item.part->bounding_box();
      const int64_t x = std::max(box.x_gap(other), 0);
      const int64_t y = std::max(box.y_gap(other), 0);
      if (x * x + y * y <= std::min(other.area(), box.area()) && room.contains(other) &&
          item.origin != Origin::kBigList && CanBeSwallowed(*item.part)) {
        box += other;
        Remove(item);
      }
    }
  }
  return box;
}

// As EliminateWeakParts. Making noise of a partition a second time would change nothing.
void ImageParts::WeakenCovered(const TBOX& image, tesseract::ColPartition_LIST* pieces) {
  for (void* const address : ItemsNear(image)) {
    Item& item = *static_cast<Item*>(address);
    if (!rules_.is_covered(image, pieces, item.part)) {
      continue;
    }
    if (item.origin == Origin::kBigList || IsImage(*item.part)) {
      Remove(item);
    } else {
      item.part->set_blob_type(tesseract::BRT_NOISE);
      item.part->set_flow(tesseract::BTFT_NONTEXT);
      item.part->SetBlobTypes();
      Settle(item);
    }
  }
}

}  // namespace tessocl::glue
