// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/outcome.h"

#include <array>
#include <cmath>
#include <cstdio>

#include "runtime/json.h"

namespace tessocl::batch {
namespace {

bool IsUtf8(std::string_view text) {
  const JsonValue value = text;
  return ToText(value) == value.dump(-1, ' ', false, JsonValue::error_handler_t::ignore);
}

std::string Hexadecimal(std::string_view bytes, const char* prefix) {
  std::string text;
  for (const unsigned char byte : bytes) {
    std::array<char, 3> digits{};
    std::snprintf(digits.data(), digits.size(), "%02x", byte);
    text.append(prefix).append(digits.data());
  }
  return text;
}

JsonValue TextOrNull(const std::string& text) {
  return text.empty() ? JsonValue() : JsonValue(text);
}

}  // namespace

std::string JsonLine(const Outcome& outcome) {
  JsonValue line;
  line["input"] = outcome.input;
  if (!IsUtf8(outcome.input)) {
    line["input_hex"] = Hexadecimal(outcome.input, "");
  }
  line["status"] = !outcome.error.empty() ? "failed" : outcome.unchanged ? "unchanged" : "read";
  line["outputs"] = outcome.outputs;
  line["pages"] = outcome.pages;
  line["seconds"] = std::round(outcome.seconds * 1000) / 1000;
  line["confidence"] = outcome.confidence < 0 ? JsonValue() : JsonValue(outcome.confidence / 100.0);
  line["warning"] = TextOrNull(outcome.warning);
  line["error"] = TextOrNull(outcome.error);
  return ToText(line);
}

std::string Shown(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    std::string_view letter = text.substr(0, lead >= 0xF0   ? 4
                                             : lead >= 0xE0 ? 3
                                             : lead >= 0xC0 ? 2
                                                            : 1);
    const bool valid = lead < 0x80 || IsUtf8(letter);
    letter = letter.substr(0, valid ? letter.size() : 1);
    const bool control = lead < ' ' || lead == 0x7F || (lead == 0xC2 && letter < "\xC2\xA0");
    shown += valid && !control ? std::string(letter) : Hexadecimal(letter, "\\x");
    text.remove_prefix(letter.size());
  }
  return shown;
}

}  // namespace tessocl::batch
