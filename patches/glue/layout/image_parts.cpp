// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/image_parts.h"

#include <algorithm>
#include <array>

#include "colpartition.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::ColPartition;
using tesseract::ColPartition_IT;
using tesseract::TBOX;

bool IsText(const ColPartition& part) {
  return part.flow() == tesseract::BTFT_CHAIN || part.flow() == tesseract::BTFT_STRONG_CHAIN;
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

// The side of a box that faces that way, as a distance that way.
int Reach(const TBOX& box, int direction) {
  static_assert(tesseract::BND_LEFT == 0 && tesseract::BND_BELOW == 1 && tesseract::BND_RIGHT == 2);
  return std::array<int, 4>{-box.left(), -box.bottom(), box.right(), box.top()}[direction];
}

}  // namespace

ImageParts::ImageParts(tesseract::ColPartitionGrid* grid, tesseract::ColPartition_LIST* big_parts,
                       Rules rules, bool wanted)
    : grid_(*grid),
      big_parts_(*big_parts),
      rules_(rules),
      page_(grid->bleft(), grid->tright()),
      active_(
          wanted && sizeof(page_.left()) == sizeof(int16_t) &&
          TESSOCL_SHORTCUT("hooks/partitions").Try([&] { return ListTidyGrid(grid, &in_grid_); })),
      text_(page_, in_grid_.size()),
      swallowable_(page_, in_grid_.size()),
      weak_(page_, in_grid_.size()) {
  if (!active_) {
    return;
  }
  ColPartition_IT big(big_parts);
  for (big.mark_cycle_pt(); !big.cycled_list(); big.forward()) {
    Add(big.data(), Origin::kBigList);
  }
  for (ColPartition* part : in_grid_) {
    Add(part, Origin::kGrid);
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
  if (!active_ || pieces->empty()) {
    return;
  }
  ColPartition_IT piece(pieces);
  if (pieces->singleton()) {
    const TBOX own = piece.data()->bounding_box();
    const TBOX grown = Swallow(own, RoomAround(image));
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
  const int number = static_cast<int>(items_.size());
  items_.push_back({part, origin, false});
  if (origin != Origin::kBigList && IsText(*part)) {
    text_.Insert(part->bounding_box(), number);
  }
  if (origin != Origin::kBigList && CanBeSwallowed(*part)) {
    swallowable_.Insert(part->bounding_box(), number);
  }
  if (part->flow() < tesseract::BTFT_STRONG_CHAIN) {
    weak_.Insert(part->bounding_box(), number);
  }
}

void ImageParts::Remove(Item& item) {
  item.gone = true;
  if (item.origin == Origin::kGrid) {
    grid_.RemoveBBox(item.part);
  }
  if (item.origin != Origin::kBigList) {
    rules_.delete_part(item.part);
  }
}

// As ExpandImageDir: up to the nearest text that lies wholly beyond that side.
TBOX ImageParts::StretchToText(TBOX box, tesseract::BlobNeighbourDir direction) {
  const int from = Reach(box, direction);
  int limit = Reach(page_, direction);
  const auto near_side = [&](const TBOX& other) { return -Reach(other, direction ^ 2); };
  text_.Search(
      [&](const BoxTree::Summary& some) {
        return (direction % 2 == 0 ? box.y_gap(some.bounds) : box.x_gap(some.bounds)) < 0 &&
               near_side(some.bounds) < limit && Reach(some.bounds, direction) > from;
      },
      [&](int number) {
        const Item& item = items_[number];
        if (item.gone || !IsText(*item.part)) {
          return true;
        }
        const int side = near_side(item.part->bounding_box());
        limit = side > from ? side : limit;
        return false;
      },
      direction < 2);
  std::array<int, 4> sides{Reach(box, 0), Reach(box, 1), Reach(box, 2), Reach(box, 3)};
  sides[direction] = limit;
  box.set_to_given_coords(-sides[0], -sides[1], sides[2], sides[3]);
  return box;
}

// As MaximalImageBoundingBox: one side at a time, the one that gains least first.
TBOX ImageParts::RoomAround(TBOX box) {
  std::vector<tesseract::BlobNeighbourDir> open{tesseract::BND_LEFT, tesseract::BND_BELOW,
                                                tesseract::BND_RIGHT, tesseract::BND_ABOVE};
  while (!open.empty()) {
    auto chosen = open.end();
    TBOX best;
    for (auto side = open.begin(); side != open.end(); ++side) {
      const TBOX stretched = StretchToText(box, *side);
      // Stock never keeps a loss, which a box outside the page can make.
      if (chosen == open.end() || best.area() < box.area() || stretched.area() < best.area()) {
        chosen = side;
        best = stretched;
      }
    }
    open.erase(chosen);
    box = best;
  }
  return box;
}

// As ExpandImageIntoParts, repeated. It takes the nearest partition first, but one that is near
// enough stays so as the box grows.
TBOX ImageParts::Swallow(TBOX box, const TBOX& room) {
  for (TBOX before; !(before == box);) {
    before = box;
    swallowable_.Search(
        [&](const BoxTree::Summary& some) {
          const int64_t x = std::max(box.x_gap(some.bounds), 0);
          const int64_t y = std::max(box.y_gap(some.bounds), 0);
          return x * x + y * y <= std::min(some.largest_area, box.area()) &&
                 room.overlap(some.bounds);
        },
        [&](int number) {
          Item& item = items_[number];
          if (item.gone || !CanBeSwallowed(*item.part)) {
            return true;
          }
          if (room.contains(item.part->bounding_box())) {
            box += item.part->bounding_box();
            Remove(item);
          }
          return item.gone;
        });
  }
  return box;
}

// As EliminateWeakParts. Making noise of a partition a second time would change nothing.
void ImageParts::WeakenCovered(const TBOX& image, tesseract::ColPartition_LIST* pieces) {
  weak_.Search([&](const BoxTree::Summary& some) { return image.overlap(some.bounds); },
               [&](int number) {
                 Item& item = items_[number];
                 if (item.gone || !rules_.is_covered(image, pieces, item.part)) {
                   return item.gone;
                 }
                 if (item.origin == Origin::kBigList || IsImage(*item.part)) {
                   Remove(item);
                 } else {
                   item.part->set_blob_type(tesseract::BRT_NOISE);
                   item.part->set_flow(tesseract::BTFT_NONTEXT);
                   item.part->SetBlobTypes();
                 }
                 return true;
               });
}

}  // namespace tessocl::glue
