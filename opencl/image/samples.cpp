// SPDX-License-Identifier: Apache-2.0

#include "image/samples.h"

#include <algorithm>
#include <random>

#include "runtime/bytes.h"

namespace tessocl {
namespace {

// One byte a pixel: whether it is ink.
std::vector<uint8_t> Ink(size_t width, size_t height, std::minstd_rand& random) {
  std::vector<uint8_t> ink(width * height);
  for (size_t blot = 0; blot < 8 + width * height / 1500; ++blot) {
    const size_t left = random() % width;
    const size_t top = random() % height;
    const size_t shape = blot < 4 ? blot : random() % 512;
    const size_t across = 1 + random() % (shape == 0 ? width : shape == 2 ? 60 : 12);
    const size_t down = 1 + random() % (shape == 1 ? height : shape == 2 ? 60 : 12);
    for (size_t y = top; y < std::min(height, top + down); ++y) {
      std::fill_n(&ink[y * width + left], std::min(across, width - left), 1);
    }
  }
  return ink;
}

}  // namespace

ImageJob TypicalJob(const ImageStage& stage, int width, int height, int resolution) {
  ImageJob job{width, height, 0, 0, 0, 0, width, height, {}, &stage};
  stage.sample(job, resolution);
  return WithDepth(job, job.depth);
}

ImageJob WithDepth(ImageJob job, int depth) {
  job.depth = depth;
  job.stride = job.stage->source == SourceKind::kRawBytes
                   ? job.width * depth / 8
                   : static_cast<int>(RowBytes(job.width, depth));
  return job;
}

std::vector<uint32_t> SampleSource(const ImageJob& job, uint32_t seed, bool plain_noise) {
  std::minstd_rand random(seed * 7919 + 1);
  std::vector<uint32_t> words(DivideUp(CheckJob(job).source, 4));
  for (uint32_t& word : words) {
    word = static_cast<uint32_t>(random() << 8);
    word ^= static_cast<uint32_t>(random());
  }
  if (job.stage->source == SourceKind::kRawBytes) {
    // The same bytes on every host.
    auto* const bytes = reinterpret_cast<uint8_t*>(words.data());
    std::generate_n(bytes, 4 * words.size(), [&] { return static_cast<uint8_t>(random()); });
    return words;
  }
  if (plain_noise && job.depth > 1) {
    return words;
  }
  const size_t width = job.width;
  const std::vector<uint8_t> ink = Ink(width, job.height, random);
  const size_t bits = std::min(job.depth, 8);
  const size_t channels = job.depth / bits;
  for (size_t y = 0; y < static_cast<size_t>(job.height); ++y) {
    for (size_t i = 0; i < width * channels; ++i) {
      uint32_t& word = words[y * job.stride / 4 + i * bits / 32];
      const size_t shift = 32 - bits - i * bits % 32;
      const bool inked = ink[y * width + i / channels] != 0;
      const uint32_t noise = word >> shift & 63;
      const uint32_t value = bits == 1 ? (inked ? 1 : 0) : noise + (inked ? 10 : 192);
      word = (word & ~(((1U << bits) - 1) << shift)) | value << shift;
    }
  }
  return words;
}

ImageResults::ImageResults(const ImageJob& job) {
  const ImageSizes sizes = CheckJob(job);
  for (size_t i = 0; i < words.size(); ++i) {
    words[i].assign(sizes.results[i] / 4, 0xa5a5a5a5);
  }
}

ImageCall ImageResults::Call(const ImageJob& job, const void* source) {
  ImageCall call{job, source};
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].empty()) {
      call.results[i] = words[i].data();
    }
  }
  return call;
}

}  // namespace tessocl
