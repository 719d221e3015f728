// SPDX-License-Identifier: Apache-2.0
//
// The stages of Tesseract's FindAndRemoveLines. Between them the caller decides which segments make
// lines, first of the vertical ones and then of the horizontal ones.
//
// "find_rules" takes the page, its "resolution", and the results of the stage "line_masks" by the
// names in kLines. It gives the vertical "segments", the lines that are left, and the words of each
// axis's other ink.
//
// "erase_rules" takes those back, with the "axis" and the "unused" boxes. It gives the ink to be
// "erased" from the page. For the vertical axis it also gives the lines as they now are, and the
// horizontal "segments".
//
// Neither has kernels: each is done sooner than a device could be asked.

#include "layout/rules.h"

namespace tessocl::shapes {
namespace {

using Masks = std::array<SparseImage, 2>;
constexpr std::array<const char*, 2> kLines = {"vertical_lines", "horizontal_lines"};
constexpr std::array<const char*, 2> kOtherInk = {"not_vertical", "not_horizontal"};

int NumberOf(const Call& call, const char* name, int least, int most) {
  const int number = *static_cast<const int32_t*>(call.Get(name, TESSOCL_INTS, 4).data);
  Require(number >= least && number <= most, "a number of the call is out of range");
  return number;
}

int ResolutionOf(const Call& call) {
  return NumberOf(call, "resolution", 1, 100000);
}

SparseImage ImageOf(const Call& call, const char* name) {
  return {ExtentOf(call), RecordsOf<Word>(call, name, TESSOCL_WORDS)};
}

Masks LinesOf(const Call& call) {
  return {ImageOf(call, kLines[kVertical]), ImageOf(call, kLines[kHorizontal])};
}

void Find(Call& call) {
  const BinaryPage page(call);
  const int resolution = ResolutionOf(call);
  Masks lines = LinesOf(call);
  const SparseImage crossings = Crossings(lines[kVertical], lines[kHorizontal]);
  const std::array pieces = {FindPieces(lines[kVertical]), FindPieces(lines[kHorizontal])};
  const Masks other_ink = {FindOtherInk(page, lines, kVertical, pieces[kVertical]),
                           FindOtherInk(page, lines, kHorizontal, pieces[kHorizontal])};
  for (const Axis axis : {kVertical, kHorizontal}) {
    DropFalseLines(lines[axis], pieces[axis], other_ink[axis], crossings, resolution);
  }
  Deliver(call, "segments", TESSOCL_INTS, CutIntoSegments(lines[kVertical], kVertical, crossings));
  for (const Axis axis : {kVertical, kHorizontal}) {
    Deliver(call, kLines[axis], TESSOCL_WORDS, lines[axis].List());
    Deliver(call, kOtherInk[axis], TESSOCL_WORDS, other_ink[axis].List());
  }
}

void Erase(Call& call) {
  const BinaryPage page(call);
  const int axis = NumberOf(call, "axis", kVertical, kHorizontal);
  Masks lines = LinesOf(call);
  for (const Box& box : RecordsOf<Box>(call, "unused", TESSOCL_INTS)) {
    lines[axis].Remove(box);
  }
  SparseImage erased = WithResidue(page, lines[axis], ImageOf(call, kOtherInk[axis]));
  const SparseImage crossings = Crossings(lines[kVertical], lines[kHorizontal]);
  if (axis == kHorizontal) {
    AddCrossingsResidue(page, crossings, erased);
  } else {
    // Fewer crossings may be left than a horizontal line has passed with.
    DropFalseLines(lines[kHorizontal], FindPieces(lines[kHorizontal]),
                   ImageOf(call, kOtherInk[kHorizontal]), crossings, ResolutionOf(call));
    Deliver(call, "segments", TESSOCL_INTS,
            CutIntoSegments(lines[kHorizontal], kHorizontal, crossings));
    for (const Axis each : {kVertical, kHorizontal}) {
      Deliver(call, kLines[each], TESSOCL_WORDS, lines[each].List());
    }
  }
  std::vector<Word> black = erased.List();
  for (Word& word : black) {
    word.bits &= page.Get(word.column, word.row);
  }
  Deliver(call, "erased", TESSOCL_WORDS, black);
}

void SampleOfFind(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  AddSamplePage(sample, seed, purpose);
  sample.AddInput("resolution", TESSOCL_INTS, std::vector<int32_t>{70});
  for (const char* const name : kLines) {
    sample.AddInput(name, TESSOCL_WORDS, std::vector<Word>{{0, 0, kLeftPixel}});
  }
  sample.AddResult("segments", TESSOCL_INTS);
}

void SampleOfErase(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  SampleOfFind(sample, seed, purpose);
  sample.AddInput("axis", TESSOCL_INTS, std::vector<int32_t>{kVertical});
  sample.AddInput("unused", TESSOCL_INTS, std::vector<Box>());
  for (const char* const name : kOtherInk) {
    sample.AddInput(name, TESSOCL_WORDS, std::vector<Word>());
  }
  sample.AddResult("erased", TESSOCL_WORDS);
}

}  // namespace

extern const ArrayStage kFindRulesStage = {
    {"find_rules", false, nullptr, 1e-6}, Find, SampleOfFind};
extern const ArrayStage kEraseRulesStage = {
    {"erase_rules", false, nullptr, 3e-7}, Erase, SampleOfErase};

}  // namespace tessocl::shapes
