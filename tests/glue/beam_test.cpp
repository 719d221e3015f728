// SPDX-License-Identifier: Apache-2.0
//
// The module's beam search against Tesseract's own, which still reads a plain array of outputs.

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

// First, since it decides which members Tesseract's classes have.
#include "config_auto.h"

// The rest.
#include "beam/language.h"
#include "beam/search.h"
#include "beam/searched_line.h"
#include "common/settings.h"
#include "lstmrecognizer.h"
#include "network/ranks.h"
#include "pageres.h"
#include "register/shortcut.h"

namespace tessocl {
namespace {

namespace tess = tesseract;

struct Sample {
  const char* name;
  const char* text;
};

class Beams : public testing::TestWithParam<Sample> {
 protected:
  void SetUp() override {
    setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
    const char* const directory = std::getenv("TESSDATA_PREFIX");
    const std::string name = GetParam().name;
    tess::TessdataManager manager;
    if (directory == nullptr ||
        !manager.Init((directory + ("/" + name) + ".traineddata").c_str())) {
      GTEST_SKIP() << "needs " << name << ".traineddata";
    }
    ASSERT_TRUE(recognizer_.Load(&params_, name, &manager));
    std::vector<int> letters;
    ASSERT_TRUE(recognizer_.GetUnicharset().encode_string(GetParam().text, true, &letters, nullptr,
                                                          nullptr));
    for (const int letter : letters) {
      tess::RecodedCharID codes;
      for (int i = 0; i < recognizer_.GetRecoder().EncodeUnichar(letter, &codes); ++i) {
        codes_.push_back(codes(i));
      }
    }
  }

  // The text with rivals. Coarse probabilities make ties among paths. Most lines add up to 1 at
  // each step, and some have ties among the two best codes and the third.
  void Invent(tess::NetworkIO* outputs, int seed) {
    std::mt19937 random(seed);
    const int count = recognizer_.NumOutputs();
    const int null_code = recognizer_.null_char();
    const auto level = [&](int most) {
      const auto power = static_cast<float>(random() % (most * 1000)) / 1000;
      return std::exp(seed % 2 == 0 ? -power : -std::floor(power));
    };
    outputs->Resize2d(false, 3 * static_cast<int>(codes_.size()) - seed % 5, count);
    for (int time = 0; time < outputs->Width(); ++time) {
      float* const step = outputs->f(time);
      const int spread = seed % 3 == 0 ? 25 : 4;
      std::fill_n(step, count, 0.0F);
      step[random() % count] = 1e-13F;
      step[random() % 2 == 0 ? random() % count : codes_[random() % codes_.size()]] =
          level(spread) / 3;
      step[null_code] = time % 3 == 1 ? level(spread) / 2 : 1;
      step[codes_[time / 3]] = time % 3 == 1 ? 1 : level(spread) * 0.9F;
      if (seed % 19 == 0 && time == 7) {
        std::fill_n(step, count, 0.1F);
        step[null_code] = 1;
      }
      const float sum = std::accumulate(step, step + count, 0.0F);
      const float divisor = seed % 17 == 0 ? 1 : seed % 2 == 0 ? sum : std::ceil(2 * sum) / 2;
      std::for_each(step, step + count, [&](float& probability) { probability /= divisor; });
    }
  }

  glue::BeamRules Rules(int seed) {
    static constexpr std::array<int, 10> kWidths = {5, 10, 16, 16, 16, 16, 16, 16, 16, 16};
    const tess::Dict* const dictionary = seed % 11 == 0 ? nullptr : recognizer_.GetDict();
    return {recognizer_.GetRecoder(),
            dictionary,
            &recognizer_.GetUnicharset(),
            kWidths.data(),
            recognizer_.null_char(),
            seed % 13 == 0,
            dictionary == nullptr || dictionary->IsSpaceDelimitedLang(),
            2.25,
            -0.085,
            seed % 4 == 0 ? -20 : -3.5};
  }

  std::string Found(tess::RecodeBeamSearch& search) {
    std::vector<int> labels;
    std::vector<int> places;
    search.ExtractBestPathAsLabels(&labels, &places);
    std::ostringstream text;
    text << std::hexfloat << testing::PrintToString(labels) << testing::PrintToString(places);
    tess::PointerVector<tess::WERD_RES> words;
    search.ExtractBestPathAsWords(tess::TBOX(0, 0, 999, 30), 3, false, &recognizer_.GetUnicharset(),
                                  &words);
    for (int i = 0; i < static_cast<int>(words.size()); ++i) {
      const tess::WERD_CHOICE& word = *words[i]->best_choice;
      text << word.unichar_string() << int{word.permuter()} << word.rating() << word.certainty()
           << words[i]->space_certainty << '\n';
    }
    return text.str();
  }

  tess::ParamsVectors params_;
  tess::LSTMRecognizer recognizer_;
  std::vector<int> codes_;
};

const int kSeeds = Getenv("TEST_SLOW").empty() ? 150 : 5000;

TEST_P(Beams, FindTesseractsPath) {
  tess::UNICHARSET& letters = recognizer_.GetUnicharset();
  tess::NetworkIO outputs;
  int taken = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    Invent(&outputs, seed);
    letters.set_black_and_whitelist(seed % 7 == 0 ? "eo的क" : "", "", "");
    const glue::BeamRules rules = Rules(seed);
    tess::RecodeBeamSearch search(rules.recoder, rules.null_code, rules.simple_text,
                                  rules.dictionary != nullptr ? recognizer_.GetDict() : nullptr);
    search.Decode(outputs.float_array(), 2.25, -0.085, rules.worst_dictionary_certainty, &letters);
    const std::string expected = Found(search);
    search.Decode(outputs, 2.25, -0.085, rules.worst_dictionary_certainty, &letters);
    ASSERT_EQ(Found(search), expected) << "seed " << seed;

    tess::RecodeHeap beam;
    std::shared_ptr<void> kept;
    taken += glue::SearchBeams(rules, outputs, &beam, &kept) ? 1 : 0;
  }
  EXPECT_GT(taken, kSeeds * 9 / 10) << "the module leaves this language to Tesseract";
  EXPECT_LT(taken, kSeeds) << "it takes a line with a tie for second place";

  Invent(&outputs, 1);
  tess::RecodeHeap beam;
  std::shared_ptr<void> kept;
  const glue::SearchedLine::Debugged debugged(true);
  EXPECT_FALSE(glue::SearchBeams(Rules(1), outputs, &beam, &kept)) << "it has no second best path";
}

TEST_P(Beams, GiveTesseractsAlternatives) {
  tess::NetworkIO outputs;
  int taken = 0;
  for (int seed = 0; seed < kSeeds / 3; ++seed) {
    Invent(&outputs, seed);
    // So that codes are left to rank when the likely ones are excluded.
    std::mt19937 random(seed);
    std::for_each_n(outputs.f(0), outputs.Width() * outputs.NumFeatures(), [&](float& probability) {
      probability += std::ldexp(static_cast<float>(random() % 99999), -40 - seed % 20);
    });
    const glue::BeamRules rules = Rules(seed);
    tess::RecodeBeamSearch search(rules.recoder, rules.null_code, rules.simple_text,
                                  rules.dictionary != nullptr ? recognizer_.GetDict() : nullptr);
    const auto choices = [&](bool in_module) {
      TESSOCL_SHORTCUT("hooks/beam").Set(in_module);
      tess::PointerVector<tess::WERD_RES> words;
      recognizer_.DecodeLine(&search, outputs, 3, false, rules.worst_dictionary_certainty,
                             tess::TBOX(0, 0, 999, 30), &words, 2, 4);
      std::vector<std::vector<std::pair<const char*, float>>> all;
      for (int i = 0; i < static_cast<int>(words.size()); ++i) {
        for (const auto* part : {&words[i]->CTC_symbol_choices, &words[i]->timesteps}) {
          all.insert(all.end(), part->begin(), part->end());
        }
      }
      return all;
    };
    const auto expected = choices(false);
    ASSERT_EQ(choices(true), expected) << "seed " << seed;

    tess::RecodeHeap beam;
    std::shared_ptr<void> kept;
    search.excludedUnichars.assign(search.character_boundaries_.size(), {codes_[0]});
    taken += search.character_boundaries_.size() > 1 &&
                     glue::SearchAlternatives(
                         rules, outputs, search, [&](int) { return &beam; }, &kept)
                 ? 1
                 : 0;
  }
  EXPECT_GT(taken, kSeeds / 4) << "the module leaves the alternatives to Tesseract";
}

TEST_P(Beams, ThePathsThatAreLeftOutNeverMatter) {
  using Outcome = beam::Search::Outcome;
  tess::NetworkIO outputs;
  std::map<Outcome, int> outcomes;
  for (int seed = 1; seed < kSeeds; ++seed) {
    if (seed % 17 == 0 || seed % 19 == 0) {
      continue;
    }
    Invent(&outputs, seed);
    const glue::BeamRules rules = Rules(seed);
    std::vector<TessOclRank> ranks(outputs.Width());
    for (int time = 0; time < outputs.Width(); ++time) {
      ranks[time] = RankOf(outputs.f(time), outputs.NumFeatures(), rules.null_code);
    }
    glue::Language language(rules, outputs.NumFeatures());
    beam::Search search(language.table());
    std::vector<TessOclPathStep> path(ranks.size());
    const TessOclSearchCall call = {
        outputs.Width(), ranks.data(), nullptr,
        -0.085,          2.25F,        static_cast<float>(rules.worst_dictionary_certainty),
        path.data(),     nullptr,      0};
    ASSERT_EQ(search.Pass(call, INFINITY), Outcome::kFound);
    const std::vector<TessOclPathStep> expected = path;
    const float loss = -path.back().score - 0.085F * static_cast<float>(path.size());
    for (const float more : {-1.0F, -0.01F, 0.01F, 1.0F, 10.0F}) {
      std::fill(path.begin(), path.end(), TessOclPathStep{});
      const Outcome outcome = search.Pass(call, std::max(loss + more, 1e-3F));
      ++outcomes[outcome];
      ASSERT_TRUE(outcome == Outcome::kFound
                      ? std::memcmp(path.data(), expected.data(), path.size() * sizeof path[0]) == 0
                      : more < 0 || outcome == Outcome::kTied)
          << "seed " << seed << ", " << more << " more than the loss";
    }
  }
  EXPECT_GT(outcomes[Outcome::kFound], kSeeds / 30);
  EXPECT_GT(outcomes[Outcome::kSunk], kSeeds / 30);
  EXPECT_GT(outcomes[Outcome::kTied], 0);
}

INSTANTIATE_TEST_SUITE_P(, Beams,
                         testing::Values(Sample{"eng",
                                                "The (little) book, 12 of them; qzx all too"},
                                         Sample{"chi_sim", "我们的国家有很多人 and 12 个大学生。"},
                                         Sample{"hin", "भारत एक बड़ा देश है और क्या"}),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace tessocl
