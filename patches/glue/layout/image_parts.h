// SPDX-License-Identifier: Apache-2.0
//
// Fits a page's images among its partitions, as the loop of ImageFind::FindImagePartitions does.
//
// A speckled page has thousands of images, each of which swallows the last, and each time Tesseract
// walks a large part of its grid. Here the partitions are looked up in trees, and only the images
// that remain go into the grid. No result depends on the order of a search.

#ifndef TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_
#define TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_

#include <vector>

#include "colpartitiongrid.h"
#include "layout/box_tree.h"

namespace tessocl::glue {

class ImageParts {
 public:
  // The image finder's own functions.
  struct Rules {
    void (*delete_part)(tesseract::ColPartition*);
    bool (*is_covered)(const tesseract::TBOX&, tesseract::ColPartition_LIST*,
                       tesseract::ColPartition*);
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
    bool gone;
  };

  void Add(tesseract::ColPartition* part, Origin origin);
  void Remove(Item& item);
  tesseract::TBOX StretchToText(tesseract::TBOX box, tesseract::BlobNeighbourDir direction);
  tesseract::TBOX RoomAround(tesseract::TBOX box);
  tesseract::TBOX Swallow(tesseract::TBOX box, const tesseract::TBOX& room);
  void WeakenCovered(const tesseract::TBOX& image, tesseract::ColPartition_LIST* pieces);

  tesseract::ColPartitionGrid& grid_;
  tesseract::ColPartition_LIST& big_parts_;
  const Rules rules_;
  const tesseract::TBOX page_;
  std::vector<tesseract::ColPartition*> in_grid_;
  const bool active_;
  std::vector<Item> items_;
  // A partition can cease to belong in a tree, and is then dropped when a search meets it.
  BoxTree text_;
  BoxTree swallowable_;
  BoxTree weak_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_IMAGE_PARTS_H_
