// SPDX-License-Identifier: Apache-2.0
//
// The two inner loops of layout analysis that have vector code, in native/neighbours.h and
// native/pitch.h, and the data that the stages pass to them. Each routine takes the common case,
// and leaves the rest to the stage's scalar code.

#ifndef TESSOCL_LAYOUT_VECTOR_ROUTINES_H_
#define TESSOCL_LAYOUT_VECTOR_ROUTINES_H_

#include <array>
#include <cstddef>

#include "layout/pitch_lattice.h"
#include "tessocl/blobs.h"

namespace tessocl {

// What the search needs of a blob that may be another's neighbour. Floats hold its coordinates
// exactly.
struct BlobShape {
  std::array<float, 2> starts;  // In x and in y.
  std::array<float, 2> ends;
  float middle;
  std::array<float, 3> strokes;  // Across and down, a width that is unknown is not a number.
};

// Blobs near each other, whose neighbours are all among the candidates.
struct BlobGroup {
  static constexpr size_t kMost = 8;

  size_t size;
  std::array<int32_t, kMost> numbers;
  std::array<float, kMost> reaches;
  std::array<float, kMost> left_rules;
  std::array<float, kMost> right_rules;
  const int32_t* candidates;
  size_t candidate_count;
};

struct LinkJob {
  const BlobShape* shapes;
  int32_t count;
  bool for_leaders;
  int32_t* scratch;  // For as many numbers as there are blobs, and one.
  TessOclLinks* links;
};

struct LayoutRoutines {
  // Sets the links and likenesses of a group's blobs, as oclkernels/neighbours.cl has them. Returns
  // a bit for each blob for which floats cannot decide that.
  uint32_t (*link_group)(const LinkJob& job, const BlobGroup& group);
  // Finds the chains of the columns from `at` on, and may spoil a few more. Returns the first that
  // it has not done, which is `end` unless two chains cost nearly the same there.
  int (*extend_chains)(const PitchLattice& lattice, int at, int end);
};

}  // namespace tessocl

#endif  // TESSOCL_LAYOUT_VECTOR_ROUTINES_H_
