// SPDX-License-Identifier: Apache-2.0
//
// The stage "projection": the image of the text lines, and its gradients at some boxes.

#include <array>
#include <numeric>

#include "layout/box_cells.h"
#include "oclkernels/embedded.h"

namespace tessocl {
namespace boxes {
namespace {

#include "oclkernels/projection.cl"

constexpr int kCellSize = 32;

struct Job {
  explicit Job(const Call& call)
      : frame(OnlyRecord<TessOclProjection>(call, "frame")), boxes(call, "boxes") {
    Require(min(frame.width, frame.height) >= 3 && max(frame.width, frame.height) <= 32767 &&
                frame.scale >= 1 && frame.page_top >= 0 && frame.page_top <= 32767,
            "the projection's size is out of range");
    const Records<TessOclBox> given(call, "covers");
    Require(std::all_of(given.begin(), given.end(), IsProper) &&
                std::all_of(boxes.begin(), boxes.end(), IsProper),
            "a box is out of range");
    covers.reserve(given.count);
    for (const TessOclBox& box : given) {
      covers.push_back(InImage(frame, box));
    }
  }

  int words_in_row() const { return (frame.width + 3) / 4; }
  size_t words() const { return static_cast<size_t>(words_in_row()) * frame.height; }

  const TessOclProjection frame;
  const Records<TessOclBox> boxes;
  std::vector<TessOclBox> covers;
};

// Loops of this length become vector code. Each row has room for a whole one beyond its end.
constexpr int kLanes = 16;

// Goes down the image with one row of counts, which changes only where a cover begins or ends.
class Sweep {
 public:
  explicit Sweep(const Job& job)
      : firsts_(job.frame.height + 2),
        changes_(2 * job.covers.size()),
        counts_(job.frame.width + 2 * kLanes) {
    for (const TessOclBox& cover : job.covers) {
      ++firsts_[cover.bottom];
      ++firsts_[cover.top + 1];
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    for (const TessOclBox& cover : job.covers) {
      // The smoothing never reads the first column.
      const auto left = max<int16_t>(cover.left, 1);
      changes_[--firsts_[cover.bottom]] = {left, cover.right, 1};
      changes_[--firsts_[cover.top + 1]] = {left, cover.right, -1};
    }
  }

  // The counts of the next row, from the pixel before its first.
  const int16_t* Advance(int y) {
    for (int at = firsts_[y]; at < firsts_[y + 1]; ++at) {
      const Change change = changes_[at];
      int16_t* counts = &counts_[change.left + 1];
      for (auto rest = static_cast<int16_t>(change.right - change.left + 1); rest > 0;
           rest -= kLanes, counts += kLanes) {
        for (int16_t lane = 0; lane < kLanes; ++lane) {
          counts[lane] = static_cast<int16_t>(counts[lane] + (lane < rest ? change.by : 0));
        }
      }
      depth_ += change.by;
    }
    Require(depth_ <= INT16_MAX, "too many boxes cover one row");
    return counts_.data();
  }

 private:
  struct Change {
    int16_t left;
    int16_t right;
    int16_t by;
  };

  std::vector<int> firsts_;
  std::vector<Change> changes_;
  std::vector<int16_t> counts_;
  int depth_ = 0;
};

[[gnu::noinline]] void SumAcross(const int16_t* __restrict counts, int width,
                                 uint16_t* __restrict sums) {
  const auto pile = [](int16_t count) { return count < 255 ? count : int16_t{255}; };
  for (int x = 0; x < width; x += kLanes, counts += kLanes, sums += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      sums[lane] = pile(counts[lane]) + pile(counts[lane + 1]) + pile(counts[lane + 2]);
    }
  }
}

// Smoothed, for pixels that have all nine places.
[[gnu::noinline]] void TakeMeans(const uint16_t* __restrict one, const uint16_t* __restrict two,
                                 const uint16_t* __restrict three, int width,
                                 uint8_t* __restrict means) {
  for (ptrdiff_t x = 0; x < width; x += kLanes) {
    for (ptrdiff_t lane = 0; lane < kLanes; ++lane) {
      const uint16_t sum = one[x + lane] + two[x + lane] + three[x + lane] + 4;
      means[x + lane] = sum / 9;
    }
  }
}

void Draw(const Job& job, uint32_t* image) {
  const int width = job.frame.width;
  const int height = job.frame.height;
  Sweep sweep(job);
  std::array<std::vector<uint16_t>, 3> sums;
  sums.fill(std::vector<uint16_t>(width + kLanes));
  std::vector<uint8_t> means(width + kLanes);
  sweep.Advance(0);
  for (int y = 0; y < height; ++y) {
    if (std::vector<uint16_t>& next = sums[y % 3]; y + 1 < height) {
      SumAcross(sweep.Advance(y + 1), width, next.data());
    } else {
      std::fill(next.begin(), next.end(), 0);
    }
    TakeMeans(sums[0].data(), sums[1].data(), sums[2].data(), width, means.data());
    const int rows = PlacesAround(y, height);
    for (int x = 0; x < width; x = rows == 3 && x == 1 ? width - 1 : x + 1) {
      means[x] = Smoothed(sums[0][x] + sums[1][x] + sums[2][x], rows * PlacesAround(x, width));
    }
    std::fill_n(&means[width], 3, 0);
    const uint8_t* const end = &means[width];
    for (const uint8_t* four = means.data(); four < end; four += 4) {
      *image++ = uint32_t{four[0]} << 24 | four[1] << 16 | four[2] << 8 | four[3];
    }
  }
}

void Native(Call& call) {
  const Job job(call);
  auto* const image = MakeRecords<uint32_t>(call, "image", TESSOCL_WORDS, job.words());
  Draw(job, image);
  std::transform(job.boxes.begin(), job.boxes.end(),
                 MakeRecords<TessOclGradients>(call, "gradients", TESSOCL_INTS, job.boxes.count),
                 [&](const TessOclBox& box) { return GradientsOf(job.frame, image, box); });
}

void Run(StageWork& work) {
  const Job job(work.call);
  Lane& lane = work.lane;
  const struct {
    TessOclProjection frame;
    TessOclGrid cells;
  } given = {job.frame,
             {kCellSize, 0, 0, job.frame.width / kCellSize + 1, job.frame.height / kCellSize + 1}};
  const CellLists lists(given.cells, job.covers.data(), sizeof(TessOclBox),
                        static_cast<int>(job.covers.size()), true);
  const int longest = lists.LongestList();
  const auto is_short = [&](const TessOclBox& box) {
    return (box.right - box.left) / job.frame.scale < kMostTurns;
  };
  Require(longest <= kMostTurns && std::all_of(job.boxes.begin(), job.boxes.end(), is_short),
          "the boxes are too many or too wide for a work-item");
  const Buffer arrays = lists.Upload(lane, {&given, sizeof given}, job.boxes.bytes());
  const Buffer piles = lane.Temporary(4 * job.words());
  const Buffer image = lane.Temporary(4 * job.words());
  const size_t gradient_bytes = sizeof(TessOclGradients) * job.boxes.count;
  const Buffer gradients = lane.Temporary(gradient_bytes + 4);
  lane.RunItems(work.Kernel("pile_covers"), job.words(), 10 + 4.0 * longest, {arrays, piles});
  lane.RunItems(work.Kernel("smooth_piles"), job.words(), 100, {arrays, piles, image});
  if (job.boxes.count > 0) {
    lane.RunItems(work.Kernel("measure_gradients"), job.boxes.count, 500,
                  {arrays, image, gradients});
  }
  work.Deliver("image", TESSOCL_WORDS, image, 4 * job.words());
  work.Deliver("gradients", TESSOCL_INTS, gradients, gradient_bytes);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const bool control = purpose == SamplePurpose::kControl;
  const int scale = 1 + below(4);
  const int width = 3 + below(control ? 8 : 150);
  const int height = 3 + below(control ? 4 : 150);
  const TessOclGrid page = {8 * scale, -4, -4, width / 8 + 1, height / 8 + 1};
  sample.AddInput("frame", TESSOCL_INTS,
                  std::vector<TessOclProjection>{{width, height, scale, height * scale}});
  // The most fill some pixels to the brim.
  const int covers = control ? 5 : seed % 4 == 3 ? 3000 : below(300);
  sample.AddInput("covers", TESSOCL_INTS, SampleBoxes(random, page, covers));
  sample.AddInput("boxes", TESSOCL_INTS, SampleBoxes(random, page, control ? 2 : below(100)));
  sample.AddResult("image", TESSOCL_WORDS);
  sample.AddResult("gradients", TESSOCL_INTS);
}

}  // namespace
}  // namespace boxes

extern const ArrayStage kProjection = {{"projection", false, nullptr, 1.5e-5},
                                       boxes::Native,
                                       boxes::Sample,
                                       boxes::Run,
                                       {kernels::kBlobs, kernels::kBoxCells, kernels::kProjection}};

}  // namespace tessocl
