// SPDX-License-Identifier: Apache-2.0
//
// Splits UTF-8 text into letters, classifies them, and escapes them for a terminal or for XML. The
// text comes from outside, and so may be malformed.

#ifndef TESSOCL_TOOL_BASE_LETTERS_H_
#define TESSOCL_TOOL_BASE_LETTERS_H_

#include <string>
#include <string_view>

namespace tessocl {

// Stands for a byte that belongs to no letter.
constexpr char32_t kStrayByte = 0x110000;

struct Letter {
  char32_t code;
  std::string_view bytes;
};

// Removes the first letter from the text, which must not be empty.
Letter TakeLetter(std::string_view& text);
std::u32string LettersOf(std::string_view text);

inline bool IsControl(char32_t code) {
  return code < ' ' || (code >= 0x7F && code < 0xA0);
}

// Hebrew, Arabic and their neighbours, without the Arabic digits.
bool RunsRightToLeft(char32_t code);
// Chinese, Japanese, Korean and Mongolian.
bool MayRunDownwards(char32_t code);

// With \xNN for each byte that a terminal would obey, or that is no UTF-8.
std::string Shown(std::string_view text);

// Escaped as Tesseract does it, and with U+FFFD for whatever XML cannot hold.
std::string XmlText(std::string_view text);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_LETTERS_H_
