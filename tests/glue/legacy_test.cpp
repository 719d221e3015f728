// SPDX-License-Identifier: Apache-2.0
//
// The legacy classifier's faster sums against plain ones, on the templates of osd.traineddata.

#include "config_auto.h"

#ifndef DISABLED_LEGACY_ENGINE

#include <gtest/gtest.h>
#include <tesseract/baseapi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <random>
#include <tuple>
#include <vector>

#include "legacy/classifier_hooks.h"
#include "module/loader.h"
#include "normfeat.h"
#include "register/shortcut.h"
#include "shapetable.h"
#include "tesseractclass.h"

namespace tessocl {
namespace {

namespace tess = tesseract;
using Features = std::vector<tess::INT_FEATURE_STRUCT>;
using Pruned = std::vector<tess::CP_RESULT_STRUCT>;

// Around the sizes of the groups in which features are summed.
constexpr std::array kCounts{1, 7, 40, 63, 64, 65, 85, 86, 171, MAX_NUM_INT_FEATURES};

class Legacy : public testing::Test {
 protected:
  void SetUp() override {
    if (api_.Init(nullptr, "osd", tess::OEM_TESSERACT_ONLY) != 0) {
      GTEST_SKIP() << "needs osd.traineddata";
    }
    if (glue::Table() == nullptr || glue::Table()->legacy() == nullptr) {
      GTEST_SKIP() << "the native back end has no code for this processor";
    }
  }

  tess::Classify& classifier() { return *api_.tesseract(); }
  tess::INT_TEMPLATES_STRUCT& templates() { return *classifier().PreTrainedTemplates; }

  // Strokes, since scattered features would be near no prototype.
  Features Blob(int count) {
    Features features(count);
    for (int i = 0; i < count; ++i) {
      const bool goes_on = i > 0 && random_() % 12 != 0;
      features[i].X = goes_on ? features[i - 1].X + random_() % 7 - 3 : 40 + random_() % 176;
      features[i].Y = goes_on ? features[i - 1].Y + random_() % 7 - 3 : random_();
      features[i].Theta = goes_on ? features[i - 1].Theta + random_() % 5 - 2 : random_();
    }
    return features;
  }

  std::mt19937 random_{13};

 private:
  tess::TessBaseAPI api_;
};

int PlainCount(const tess::INT_TEMPLATES_STRUCT& templates, int id, const Features& features) {
  int count = 0;
  for (const tess::INT_FEATURE_STRUCT& feature : features) {
    const auto bucket = [](int value) { return value * NUM_CP_BUCKETS / 256; };
    const uint32_t* const words =
        templates.ClassPruners[id / 32]
            ->p[bucket(feature.X)][bucket(feature.Y)][bucket(feature.Theta)];
    count += static_cast<int>(words[id % 32 / 16] >> id % 16 * 2 & 3);
  }
  return count;
}

TEST_F(Legacy, ThePrunerCountsEachWeight) {
  classifier().classify_class_pruner_threshold.set_value(0);
  classifier().disable_character_fragments.set_value(false);
  const std::vector<uint16_t> no_cutoffs(templates().NumClasses);
  for (const int count : kCounts) {
    // One feature over and over reaches the largest sums.
    for (const Features& features : {Blob(count), Features(count, Blob(1)[0])}) {
      Pruned pruned;
      classifier().PruneClasses(&templates(), count, -1, features.data(), nullptr,
                                no_cutoffs.data(), &pruned);
      std::map<int, int> found;
      for (const tess::CP_RESULT_STRUCT& result : pruned) {
        found[result.Class] = static_cast<int>(std::lround((1.0 - result.Rating) * 3 * count));
      }
      for (int id = 0; id < static_cast<int>(templates().NumClasses); ++id) {
        ASSERT_EQ(found[id], PlainCount(templates(), id, features))
            << count << " features, class " << id;
      }
    }
  }
}

TEST_F(Legacy, KeptWeightsEndWithTheirTemplates) {
  const Features features = Blob(1);
  std::optional<tess::INT_TEMPLATES_STRUCT> same_address;
  for (const int weight : {1, 2}) {
    same_address.emplace();
    same_address->NumClassPruners = 1;
    same_address->ClassPruners[0] = new tess::CLASS_PRUNER_STRUCT;
    std::memset(same_address->ClassPruners[0], weight * 0x55, sizeof(tess::CLASS_PRUNER_STRUCT));
    std::vector<int> counts(32);
    ASSERT_TRUE(glue::SumWeights(*same_address, true, features.data(), 1, counts.data()));
    EXPECT_EQ(counts, std::vector<int>(32, weight));
  }
}

TEST_F(Legacy, CandidatesAloneArePrunedLikeAllClasses) {
  tess::TessdataManager model;
  tess::TFile file;
  ASSERT_TRUE(model.Init((classifier().language_data_path_prefix + "traineddata").c_str()));
  ASSERT_TRUE(model.GetComponent(tess::TESSDATA_PFFMTABLE, &file));
  std::vector<uint16_t> cutoffs(MAX_NUM_CLASSES);
  classifier().ReadNewCutoffs(&file, cutoffs.data());

  std::uniform_real_distribution<float> size(0.0F, 0.6F);
  for (int round = 0; round < 100; ++round) {
    const int count = kCounts[round % kCounts.size()];
    const Features features = Blob(count);
    // ComputeCharNormArrays deletes it.
    auto* const shape = new tess::FEATURE_STRUCT(&tess::CharNormDesc);
    shape->Params = {size(random_), size(random_), size(random_), size(random_)};

    std::vector<uint8_t> misfits(classifier().unicharset.size());
    Pruned pruned;
    const bool served =
        classifier().PruneCandidates(*shape, count, features.data(), misfits.data(), &pruned);

    std::vector<uint8_t> all_misfits(misfits.size());
    std::vector<uint8_t> pruner_misfits(misfits.size());
    Pruned expected;
    classifier().ComputeCharNormArrays(shape, &templates(), all_misfits.data(),
                                       pruner_misfits.data());
    classifier().PruneClasses(&templates(), count, -1, features.data(), pruner_misfits.data(),
                              cutoffs.data(), &expected);

    ASSERT_TRUE(served);
    ASSERT_EQ(pruned.size(), expected.size());
    for (size_t i = 0; i < pruned.size(); ++i) {
      ASSERT_EQ(std::tie(pruned[i].Class, pruned[i].Rating, misfits[pruned[i].Class]),
                std::tie(expected[i].Class, expected[i].Rating, all_misfits[expected[i].Class]));
    }
  }
}

TEST_F(Legacy, TheVectorMatcherRatesLikeTesseracts) {
  const std::array<uint8_t, 512> evidence{};
  std::array<int, MAX_NUM_CONFIGS> sums{};
  ASSERT_EQ(0, glue::SumEvidence(
                   {templates().Class[1], classifier().AllProtosOn, 0, nullptr, 0, evidence.data()},
                   sums.data()));

  tess::IntegerMatcher matcher(&classifier().classify_debug_level);
  for (int round = 0; round < 4000; ++round) {
    tess::INT_CLASS_STRUCT* const shape =
        templates().Class[1 + random_() % (templates().NumClasses - 1)];
    const Features features = Blob(kCounts[round % kCounts.size()]);
    std::array<uint32_t, MAX_NUM_PROTOS / 32> protos{};
    std::array<uint32_t, MAX_NUM_CONFIGS / 32> configs{};
    const auto mask = [&] { return round % 3 == 0 ? static_cast<uint32_t>(random_()) : ~0U; };
    std::generate(protos.begin(), protos.end(), mask);
    std::generate(configs.begin(), configs.end(), mask);

    const auto rate = [&](bool vectors) {
      TESSOCL_SHORTCUT("hooks/classifier").Set(vectors);
      tess::UnicharRating result;
      matcher.Match(shape, protos.data(), configs.data(), static_cast<int16_t>(features.size()),
                    features.data(), &result, 230, 0, false);
      std::vector<std::pair<int, int>> fonts;
      fonts.reserve(result.fonts.size());
      for (const tess::ScoredFont& font : result.fonts) {
        fonts.emplace_back(font.fontinfo_id, font.score);
      }
      return std::tuple(result.rating, result.config, result.feature_misses, fonts);
    };
    const auto expected = rate(false);
    ASSERT_EQ(rate(true), expected) << "round " << round;
  }
}

}  // namespace
}  // namespace tessocl

#endif  // DISABLED_LEGACY_ENGINE
