// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/visible_words.h"

#include "tool/base/letters.h"

namespace tessocl::batch {
namespace {

constexpr int kInk = 160;
constexpr int kLeastDifference = 12;
constexpr double kLeastShownShare = 0.7;
// Fewer pixels are a neighbour's edge.
constexpr int kLeastInkOfLetter = 6;

struct Pictures {
  const RawImage& whole;
  const RawImage& without_text;
  const RawImage& text_alone;

  static int Sample(const RawImage& image, size_t index) { return image.data[index] & 0xFF; }

  bool Differs(size_t pixel) const {
    for (size_t index = pixel * whole.samples(); index < (pixel + 1) * whole.samples(); ++index) {
      if (std::abs(Sample(whole, index) - Sample(without_text, index)) >= kLeastDifference) {
        return true;
      }
    }
    return false;
  }
};

bool Shows(const Word& word, const Pictures& pictures) {
  const Rectangle& place = word.place;
  const auto width = static_cast<int>(pictures.whole.width);
  const auto height = static_cast<int>(pictures.whole.height);
  const bool upright = place.width() >= place.height();
  const int64_t length = std::max({place.width(), place.height(), 1});
  struct Count {
    int ink = 0;
    int shown = 0;
  };
  std::vector<Count> letters(LettersOf(word.text).size());
  const auto count = static_cast<int64_t>(letters.size());
  for (int y = std::max(place.top, 0); y < std::min(place.bottom, height); ++y) {
    for (int x = std::max(place.left, 0); x < std::min(place.right, width); ++x) {
      const size_t pixel = static_cast<size_t>(y) * width + x;
      if (Pictures::Sample(pictures.text_alone, pixel) < kInk) {
        Count& letter = letters[(upright ? x - place.left : y - place.top) * count / length];
        ++letter.ink;
        letter.shown += pictures.Differs(pixel) ? 1 : 0;
      }
    }
  }
  Count all;
  for (const Count& letter : letters) {
    if (letter.ink >= kLeastInkOfLetter && letter.shown < kLeastShownShare * letter.ink) {
      return false;
    }
    all = {all.ink + letter.ink, all.shown + letter.shown};
  }
  // A whole letter may lie beyond the page's edge.
  const int64_t outside = upright ? std::max(-place.left, place.right - width)
                                  : std::max(-place.top, place.bottom - height);
  return all.ink > 0 && all.shown >= kLeastShownShare * all.ink && 2 * outside * count < length;
}

// Such letters come of a font that does not say what its glyphs mean.
bool IsMeaningless(char32_t code) {
  return IsControl(code) || (code >= 0xE000 && code <= 0xF8FF) ||
         (code >= 0xFFFD && code <= 0xFFFF) || code >= 0xF0000;
}

}  // namespace

TypedText FindVisibleWords(PageWords words, const RawImage& whole, const RawImage& without_text,
                           const RawImage& text_alone) {
  words.width = static_cast<int>(whole.width);
  words.height = static_cast<int>(whole.height);
  TypedText typed{words, words};
  ForEachWord(typed.shown, [&](Word& word) {
    const std::u32string letters = LettersOf(word.text);
    if (std::any_of(letters.begin(), letters.end(), IsMeaningless) ||
        !Shows(word, {whole, without_text, text_alone})) {
      word.text.clear();
    }
  });
  RemoveEmptyWords(typed.shown);
  return typed;
}

}  // namespace tessocl::batch
