// SPDX-License-Identifier: Apache-2.0

#include "training/lstmf.h"

#include <filesystem>
#include <random>
#include <string>
#include <utility>

#include "lines/cut_lines.h"
#include "serialis.h"

namespace tesseract {

struct CacheAccess {
  // Where DocumentCache::GetPageBySerial looks: a document, and a page that may wrap around.
  static std::pair<DocumentData*, int> Place(const DocumentCache& cache, int serial) {
    const auto documents = static_cast<int>(cache.documents_.size());
    const int pages = cache.num_pages_per_doc_;
    if (documents == 0 || serial < 0 || (cache.cache_strategy_ == CS_SEQUENTIAL && pages <= 0)) {
      return {nullptr, 0};
    }
    return cache.cache_strategy_ == CS_SEQUENTIAL
               ? std::pair(cache.documents_[serial / pages % documents], serial % pages)
               : std::pair(cache.documents_[serial % documents], serial / documents);
  }
};

}  // namespace tesseract

namespace tessocl::glue {
namespace {

using tesseract::ImageData;

// A pipe can be read only once.
std::vector<SamplePtr> ReadDocument(const std::string& name) {
  std::vector<SamplePtr> pages;
  std::error_code error;
  tesseract::TFile file;
  int32_t count = 0;
  if (!std::filesystem::is_regular_file(name, error) || !file.Open(name.c_str(), nullptr) ||
      !file.DeSerializeSize(&count)) {
    return {};
  }
  for (; count > 0; --count) {
    uint8_t present = 0;
    if (!file.DeSerialize(&present) || present != 1 ||
        !pages.emplace_back(std::make_unique<ImageData>())->DeSerialize(&file)) {
      return {};
    }
  }
  return pages;
}

}  // namespace

SamplePtr LoadedSample(const tesseract::DocumentCache& cache, int serial) {
  const auto [document, page] = tesseract::CacheAccess::Place(cache, serial);
  ImageData* sample = nullptr;
  if (document == nullptr || !document->IsPageAvailable(page, &sample) || sample == nullptr) {
    return nullptr;
  }
  return std::make_unique<ImageData>(*sample);
}

std::vector<SamplePtr> ReadSamples(const tesseract::DocumentCache& cache, int first, int count) {
  std::vector<SamplePtr> samples;
  const tesseract::DocumentData* last_read = nullptr;
  std::vector<SamplePtr> pages;
  for (int serial = first; serial < first + count; ++serial) {
    SamplePtr sample = LoadedSample(cache, serial);
    if (!sample) {
      const auto [document, page] = tesseract::CacheAccess::Place(cache, serial);
      if (std::exchange(last_read, document) != document && document != nullptr) {
        pages = ReadDocument(document->document_name());
      }
      if (pages.empty()) {
        break;
      }
      sample = std::make_unique<ImageData>(*pages[page % pages.size()]);
    }
    samples.push_back(std::move(sample));
  }
  return samples;
}

// Follows ImageData::PreScale. Leptonica complains if scaling leaves no column.
PixPtr ScaledImage(const ImageData& sample, int height) {
  const PixPtr whole(sample.GetPix());
  if (!whole ||
      int64_t{pixGetWidth(whole.get())} * height < int64_t{2} * pixGetHeight(whole.get())) {
    return nullptr;
  }
  PixPtr scaled = ScaleToHeight(whole.get(), height);
  return scaled && pixGetHeight(scaled.get()) == height ? std::move(scaled) : nullptr;
}

PixPtr Varied(Pix* image, uint32_t seed) {
  std::mt19937 random(seed);
  const auto up_to = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  const int height = pixGetHeight(image);
  const int margin = height / 16;
  const int top = up_to(2 * margin);
  const int bottom = up_to(2 * margin);
  const float across = static_cast<float>(900 + up_to(200)) / 1000;
  const float down =
      static_cast<float>(height) / static_cast<float>(height + 2 * margin - top - bottom);
  const PixPtr grey(pixConvertTo8(image, 0));
  const PixPtr framed(pixAddContinuedBorder(grey.get(), 0, 0, margin, margin));
  const PixPtr cut(pixRemoveBorderGeneral(framed.get(), 0, 0, top, bottom));
  return PixPtr(pixScaleGrayLI(cut.get(), across, down));
}

bool IsLearnable(Pix* image, int step) {
  return pixGetWidth(image) >= step && pixGetWidth(image) <= 128 * pixGetHeight(image);
}

float InvertThreshold(const ImageData& sample) {
  return sample.boxes().empty() ? 0.5F : 0;
}

}  // namespace tessocl::glue
