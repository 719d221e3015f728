// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/turning.h"

#include "tool/base/letters.h"

namespace tessocl::batch {
namespace {

constexpr double kSure = 75;
// Text that is upside down reads at 25 to 55, and digits a little higher.
constexpr double kBad = 70;
constexpr double kClearGain = 15;
constexpr size_t kLeastSureLetters = 4;
// Lines that are cut across their direction give words of a letter or two.
constexpr double kLeastLettersInWord = 3;

}  // namespace

Legibility::Legibility(const PageWords& page) {
  size_t vertical = 0;
  size_t downward_script = 0;
  size_t right_to_left = 0;
  int64_t upwards = 0;
  ForEachLine(page, [&](const Line& line) {
    size_t letters = 0;
    for (const Word& word : line) {
      const std::u32string text = LettersOf(word.text);
      letters += text.size();
      confidence_ += word.confidence * text.size();
      sure_letters_ += word.confidence >= kSure && text.size() > 1 ? text.size() : 0;
      downward_script += std::count_if(text.begin(), text.end(), MayRunDownwards);
      right_to_left += std::count_if(text.begin(), text.end(), RunsRightToLeft);
    }
    words_ += line.size();
    letters_ += letters;
    if (const Rectangle place = PlaceOf(line);
        letters >= 3 && place.height() > 1.5 * place.width()) {
      vertical += letters;
      upwards += line.front().place.top - line.back().place.top;
    }
  });
  confidence_ /= std::max<size_t>(letters_, 1);
  only_pictures_ = words_ == 0 && page.has_pictures;
  vertical_ = 2 * vertical > letters_;
  on_its_side_ = vertical_ && 4 * downward_script < letters_;
  top_is_left_ = (upwards > 0) != (2 * right_to_left > letters_);
}

bool Legibility::IsGood() const {
  return confidence_ >= kBad && !on_its_side_;
}

std::vector<int> Legibility::TurnsToTry() const {
  if (IsGood() || (words_ == 0 && !only_pictures_)) {
    return {};
  }
  if (vertical_) {
    // If the lines read badly, they were read upside down.
    const int first = top_is_left_ == (confidence_ >= kBad) ? 90 : 270;
    return on_its_side_ ? std::vector{first, 360 - first} : std::vector{first, 360 - first, 180};
  }
  return words_ >= 20 && letters_ >= kLeastLettersInWord * words_ ? std::vector{180}
                                                                  : std::vector{180, 90, 270};
}

bool Legibility::IsClearlyBetterThan(const Legibility& as_it_lies) const {
  if (on_its_side_ || sure_letters_ < kLeastSureLetters) {
    return false;
  }
  if (as_it_lies.on_its_side_) {
    // Tesseract reads lines that run downwards well, and may even find them better.
    const double slack = as_it_lies.confidence_ >= kBad ? kClearGain : 0;
    return confidence_ >= as_it_lies.confidence_ - slack &&
           2 * sure_letters_ >= as_it_lies.sure_letters_;
  }
  return confidence_ >= std::max(as_it_lies.confidence_, 40.0) + kClearGain &&
         2 * sure_letters_ > 3 * as_it_lies.sure_letters_;
}

bool Legibility::IsPromising(const Legibility& as_it_lies) const {
  return !on_its_side_ && sure_letters_ >= kLeastSureLetters &&
         confidence_ >= as_it_lies.confidence_ + kClearGain / 2;
}

std::optional<Rectangle> SampleOf(const PageWords& page) {
  constexpr size_t kLeastWords = 24;
  constexpr int kSteps = 12;
  constexpr int kStepsInSample = kSteps / 3;
  std::optional<Rectangle> best;
  size_t most = kLeastWords - 1;
  for (int down = 0; down + kStepsInSample <= kSteps; ++down) {
    for (int across = 0; across + kStepsInSample <= kSteps; ++across) {
      const Rectangle part{page.width * across / kSteps, page.height * down / kSteps,
                           page.width * (across + kStepsInSample) / kSteps,
                           page.height * (down + kStepsInSample) / kSteps};
      size_t words = 0;
      ForEachWord(page, [&](const Word& word) {
        const Rectangle& place = word.place;
        words += place.left >= part.left && place.right <= part.right && place.top >= part.top &&
                 place.bottom <= part.bottom;
      });
      if (words > most) {
        most = words;
        best = part;
      }
    }
  }
  return best;
}

}  // namespace tessocl::batch
