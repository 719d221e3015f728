// SPDX-License-Identifier: Apache-2.0

#include "tool/base/letters.h"

#include <array>

#include "tool/base/text.h"

namespace tessocl {

Letter TakeLetter(std::string_view& text) {
  constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
  char32_t code = size == 1 ? lead : lead & (0xFF >> size);
  bool valid = size <= text.size() && (size > 1 || lead < 0x80);
  for (size_t index = 1; valid && index < size; ++index) {
    valid = (text[index] & 0xC0) == 0x80;
    code = code << 6 | (text[index] & 0x3F);
  }
  valid = valid && code >= kLeast[size] && code < kStrayByte && (code < 0xD800 || code > 0xDFFF);
  const Letter letter{valid ? code : kStrayByte, text.substr(0, valid ? size : 1)};
  text.remove_prefix(letter.bytes.size());
  return letter;
}

std::u32string LettersOf(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) {
    letters += TakeLetter(text).code;
  }
  return letters;
}

bool RunsRightToLeft(char32_t code) {
  const bool digit = (code >= 0x660 && code <= 0x669) || (code >= 0x6F0 && code <= 0x6F9);
  return (code >= 0x590 && code <= 0x8FF && !digit) || (code >= 0xFB1D && code <= 0xFDFF) ||
         (code >= 0xFE70 && code <= 0xFEFC);
}

bool MayRunDownwards(char32_t code) {
  return (code >= 0x1800 && code <= 0x18AF) || (code >= 0x2E80 && code <= 0x9FFF) ||
         (code >= 0xAC00 && code <= 0xD7AF) || (code >= 0x20000 && code <= 0x3FFFF);
}

std::string Shown(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Letter letter = TakeLetter(text);
    for (const char byte : letter.bytes) {
      shown += letter.code == kStrayByte || IsControl(letter.code) ? Format("\\x%02x", byte & 0xFF)
                                                                   : std::string(1, byte);
    }
  }
  return shown;
}

std::string XmlText(std::string_view text) {
  constexpr std::u32string_view kSpecial = U"<>&\"'";
  constexpr std::array kEntities = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
  std::string escaped;
  while (!text.empty()) {
    const auto [code, bytes] = TakeLetter(text);
    const bool allowed = code < ' ' ? code == '\t' || code == '\n' || code == '\r'
                                    : code != 0xFFFE && code != 0xFFFF && code != kStrayByte;
    const size_t index = kSpecial.find(code);
    escaped += !allowed ? "\xEF\xBF\xBD" : index == kSpecial.npos ? bytes : kEntities[index];
  }
  return escaped;
}

}  // namespace tessocl
