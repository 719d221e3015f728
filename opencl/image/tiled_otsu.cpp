// SPDX-License-Identifier: Apache-2.0
//
// Otsu's method tile by tile. The small map of thresholds is smoothed by Leptonica itself.
//
// As pixOtsuAdaptiveThreshold. Source: 8 bits a pixel. Parameters: the tile, the smoothing's half
// width and the score fraction. Results: the binary image, and the thresholds at one 8-bit pixel a
// tile.

#include <algorithm>
#include <climits>
#include <cmath>

#include "image/shared_steps.h"

namespace tessocl {
namespace {

enum Parameter { kTile, kSmoothing, kScoreFraction, kParameterCount };

constexpr size_t kHistogramBytes = 256 * sizeof(uint32_t);
constexpr size_t kPixelsPerGroup = 16384;

class TiledOtsu {
 public:
  explicit TiledOtsu(const ImageWork& work)
      : work_(work),
        job_(work.call.job),
        tiles_x_(TileCount(job_.width, job_.Integer(kTile))),
        tiles_y_(TileCount(job_.height, job_.Integer(kTile))),
        tile_width_(job_.width / tiles_x_),
        tile_height_(job_.height / tiles_y_),
        source_(work, kGreySlot) {}

  void Run() {
    const std::vector<uint32_t> map = Smooth(FindThresholds());
    const Bytes bytes = BytesOf(map);
    const LevelMap levels{
        work_.lane.Place(kLargeSlot, bytes), 0, tiles_x_, tiles_y_, tile_width_, tile_height_};
    work_.Deliver(1, levels.levels, 0, 0, bytes.size);
    for (const Band band : BandsOf(AllRows(job_))) {
      ApplyLevels(work_, source_.Get(band), band.top, levels, band);
    }
  }

 private:
  std::vector<Band> BandsOf(Band rows) const {
    return CutIntoBands(work_, rows, {{kGreySlot, static_cast<size_t>(job_.stride)}});
  }

  // One word a tile.
  std::vector<uint32_t> FindThresholds() {
    std::vector<uint32_t> levels;
    const size_t fitting =
        std::max<size_t>(1, work_.lane.Capacity(kLargeSlot) / (kHistogramBytes * tiles_x_));
    for (size_t first = 0; first < tiles_y_; first += fitting) {
      const size_t rows = std::min(fitting, tiles_y_ - first);
      const std::vector<uint32_t> more = Split(Count(first, rows), rows * tiles_x_);
      levels.insert(levels.end(), more.begin(), more.end());
    }
    return levels;
  }

  // The histograms of some rows of tiles.
  Buffer Count(size_t first, size_t rows) {
    const size_t tiles = rows * tiles_x_;
    Buffer totals = NewHistograms(work_, kLargeSlot, tiles);
    const size_t tallest = job_.height - (tiles_y_ - 1) * tile_height_;
    const size_t group_rows = std::min(tallest, DivideUp(kPixelsPerGroup, tile_width_));
    const size_t groups_per_tile = DivideUp(tallest, group_rows);
    const size_t bottom = first + rows == tiles_y_ ? job_.height : (first + rows) * tile_height_;
    // If the whole image fits, it is uploaded once for every step.
    const bool whole = BandsOf(AllRows(job_)).size() == 1;
    for (const Band band : BandsOf(whole ? AllRows(job_) : Band{first * tile_height_, bottom})) {
      work_.lane.Run(
          work_.Kernel("tile_histograms"),
          {tiles * groups_per_tile, 128, 8.0 * static_cast<double>(group_rows * tile_width_ + 256)},
          {source_.Get(band), job_.stride / 4, job_.width, job_.height, band.top, band.bottom,
           tiles_x_, tiles_y_, first, groups_per_tile, group_rows, totals});
    }
    return totals;
  }

  std::vector<uint32_t> Split(const Buffer& totals, size_t tiles) {
    // No score is negative, so a negative share of the best one acts as 0 does.
    int exponent = 0;
    const auto share = static_cast<uint64_t>(
        std::ldexp(std::frexp(std::max(1.0 - job_.Fraction(kScoreFraction), 0.0), &exponent), 64));
    std::vector<uint32_t> levels(tiles);
    const Buffer found = work_.lane.Scratch(kLevelsSlot, BytesOf(levels).size);
    work_.lane.Run(work_.Kernel("split_tiles"), {tiles, 32, 32768},
                   {totals, share >> 32, share, exponent, found});
    work_.lane.Download(found, 0, {MutableBytesOf(levels)});
    return levels;
  }

  // Returns an 8-bit image's words.
  std::vector<uint32_t> Smooth(const std::vector<uint32_t>& levels) const {
    const size_t row = RowWords(tiles_x_, 8);
    std::vector<uint32_t> words(row * tiles_y_);
    for (size_t i = 0; i < levels.size(); ++i) {
      const size_t x = i % tiles_x_;
      words[i / tiles_x_ * row + x / 4] |= levels[i] << (24 - x % 4 * 8);
    }
    const int across = std::min(job_.Integer(kSmoothing), static_cast<int>(tiles_x_ - 1) / 2);
    const int down = std::min(job_.Integer(kSmoothing), static_cast<int>(tiles_y_ - 1) / 2);
    if (across > 0 && down > 0) {
      const PixPtr map = Own(pixCreate(static_cast<int>(tiles_x_), static_cast<int>(tiles_y_), 8));
      std::copy(words.begin(), words.end(), pixGetData(map.get()));
      const PixPtr smooth = Own(pixBlockconv(map.get(), across, down));
      std::copy_n(pixGetData(smooth.get()), words.size(), words.begin());
    }
    return words;
  }

  const ImageWork& work_;
  const ImageJob& job_;
  size_t tiles_x_;
  size_t tiles_y_;
  size_t tile_width_;
  size_t tile_height_;
  SourceRows source_;
};

}  // namespace

void ApplyLevels(const ImageWork& work, const Buffer& grey, size_t grey_top, const LevelMap& map,
                 Band band) {
  const ImageJob& job = work.call.job;
  const size_t words = RowWords(job.width, 1);
  const Buffer binary = work.lane.Scratch(kBinarySlot, band.rows() * words * 4);
  work.lane.RunItems(work.Kernel("apply_levels"), band.rows() * words, 512,
                     {grey, job.stride / 4, band.top - grey_top, job.width, map.levels,
                      RowWords(map.tiles_x, 8), band.top - map.first_row, map.tile_width,
                      map.tile_height, map.tiles_x, map.tiles_y, words, binary});
  DeliverBand(work, binary, 0, 1, band);
}

namespace {

void Run(const ImageWork& work) {
  TiledOtsu(work).Run();
}

ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 8);
  Require(WholeWithin(job.parameters[kTile], 16, INT_MAX) &&
              WholeWithin(job.parameters[kSmoothing], 0, INT_MAX) &&
              Within(job.parameters[kScoreFraction], -kMaxFactor, kMaxFactor),
          "the tile, the smoothing or the score fraction is out of range");
  const int tile = job.Integer(kTile);
  return {ImageBytes(job, 1),
          RowBytes(TileCount(job.width, tile), 8) * TileCount(job.height, tile)};
}

void Twin(const ImageCall& call) {
  const int tile = call.job.Integer(kTile);
  const int smoothing = call.job.Integer(kSmoothing);
  Pix* levels = nullptr;
  Pix* binary = nullptr;
  pixOtsuAdaptiveThreshold(SourcePix(call).get(), tile, tile, smoothing, smoothing,
                           call.job.Fraction(kScoreFraction), &levels, &binary);
  Deliver(Own(binary), call.results[0]);
  Deliver(Own(levels), call.results[1]);
}

void Sample(ImageJob& job, int resolution) {
  job.depth = 8;
  job.parameters = {1.0 * std::max(16, resolution * 33 / 100), 0, 0.1F};
}

// With each of these, a last bit of the scores decides a tile of the small sample.
std::vector<ImageJob> CloseCases(const ImageJob& job) {
  std::vector<ImageJob> jobs;
  for (const float fraction : {0x1.61e3e2p-4F, 0x1.8c5516p-4F, 0x1.97142ap-4F, 0x1.a304dep-4F,
                               0x1.ae4224p-4F, 0x1.2142dcp-3F}) {
    jobs.emplace_back(job).parameters[kScoreFraction] = fraction;
  }
  return jobs;
}

// Since 1.84, numaSplitDistribution takes 1 - fraction as a float. Before, it was a double.
ImageJob RoundedAsSince184(ImageJob job) {
  job.parameters[kScoreFraction] = 1 - (1 - job.Fraction(kScoreFraction));
  return job;
}

const OtherRounding kSince184 = {CloseCases, 0x2850d0688778cb9b, RoundedAsSince184};

}  // namespace

extern const ImageStage kTiledOtsuStage = {{"tiled_otsu", false, "thresholding_method=1", 1e-6},
                                           SourceKind::kWholeImage,
                                           kParameterCount,
                                           {"binary", "levels"},
                                           Limits,
                                           kernels::kTiledOtsu,
                                           Run,
                                           Twin,
                                           Sample,
                                           {0xf7a8107c147e3828, 0x81992ede763cdcb8},
                                           &kSince184};

}  // namespace tessocl
