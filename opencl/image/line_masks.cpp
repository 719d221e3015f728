// SPDX-License-Identifier: Apache-2.0
//
// The morphology at the start of Tesseract's GetLineMasks.
//
// Source: 1 bit a pixel. Parameters: the closing brick, the widest line and the shortest line.
// Results: the closed image, the vertical lines and the horizontal lines.

#include <algorithm>
#include <cmath>

#include "image/shared_steps.h"

namespace tessocl {
namespace {

constexpr Slot kClosedSlot = kGreySlot;
constexpr Slot kHollowSlot = kColourSlot;
constexpr Slot kLinesSlot = kLevelsSlot;

std::array<int, 3> Bricks(const ImageJob& job) {
  return {job.Integer(0), job.Integer(1), job.Integer(2)};
}

// A pass makes the window up to this many times as long.
constexpr int kTapsPerPass = 8;

struct Pass {
  bool vertical;
  bool dilate;
  int first_tap;
  int tap_step;
  int last_tap;
};

void AddPasses(std::vector<Pass>& passes, bool vertical, bool dilate, int size) {
  // Leptonica's origin is at size / 2, and its dilation mirrors the brick.
  const int before = dilate ? size - 1 - size / 2 : size / 2;
  for (int length = 1, reached = 0; length < size;) {
    const int growth = std::min(size, length * kTapsPerPass) - length;
    const int backwards = std::min(growth, before - reached);
    passes.push_back({vertical, dilate, -backwards, length, growth - backwards});
    reached += backwards;
    length += growth;
  }
}

// A closing dilates first, an opening erodes first.
std::vector<Pass> Plan(bool closing, int width, int height) {
  std::vector<Pass> passes;
  for (const bool dilate : {closing, !closing}) {
    AddPasses(passes, false, dilate, width);
    AddPasses(passes, true, dilate, height);
  }
  return passes;
}

// One band, with its halo, in buffers of equal size.
class Morphology {
 public:
  Morphology(const ImageWork& work, size_t rows)
      : work_(work),
        rows_(rows),
        words_(RowWords(work.call.job.width, 1)),
        spare_(Plane(kSpareSlot)) {}

  Buffer Plane(Slot slot) const { return work_.lane.Scratch(slot, rows_ * words_ * 4); }

  // Returns `target`, or `source` for a brick of one pixel, as Leptonica then copies it.
  Buffer Apply(const std::vector<Pass>& passes, Buffer source, const Buffer& target) const {
    for (size_t i = 0; i < passes.size(); ++i) {
      const Pass& pass = passes[i];
      const Buffer& result = (passes.size() - i) % 2 == 1 ? target : spare_;
      const int taps = (pass.last_tap - pass.first_tap) / pass.tap_step + 2;
      work_.lane.RunItems(work_.Kernel("brick_pass"), rows_ * words_, 16.0 * taps,
                          {source, words_, work_.call.job.width, rows_, pass.vertical, pass.dilate,
                           pass.first_tap, pass.tap_step, pass.last_tap, result});
      source = result;
    }
    return source;
  }

  // Leaves `whole` without its opening by a square in `target`.
  void Hollow(const Buffer& whole, int size, const Buffer& target) const {
    std::vector<Pass> passes = Plan(false, size, size);
    if (passes.empty()) {
      passes.push_back({true, true, 0, 1, 0});
    }
    work_.lane.RunItems(work_.Kernel("subtract_from"), rows_ * words_, 4,
                        {whole, Apply(passes, whole, target)});
  }

 private:
  const ImageWork& work_;
  size_t rows_;
  size_t words_;
  Buffer spare_;
};

void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const auto [closing, thickness, length] = Bricks(job);
  const size_t halo = closing + thickness + length;
  SourceRows source(work, kBinarySlot);
  for (const Band band :
       CutIntoBands(work, AllRows(job), {{kBinarySlot, RowBytes(job.width, 1), halo}})) {
    const Band grown = band.Grown(halo, job.height);
    const Morphology planes(work, grown.rows());
    const Buffer closed =
        planes.Apply(Plan(true, closing, closing), source.Get(grown), planes.Plane(kClosedSlot));
    const Buffer hollow = planes.Plane(kHollowSlot);
    planes.Hollow(closed, thickness, hollow);
    const Buffer lines = planes.Plane(kLinesSlot);
    const size_t skipped = band.top - grown.top;
    DeliverBand(work, closed, 0, 1, band, skipped);
    DeliverBand(work, planes.Apply(Plan(false, 1, length), hollow, lines), 1, 1, band, skipped);
    DeliverBand(work, planes.Apply(Plan(false, length, 1), hollow, lines), 2, 1, band, skipped);
  }
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 1);
  Require(std::all_of(job.parameters.begin(), job.parameters.begin() + 3,
                      [](double size) { return WholeWithin(size, 1, TESSOCL_MAX_SIDE); }),
          "a brick is not from 1 to 32767 pixels");
  return {ImageBytes(job, 1), ImageBytes(job, 1), ImageBytes(job, 1)};
}

void Twin(const ImageCall& call) {
  const auto [closing, thickness, length] = Bricks(call.job);
  const SourcePix source(call);
  const PixPtr closed = Own(pixCloseBrick(nullptr, source.get(), closing, closing));
  const PixPtr solid = Own(pixOpenBrick(nullptr, closed.get(), thickness, thickness));
  const PixPtr hollow = Own(pixSubtract(nullptr, closed.get(), solid.get()));
  Deliver(closed, call.results[0]);
  Deliver(Own(pixOpenBrick(nullptr, hollow.get(), 1, length)), call.results[1]);
  Deliver(Own(pixOpenBrick(nullptr, hollow.get(), length, 1)), call.results[2]);
}

void Sample(ImageJob& job, int resolution) {
  job.depth = 1;
  job.parameters = {1.0 * std::max(resolution / 60, 2), 1.0 * std::max(resolution / 20, 4),
                    std::floor(resolution / 4.0)};
}

}  // namespace

extern const ImageStage kLineMasksStage = {{"line_masks", true, "", 1e-5},
                                           SourceKind::kWholeImage,
                                           3,
                                           {"closed", "vertical", "horizontal"},
                                           Limits,
                                           kernels::kLineMasks,
                                           Run,
                                           Twin,
                                           Sample,
                                           {0xb55f9e86a9162d8d, 0xe990b31aff88bd19}};

}  // namespace tessocl
