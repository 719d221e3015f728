// SPDX-License-Identifier: Apache-2.0
//
// Fits the pictures that were found on a page in among its partitions (ColPartition), with the
// result of the loop in ImageFind::FindImagePartitions.
//
// A speckled page has thousands of images, each of which swallows the last, and each time Tesseract
// walks a large part of its grid. Here the text and the partitions that can still change each have
// an index of their own, and only the images that remain go into the grid. No result depends on the
// order of a search.

#ifndef TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_
#define TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_

#include <deque>
#include <optional>
#include <vector>

#include "colpartitiongrid.h"
#include "layout/grid_index.h"

namespace tessocl::glue {

class ImageParts {
 public:
  // The image finder's own functions.
  struct Rules {
    void (*delete_part)(tesseract::ColPartition*);
    bool (*is_covered)(const tesseract::TBOX&, tesseract::ColPartition_LIST*,
                       tesseract::ColPartition*);
    void (*stretch_to_text)(tesseract::ColPartitionGrid*, tesseract::TBOX*);
  };

  ImageParts(tesseract::ColPartitionGrid* grid, tesseract::ColPartition_LIST* big_parts,
             Rules rules, bool wanted);

  // Takes the pieces of one image out of their list, unless it leaves all to Tesseract's code.
  void Place(tesseract::TBOX image, tesseract::ColPartition_LIST* pieces);
  // Brings the grid and the list up to date.
  void Finish();

 private:
  enum class Origin { kGrid, kBigList, kNew };
  struct Item {
    tesseract::ColPartition* part;
    Origin origin;
    tesseract::TBOX reach;  // No image outside it can swallow the partition.
    bool gone = false;
  };

  void Add(tesseract::ColPartition* part, Origin origin);
  bool IsLarge(const Item& item) const;
  std::vector<void*> ItemsNear(const tesseract::TBOX& box) const;
  void Settle(Item& item);
  void Remove(Item& item);
  tesseract::TBOX Swallow(tesseract::TBOX box, const tesseract::TBOX& room);
  void WeakenCovered(const tesseract::TBOX& image, tesseract::ColPartition_LIST* pieces);

  tesseract::ColPartitionGrid& grid_;
  tesseract::ColPartition_LIST& big_parts_;
  const Rules rules_;
  tesseract::ColPartitionGrid text_;
  std::deque<Item> items_;
  // Of those that can still change. Without it, all is left to Tesseract's code.
  std::optional<GridIndex> open_;
  int cell_size_ = 0;
  std::vector<Item*> large_;  // They would be in too many of its cells.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_
