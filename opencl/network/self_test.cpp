// SPDX-License-Identifier: Apache-2.0

#include "network/self_test.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "network/arithmetic.h"
#include "network/samples.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// A line across a page, as the network gets it.
constexpr int kRealWidth = 2000;

bool LinesAgree(Lane& lane, const LoadedModel& loaded, const std::vector<int>& widths,
                bool ranked) {
  SampleLines expected(*loaded.model, widths, 1);
  SampleLines found(*loaded.model, widths, 1);
  if (ranked) {
    expected.Rank(*loaded.model);
    found.Rank(*loaded.model);
  }
  for (const NetworkLine& line : expected.lines()) {
    RunLineOnHost(*loaded.model, line);
  }
  NoteProgress();
  // What does not fit will not come as real work either.
  if (LinesThatFit(lane, loaded, found.lines().data(), widths.size()) < widths.size() &&
      widths[0] == kRealWidth) {
    return true;
  }
  RunBatch(lane, loaded, found.lines().data(), widths.size(), nullptr);
  return found.OutputBits() == expected.OutputBits();
}

// See try_arithmetic in oclkernels/softmax.cl.
bool ArithmeticAgrees(Lane& lane, const LoadedModel& loaded) {
  constexpr size_t kCases = 512;
  const size_t lanes = loaded.kernels.variant.lanes;
  std::vector<float> expected(kCases * 5);
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> root(-2, 2);
  for (float& number : expected) {
    number = std::pow(root(random), 3.0F) * 1.07F;
  }
  const Buffer buffer = lane.Place(SmallSlot(0), BytesOf(expected));
  lane.RunItems({loaded.kernels.program, "try_arithmetic"}, kCases / lanes,
                200.0 * static_cast<double>(lanes), {loaded.buffer, buffer});
  std::vector<float> found(expected.size());
  lane.Download(buffer, 0, {MutableBytesOf(found)});

  for (size_t i = 0; i < kCases; ++i) {
    float* const own = &expected[i / lanes * 5 * lanes + i % lanes];
    float cell = own[4 * lanes];
    own[0] = AdvanceCell(*loaded.model, {own[0], own[lanes], own[2 * lanes], own[3 * lanes]}, cell);
    own[lanes] = ImitateExp(-10 * std::fabs(own[lanes])) / 37;
  }
  return std::equal(found.begin(), found.end(), expected.begin(), SameBits);
}

}  // namespace

bool TestNetworkKernels(Lane& lane, const NetworkKernels& kernels, ModelKind kind) {
  SampleShape shape;
  shape.integer = kind.integer;
  shape.rounding.dot_order = kind.dot_order;
  shape.rounding.fused = kind.fused;
  shape.height = 10;
  shape.column_units = 21;
  shape.line_units = {-19};
  shape.outputs = 23;
  shape.max_width = kRealWidth;
  if (kernels.variant.resident) {
    shape.line_units.insert(shape.line_units.end(), kResidentUnits.begin(), kResidentUnits.end());
    shape.line_units.push_back(133);  // Enough for a turn of add_products_ahead, and a rest.
  }
  const LoadedModel loaded(lane, kernels, SampleModel(shape, 1));
  return LinesAgree(lane, loaded, {19, 8, 3}, false) && LinesAgree(lane, loaded, {9, 4}, true) &&
         ArithmeticAgrees(lane, loaded) &&
         (lane.device().simulator || LinesAgree(lane, loaded, {kRealWidth, 301}, false));
}

}  // namespace tessocl
