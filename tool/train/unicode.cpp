// SPDX-License-Identifier: Apache-2.0

#include "tool/train/unicode.h"

#include <unicode/normalizer2.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <stdexcept>

#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/base/text.h"

namespace tessocl::train {
namespace {

using icu::UnicodeString;

constexpr char16_t kReplacement = 0xFFFD;
// A byte-order mark, a space of no width, the word joiner, and the tatweel, which Tesseract drops.
constexpr std::u32string_view kDropped = U"\uFEFF\u200B\u2060\u0640";
constexpr std::u32string_view kLineEnds = U"\n\v\f\r\x85\u2028\u2029";

void Check(UErrorCode error) {
  if (U_FAILURE(error) != 0) {
    throw std::runtime_error(std::string("ICU failed: ") + u_errorName(error));
  }
}

std::string Utf8Of(const UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

std::string Reordered(const std::string& text, UBiDiReorderingMode mode) {
  const UnicodeString given = UnicodeString::fromUTF8(text);
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  UErrorCode error = U_ZERO_ERROR;
  ubidi_setReorderingMode(bidi.getAlias(), mode);
  ubidi_setPara(bidi.getAlias(), given.getBuffer(), given.length(), UBIDI_DEFAULT_LTR, nullptr,
                &error);
  Check(error);
  // The joiners would go too, which the scripts of India need.
  if (ubidi_getDirection(bidi.getAlias()) == UBIDI_LTR) {
    return text;
  }
  UnicodeString result;
  const int32_t length =
      ubidi_writeReordered(bidi.getAlias(), result.getBuffer(given.length()), given.length(),
                           UBIDI_DO_MIRRORING | UBIDI_REMOVE_BIDI_CONTROLS, &error);
  result.releaseBuffer(length);
  Check(error);
  return Utf8Of(result);
}

}  // namespace

std::string LineOfText(std::string_view file) {
  const auto size = static_cast<int32_t>(file.size());
  UErrorCode error = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(file.data(), size, nullptr, &error);
  const bool wide = marked != nullptr && StartsWith(marked, "UTF-16");
  UnicodeString text(file.data(), size, wide ? marked : "UTF-8");
  if (text.indexOf(kReplacement) >= 0) {
    throw BadFile("it is no UTF-8, or has a replacement character; save it as UTF-8");
  }
  // Tesseract takes these two ligatures apart.
  text.findAndReplace(u"\uFB01", u"fi").findAndReplace(u"\uFB02", u"fl");
  std::string line;
  bool space = false;
  bool ended = false;
  for (const char32_t code : LettersOf(Utf8Of(text))) {
    if (u_isUWhiteSpace(static_cast<UChar32>(code)) != 0) {
      space = !line.empty();
      ended = ended || (space && kLineEnds.find(code) != kLineEnds.npos);
    } else if (IsControl(code)) {
      throw BadFile(Format("it has the control character U+%04X", static_cast<unsigned>(code)));
    } else if (kDropped.find(code) == kDropped.npos) {
      if (ended) {
        throw BadFile("it has several lines of text");
      }
      line += (std::exchange(space, false) ? " " : "") + Utf8Of(code);
    }
  }
  return Composed(line);
}

std::string InVisualOrder(const std::string& text) {
  std::string shown;
  for (const char32_t code : LettersOf(Reordered(text, UBIDI_REORDER_DEFAULT))) {
    const bool spare_space = code == ' ' && (shown.empty() || shown.back() == ' ');
    if (!spare_space && u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_BIDI_CONTROL) == 0) {
      shown += Utf8Of(code);
    }
  }
  return shown.substr(0, shown.find_last_not_of(' ') + 1);
}

std::string InLogicalOrder(const std::string& text) {
  return Reordered(text, UBIDI_REORDER_INVERSE_LIKE_DIRECT);
}

std::string Composed(const std::string& name) {
  if (LettersOf(name).find(kStrayByte) != std::u32string::npos) {
    return name;
  }
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* const composer = icu::Normalizer2::getNFCInstance(error);
  Check(error);
  const UnicodeString composed = composer->normalize(UnicodeString::fromUTF8(name), error);
  Check(error);
  return Utf8Of(composed);
}

std::string Utf8Of(char32_t code) {
  return Utf8Of(UnicodeString(static_cast<UChar32>(code)));
}

LetterFacts FactsOf(char32_t code) {
  const auto letter = static_cast<UChar32>(code);
  unsigned classes = 0;
  unsigned bit = 1;
  for (const auto test : {u_isalpha, u_islower, u_isupper, u_isdigit, u_ispunct}) {
    classes |= test(letter) != 0 ? bit : 0;
    bit <<= 1;
  }
  UErrorCode error = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(letter, &error);
  Check(error);
  return {classes, uscript_getName(script), u_charDirection(letter),
          static_cast<char32_t>(u_islower(letter) != 0 ? u_toupper(letter) : u_tolower(letter)),
          static_cast<char32_t>(u_charMirror(letter))};
}

}  // namespace tessocl::train
