// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/outcome.h"

#include <cmath>

#include "runtime/json.h"
#include "tool/base/letters.h"
#include "tool/base/text.h"

namespace tessocl::batch {
namespace {

JsonValue Confidence(int32_t hundredths) {
  return hundredths < 0 ? JsonValue() : JsonValue(hundredths / 100.0);
}

JsonValue TextOrNull(const std::string& text) {
  return text.empty() ? JsonValue() : JsonValue(text);
}

}  // namespace

std::string JsonLine(const Outcome& outcome) {
  JsonValue line;
  line["input"] = outcome.input;
  if (LettersOf(outcome.input).find(kStrayByte) != std::u32string::npos) {
    std::string digits;
    for (const char byte : outcome.input) {
      digits += Format("%02x", byte & 0xFF);
    }
    line["input_hex"] = digits;
  }
  line["status"] = !outcome.error.empty() ? "failed" : outcome.unchanged ? "unchanged" : "read";
  line["outputs"] = outcome.outputs;
  line["pages"] = outcome.scores.pages;
  line["seconds"] = std::round(outcome.seconds * 1000) / 1000;
  line["confidence"] = Confidence(outcome.scores.confidence);
  line["warning"] = TextOrNull(outcome.warning);
  line["error"] = TextOrNull(outcome.error);
  JsonValue& pages = line["by_page"];
  for (const PageScore& page : outcome.scores.by_page) {
    pages.push_back(
        {{"confidence", Confidence(page.confidence)}, {"words", page.words}, {"turn", page.turn}});
  }
  return ToText(line);
}

}  // namespace tessocl::batch
