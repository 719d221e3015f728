// SPDX-License-Identifier: Apache-2.0
//
// The glue's beam search against Tesseract's own, which still reads a plain array of outputs.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <sstream>
#include <string>
#include <vector>

// First, since it decides which members Tesseract's classes have.
#include "config_auto.h"

// The rest.
#include "beam/beam_hook.h"
#include "lstmrecognizer.h"
#include "pageres.h"

namespace tessocl {
namespace {

namespace tess = tesseract;

struct Language {
  const char* name;
  const char* text;
};

class Beams : public testing::TestWithParam<Language> {
 protected:
  void SetUp() override {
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

  // The text with rivals. Coarse probabilities make ties, and a small null the later rounds.
  void Invent(tess::NetworkIO* outputs, int seed) {
    std::mt19937 random(seed);
    const int count = recognizer_.NumOutputs();
    const auto level = [&](int most) {
      const auto power = static_cast<float>(random() % (most * 1000)) / 1000;
      return std::exp(seed % 2 == 0 ? -power : -std::floor(power));
    };
    outputs->Resize2d(false, 3 * static_cast<int>(codes_.size()) - seed % 5, count);
    for (int time = 0; time < outputs->Width(); ++time) {
      float* const step = outputs->f(time);
      const float floor = random() % 8 == 0 ? 0 : 1e-4F;
      std::generate_n(step, count, [&] { return floor * level(14); });
      step[recognizer_.null_char()] = level(seed % 3 == 0 ? 25 : 3);
      step[random() % 2 == 0 ? random() % count : codes_[random() % codes_.size()]] = level(6);
      step[codes_[time / 3]] = level(time % 3 == 1 ? 1 : 5);
    }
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

TEST_P(Beams, FindTesseractsPath) {
  tess::UNICHARSET& letters = recognizer_.GetUnicharset();
  tess::NetworkIO outputs;
  for (int seed = 0; seed < 150; ++seed) {
    Invent(&outputs, seed);
    letters.set_black_and_whitelist(seed % 7 == 0 ? "eo的क" : "", "", "");
    tess::Dict* const dictionary = seed % 11 == 0 ? nullptr : recognizer_.GetDict();
    tess::RecodeBeamSearch search(recognizer_.GetRecoder(), recognizer_.null_char(), seed % 13 == 0,
                                  dictionary);
    const double worst = seed % 4 == 0 ? -20 : -3.5;
    search.Decode(outputs.float_array(), 2.25, -0.085, worst, &letters);
    const std::string expected = Found(search);
    search.Decode(outputs, 2.25, -0.085, worst, &letters);
    ASSERT_EQ(Found(search), expected) << "seed " << seed;
  }

  const std::vector<int> widths(tess::RecodeBeamSearch::kNumLengths, 5);
  std::vector<tess::RecodeHeap> beams(tess::RecodeBeamSearch::kNumBeams);
  std::vector<tess::RecodeNode> ancestors;
  EXPECT_TRUE(glue::SearchBeams({recognizer_.GetRecoder(), recognizer_.GetDict(), &letters,
                                 widths.data(), recognizer_.null_char(), false, true, 1, 0, -9},
                                outputs, beams.data(), &ancestors))
      << "the glue leaves this language to Tesseract";
}

INSTANTIATE_TEST_SUITE_P(
    , Beams,
    testing::Values(Language{"eng", "The (little) book, 12 of them; qzx all too"},
                    Language{"chi_sim", "我们的国家有很多人 and 12 个大学生。"},
                    Language{"hin", "भारत एक बड़ा देश है और क्या"}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace tessocl
