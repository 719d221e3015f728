// SPDX-License-Identifier: Apache-2.0
//
// Vector code that finds the neighbours of a group of blobs at once, by the rules of
// oclkernels/neighbours.cl. Each lane of a vector is one blob, and each candidate is compared with
// all of them.
//
// A candidate's merit is a fraction, computed here in floats. Rounding never reverses the order of
// two merits, but may make them equal. A blob with a tie is left to the scalar code.

#ifndef TESSOCL_NATIVE_NEIGHBOURS_H_
#define TESSOCL_NATIVE_NEIGHBOURS_H_

#include "layout/vector_routines.h"
#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

constexpr hn::CappedTag<float, BlobGroup::kMost> kBlobs;
constexpr hn::RebindToSigned<decltype(kBlobs)> kBlobNumbers;
constexpr size_t kBlobLanes = hn::MaxLanes(kBlobs);
using EachBlob = hn::Vec<decltype(kBlobs)>;
using SomeBlobs = hn::Mask<decltype(kBlobs)>;
using BlobNumbers = hn::Vec<decltype(kBlobNumbers)>;

HWY_INLINE EachBlob ToAll(float value) {
  return hn::Set(kBlobs, value);
}

HWY_INLINE SomeBlobs Differ(EachBlob a, EachBlob b, float factor) {
  return hn::Gt(hn::Max(a, b), hn::Mul(hn::Min(a, b), ToAll(factor)));
}

// The lanes' own blobs.
struct Seekers {
  // GCC would compile an implicit one without the instruction set, which NEON's vectors need.
  HWY_INLINE Seekers() {}  // NOLINT(*-member-init,*-use-equals-default): it is filled at once.

  BlobNumbers numbers;
  EachBlob starts[2];
  EachBlob ends[2];
  EachBlob strokes[3];
  EachBlob tolerances[3];
  EachBlob reach;
  EachBlob left_rule;
  EachBlob right_rule;
  // The least by which a candidate's width by area was within or beyond the tolerance.
  EachBlob margin;
};

// The best so far on one side.
struct BestNeighbours {
  HWY_INLINE void Offer(SomeBlobs there, EachBlob gain, EachBlob gap, BlobNumbers offered) {
    const EachBlob own = hn::IfThenElseZero(there, hn::Div(gain, hn::Max(gap, ToAll(1))));
    runner_up = hn::Max(runner_up, hn::Min(own, merit));
    choice = hn::IfThenElse(hn::RebindMask(kBlobNumbers, hn::Gt(own, merit)), offered, choice);
    merit = hn::Max(own, merit);
  }
  HWY_INLINE SomeBlobs Tied() const {
    return hn::And(hn::Eq(merit, runner_up), hn::Gt(merit, ToAll(0)));
  }

  BlobNumbers choice;  // Twice its number, and one more if it is alike.
  EachBlob merit;
  EachBlob runner_up;
};

HWY_INLINE SomeBlobs StrokesAgree(Seekers& own, const BlobShape& other) {
  EachBlob excess[3];
  TESSOCL_EACH(i, 3) {
    excess[i] = hn::Sub(hn::AbsDiff(own.strokes[i], ToAll(other.strokes[i])), own.tolerances[i]);
  }
  own.margin = hn::Min(own.margin, hn::Abs(excess[2]));
  const EachBlob none = ToAll(0);
  return hn::AndNot(
      hn::Or(hn::Gt(excess[0], none), hn::Gt(excess[1], none)),
      hn::Or(hn::Or(hn::Le(excess[0], none), hn::Le(excess[1], none)), hn::Le(excess[2], none)));
}

// Stores the choices before and after the blobs on that axis. Returns where one of them is tied.
HWY_INLINE SomeBlobs SearchAlong(size_t axis, const LinkJob& job, const BlobGroup& group,
                                 Seekers& own, int32_t (&choices)[4][kBlobLanes]) {
  const EachBlob start = own.starts[axis];
  const EachBlob end = own.ends[axis];
  const EachBlob low = own.starts[1 - axis];
  const EachBlob high = own.ends[1 - axis];
  const EachBlob from = hn::Sub(start, own.reach);
  const EachBlob to = hn::Add(end, own.reach);
  const BlobShape* const shapes = job.shapes;
  int32_t* const near = job.scratch;
  size_t count = 0;
  for (size_t i = 0, all = group.candidate_count; i < all; ++i) {
    const int32_t number = near[count] = group.candidates[i];
    const BlobShape& other = shapes[number];
    const SomeBlobs in_strip = hn::And(
        hn::And(hn::Gt(ToAll(other.ends[1 - axis]), low),
                hn::Lt(ToAll(other.starts[1 - axis]), high)),
        hn::And(hn::Ge(ToAll(other.ends[axis]), from), hn::Le(ToAll(other.starts[axis]), to)));
    const auto itself = hn::RebindMask(kBlobs, hn::Eq(own.numbers, hn::Set(kBlobNumbers, number)));
    count += hn::AllFalse(kBlobs, hn::AndNot(itself, in_strip)) ? 0 : 1;
  }

  const EachBlob own_depth = hn::Sub(end, start);
  const EachBlob own_breadth = hn::Sub(high, low);
  const EachBlob own_size = hn::Max(own_depth, own_breadth);
  const EachBlob enough = job.for_leaders ? ToAll(1) : hn::Floor(hn::Div(own_breadth, ToAll(3)));
  const EachBlob plenty = job.for_leaders ? ToAll(1) : hn::Floor(hn::Div(own_breadth, ToAll(2)));
  BestNeighbours before = {hn::Set(kBlobNumbers, 2 * job.count), ToAll(0), ToAll(0)};
  BestNeighbours after = before;
  for (size_t i = 0; i < count; ++i) {
    const BlobShape& other = shapes[near[i]];
    const EachBlob other_start = ToAll(other.starts[axis]);
    const EachBlob other_end = ToAll(other.ends[axis]);
    const EachBlob other_low = ToAll(other.starts[1 - axis]);
    const EachBlob other_high = ToAll(other.ends[1 - axis]);
    const EachBlob depth = hn::Sub(other_end, other_start);
    const EachBlob breadth = hn::Sub(other_high, other_low);
    const EachBlob shared = hn::Sub(hn::Min(high, other_high), hn::Max(low, other_low));
    const SomeBlobs unlike_breadth = Differ(own_breadth, breadth, 2);
    const SomeBlobs in_column = hn::And(hn::Ge(ToAll(other.middle), own.left_rule),
                                        hn::Le(ToAll(other.middle), own.right_rule));
    const SomeBlobs overlaps =
        hn::Ge(hn::Max(shared, hn::IfThenElseZero(hn::Eq(shared, breadth), depth)), enough);
    const SomeBlobs counts =
        hn::AndNot(hn::And(unlike_breadth, Differ(hn::Max(depth, breadth), own_size, 5)),
                   hn::And(in_column, overlaps));
    const SomeBlobs alike = hn::AndNot(hn::And(unlike_breadth, Differ(own_depth, depth, 2)),
                                       hn::And(hn::Ge(shared, plenty), StrokesAgree(own, other)));
    const EachBlob gain =
        hn::IfThenElseZero(counts, hn::Add(shared, hn::IfThenElseZero(alike, shared)));
    const BlobNumbers offered = hn::Sub(hn::Set(kBlobNumbers, 2 * near[i]),
                                        hn::BitCast(kBlobNumbers, hn::VecFromMask(kBlobs, alike)));
    const auto within = [&](EachBlob gap) HWY_ATTR {
      return hn::And(hn::Le(gap, own.reach), hn::Ge(gap, hn::Neg(shared)));
    };
    const EachBlob gap_before = hn::Sub(start, other_end);
    const EachBlob gap_after = hn::Sub(other_start, end);
    before.Offer(hn::And(hn::Lt(other_start, start), within(gap_before)), gain, gap_before,
                 offered);
    after.Offer(hn::And(hn::Gt(other_end, end), within(gap_after)), gain, gap_after, offered);
  }
  hn::StoreU(before.choice, kBlobNumbers, choices[axis]);
  hn::StoreU(after.choice, kBlobNumbers, choices[2 + axis]);
  return hn::Or(before.Tied(), after.Tied());
}

// The group's unused places repeat one of its blobs.
inline uint32_t LinkGroup(const LinkJob& job, const BlobGroup& group) {
  uint32_t undecided = 0;
  for (size_t first = 0; first < group.size; first += kBlobLanes) {
    Seekers own;
    own.numbers = hn::LoadU(kBlobNumbers, &group.numbers[first]);
    const auto gather = [&](const float& of_first_shape) HWY_ATTR {
      static_assert(sizeof(BlobShape) == sizeof(float) << 3);
      return hn::GatherIndex(kBlobs, &of_first_shape, hn::ShiftLeft<3>(own.numbers));
    };
    TESSOCL_EACH(axis, 2) {
      own.starts[axis] = gather(job.shapes->starts[axis]);
      own.ends[axis] = gather(job.shapes->ends[axis]);
    }
    TESSOCL_EACH(i, 3) {
      own.strokes[i] = gather(job.shapes->strokes[i]);
      own.tolerances[i] = hn::Add(hn::Mul(own.strokes[i], ToAll(0.125F)), ToAll(1.5F));
    }
    own.reach = hn::LoadU(kBlobs, &group.reaches[first]);
    own.left_rule = hn::LoadU(kBlobs, &group.left_rules[first]);
    own.right_rule = hn::LoadU(kBlobs, &group.right_rules[first]);
    own.margin = own.tolerances[2];

    int32_t choices[4][kBlobLanes];
    const SomeBlobs tied_across = SearchAlong(0, job, group, own, choices);
    const SomeBlobs tied_down = SearchAlong(1, job, group, own, choices);
    // Tesseract compares the widths by area in double.
    const SomeBlobs close = hn::Lt(own.margin, hn::Mul(own.tolerances[2], ToAll(1e-6F)));
    uint8_t bits[8] = {};
    hn::StoreMaskBits(kBlobs, hn::Or(close, hn::Or(tied_across, tied_down)), bits);
    undecided |= uint32_t{bits[0]} << first;
    for (size_t lane = 0; lane < kBlobLanes; ++lane) {
      TessOclLinks& links = job.links[group.numbers[first + lane]];
      int flags = 0;
      TESSOCL_EACH(side, 4) {
        links.to[side] = choices[side][lane] >> 1;
        flags |= (choices[side][lane] & 1) * TESSOCL_ALIKE << side;
      }
      links.flags = flags;
    }
  }
  return undecided;
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_NEIGHBOURS_H_
