// SPDX-License-Identifier: Apache-2.0
//
// A binary image as large as the page but mostly white, such as a mask of ruled lines. Any word of
// 32 pixels can be read directly. A bitmap marks the words that were written, so that making the
// image or visiting its black pixels costs only one bit for each of the others.

#ifndef TESSOCL_LAYOUT_SPARSE_IMAGE_H_
#define TESSOCL_LAYOUT_SPARSE_IMAGE_H_

#include <memory>
#include <vector>

#include "layout/components.h"

namespace tessocl::shapes {

using Word = TessOclWord;

// Some of an image's words.
class WordSet {
 public:
  explicit WordSet(Extent extent)
      : shift_(32 - __builtin_clz(extent.words())),
        bits_(DivideUp(static_cast<size_t>(extent.height) << shift_, 64)) {}

  bool Has(int column, int row) const {
    return (bits_[Place(column, row) / 64] >> Place(column, row) % 64 & 1) != 0;
  }
  void Add(int column, int row) {
    bits_[Place(column, row) / 64] |= uint64_t{1} << Place(column, row) % 64;
  }

  // Calls visit(column, row) in raster order.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (size_t index = 0; index < bits_.size(); ++index) {
      for (uint64_t rest = bits_[index]; rest != 0; rest &= rest - 1) {
        VisitPlace(64 * index + __builtin_ctzll(rest), visit);
      }
    }
  }

  // The same, or backwards for a `kWay` of -1, while it empties the set. It also comes to the words
  // that are added ahead of it.
  template <int kWay, typename Visit>
  void Drain(const Visit& visit) {
    for (size_t done = 0; done < bits_.size(); ++done) {
      const size_t index = kWay > 0 ? done : bits_.size() - 1 - done;
      while (const uint64_t rest = bits_[index]) {
        const int bit = kWay > 0 ? __builtin_ctzll(rest) : 63 - __builtin_clzll(rest);
        bits_[index] = rest & ~(uint64_t{1} << bit);
        VisitPlace(64 * index + bit, visit);
      }
    }
  }

 private:
  size_t Place(int column, int row) const { return static_cast<size_t>(row) << shift_ | column; }
  template <typename Visit>
  void VisitPlace(size_t place, const Visit& visit) const {
    visit(static_cast<int>(place & ((1 << shift_) - 1)), static_cast<int>(place >> shift_));
  }

  int shift_;
  std::vector<uint64_t> bits_;
};

class SparseImage : public Extent {
 public:
  explicit SparseImage(Extent extent)
      : Extent(extent), columns_(words()), written_(extent), words_(new uint32_t[size()]) {}

  bool Holds(int column, int row) const {
    return static_cast<unsigned>(column) < static_cast<unsigned>(columns_) &&
           static_cast<unsigned>(row) < static_cast<unsigned>(height);
  }
  // Outside the image all is white.
  uint32_t Get(int column, int row) const {
    return Holds(column, row) && written_.Has(column, row) ? At(column, row) : 0;
  }
  // These take words within the image.
  void Add(int column, int row, uint32_t bits) {
    if (bits != 0) {
      At(column, row) = written_.Has(column, row) ? At(column, row) | bits : bits;
      written_.Add(column, row);
    }
  }
  void Remove(int column, int row, uint32_t bits) {
    if (written_.Has(column, row)) {
      At(column, row) &= ~bits;
    }
  }

  void Remove(const Box& box) {
    ForEachWordOf(Clip(box),
                  [this](int column, int row, uint32_t bits) { Remove(column, row, bits); });
  }

  // Calls visit(column, row, bits) for the words with black pixels, in raster order.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    written_.ForEach([&](int column, int row) {
      if (const uint32_t bits = At(column, row)) {
        visit(column, row, bits);
      }
    });
  }

  bool IsBlank() const {
    bool blank = true;
    ForEach([&](int /*column*/, int /*row*/, uint32_t /*bits*/) { blank = false; });
    return blank;
  }

  std::vector<Run> Runs() const {
    std::vector<Run> runs;
    ForEach([&](int column, int row, uint32_t bits) { AddRuns(runs, column, row, bits); });
    return runs;
  }

 private:
  uint32_t& At(int column, int row) const {
    return words_[static_cast<size_t>(row) * columns_ + column];
  }

  int columns_;
  WordSet written_;
  std::unique_ptr<uint32_t[]> words_;  // The others are undefined.
};

// Several images of one size.
using Planes = std::vector<SparseImage>;

// A word of some planes, as in the stages' "masks" and in oclkernels/word_images.cl.
struct Entry {
  int column() const { return static_cast<int>(place & 4095); }
  int plane() const { return static_cast<int>(place >> 12 & 15); }
  int row() const { return static_cast<int>(place >> 16); }
  bool IsWithin(Extent extent, int planes) const {
    return plane() < planes && column() < extent.words() && row() < extent.height;
  }

  uint32_t place;
  uint32_t bits;
};

// In order.
std::vector<Entry> EntriesOf(const Planes& planes);

// Throws the error for an entry outside them.
template <typename Error>
Planes PlanesOf(const std::vector<Entry>& entries, Extent extent, int count) {
  Planes planes;
  planes.reserve(count);
  for (int plane = 0; plane < count; ++plane) {
    planes.emplace_back(extent);
  }
  for (const Entry entry : entries) {
    if (!entry.IsWithin(extent, count)) {
      throw Error("a word lies outside its image");
    }
    planes[entry.plane()].Add(entry.column(), entry.row(),
                              entry.bits & PixelsWithin(entry.column(), 0, extent.width));
  }
  return planes;
}

SparseImage Sparse(const BinaryPage& dense);
// By a square that reaches up to 16 pixels from its centre.
SparseImage Dilated(const SparseImage& image, int radius);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_SPARSE_IMAGE_H_
