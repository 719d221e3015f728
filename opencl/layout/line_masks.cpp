// SPDX-License-Identifier: Apache-2.0
//
// The stage "line_masks": the candidates for ruled lines, as at the start of Tesseract's
// GetLineMasks. "bricks" has the three lengths of FindLongRuns. The result "masks" has the black
// words of the vertical and the horizontal mask.

#include <array>
#include <random>

#include "layout/long_runs.h"
#include "oclkernels/embedded.h"
#include "stages/stage_work.h"

namespace tessocl::shapes {
namespace {

// Of cover_square.
constexpr int kFarthestTap = 16;
// So many words come down with the list's length, which is all for most pages.
constexpr size_t kFirstWords = 2048;

std::array<int32_t, 3> BricksOf(const Call& call) {
  std::array<int32_t, 3> bricks{};
  std::memcpy(bricks.data(), call.Get("bricks", TESSOCL_INTS, sizeof bricks).data, sizeof bricks);
  for (const int length : bricks) {
    Require(length >= 1 && length <= 4096, "a brick is not from 1 to 4096 pixels");
  }
  return bricks;
}

void Native(Call& call) {
  const auto [closing, thickness, length] = BricksOf(call);
  Deliver(call, "masks", TESSOCL_WORDS,
          EntriesOf(FindLongRuns(BinaryPage(call), closing, thickness, length)));
}

// By a square with Leptonica's origin. The result is subtracted from `whole`, if there is one.
Buffer Cover(StageWork& work, Extent page, Buffer image, bool dilate, int side,
             const Buffer& whole = nullptr) {
  int before = dilate ? (side - 1) / 2 : side / 2;
  int after = side - 1 - before;
  do {
    const int back = std::min(before, kFarthestTap);
    const int ahead = std::min(after, kFarthestTap);
    before -= back;
    after -= ahead;
    const bool subtract = whole && before + after == 0;
    Buffer result = work.lane.Temporary(4 * page.size());
    work.lane.RunItems(work.Kernel("cover_square"), page.size(), 30.0 * (back + ahead + 1),
                       {image, page.width, page.height, dilate, back, ahead, subtract,
                        subtract ? whole : image, result});
    image = std::move(result);
  } while (before + after > 0);
  return image;
}

Buffer Hollow(StageWork& work, Extent page, int closing, int thickness) {
  Buffer closed = work.Source("pixels", TESSOCL_WORDS, 4 * page.size());
  closed = Cover(work, page, std::move(closed), true, closing);
  closed = Cover(work, page, std::move(closed), false, closing);
  return Cover(work, page, Cover(work, page, closed, false, thickness), true, thickness, closed);
}

void RunKernels(StageWork& work) {
  const auto [closing, thickness, length] = BricksOf(work.call);
  const Extent page = ExtentOf(work.call);
  Lane& lane = work.lane;
  const Buffer hollow = Hollow(work, page, closing, thickness);
  const Buffer tops = lane.Temporary(4 * page.size());
  const size_t room = std::min(2 * page.size(), page.size() / 2 + 16 * kFirstWords);
  const Buffer list = lane.Temporary(8 * (room + 1));
  std::vector<Entry> words(1 + std::min(room, kFirstWords));
  lane.RunItems(work.Kernel("find_tops"), page.size(), 8.0 * length,
                {hollow, page.width, page.height, length, tops, 2 * words.size(), list});
  lane.RunItems(work.Kernel("list_long_runs"), page.size(), 300 + 12.0 * length,
                {hollow, page.width, page.height, length, tops, room, list});

  lane.Download(list, 0, {MutableBytesOf(words)});
  Require(words[0].place <= room, "the page has too many lines for the device");
  const size_t known = words.size();
  words.resize(1 + words[0].place);
  if (words.size() > known) {
    lane.Download(list, 8 * known, {{&words[known], 8 * (words.size() - known)}});
  }
  words.erase(words.begin());
  Deliver(work.call, "masks", TESSOCL_WORDS, EntriesOf(PlanesOf<WrongResult>(words, page, 2)));
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  AddSamplePage(sample, seed, purpose);
  std::mt19937 random(seed);
  const auto up_to = [&](int most) { return 1 + static_cast<int32_t>(random() % most); };
  sample.AddInput("bricks", TESSOCL_INTS,
                  purpose == SamplePurpose::kControl
                      ? std::vector<int32_t>{2, 5, 8}
                      : std::vector{up_to(seed % 4 == 0 ? 40 : 3), up_to(70), up_to(70)});
  sample.AddResult("masks", TESSOCL_WORDS);
}

}  // namespace

extern const ArrayStage kLineMasksStage = {{"line_masks", true, "", 1.5e-6},
                                           Native,
                                           Sample,
                                           RunKernels,
                                           {kernels::kBinaryPage, kernels::kLineMasks}};

}  // namespace tessocl::shapes
