// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/content.h"

#include <cstdlib>
#include <qpdf/BufferInputSource.hh>

namespace tessocl::batch {
namespace {

// No operation has more, but for the array of a long TJ, of which nothing is read here.
constexpr size_t kMostOperands = 32;

// What a text operation does besides showing the text.
std::string WithoutItsText(const Operation& operation) {
  return operation.name == "'"    ? "\nT*"
         : operation.name == "\"" ? '\n' + std::to_string(operation.Number(0)) + " Tw " +
                                        std::to_string(operation.Number(1)) + " Tc T*"
                                  : "";
}

std::string TextAlone(const std::string& content) {
  std::string kept;
  ForEachOperation(content, [&](const Operation& operation) {
    if (operation.name == "Tr") {
      const int mode = static_cast<int>(operation.Number(0)) & 3;
      kept += Format("\n%d Tr", mode == kInvisible ? 0 : mode);
    } else if (operation.ShowsText() ||
               operation.IsAmong(" q Q cm w Do BT ET Tc Tw Tz TL Tf Ts Td TD Tm T* BMC BDC EMC ")) {
      kept.append("\n").append(operation.text);
    }
  });
  return kept;
}

}  // namespace

double Operation::Number(size_t index) const {
  return std::clamp(std::strtod(Operand(index).c_str(), nullptr), -1e9, 1e9);
}

std::string Operation::Operand(size_t index) const {
  return index < operands.size() ? operands[index].getValue() : "";
}

bool Operation::IsAmong(std::string_view names) const {
  return Contains(names, ' ' + name + ' ');
}

void ForEachOperation(const std::string& content,
                      const std::function<void(const Operation&)>& visit) {
  const auto input = std::make_shared<BufferInputSource>("content", content);
  QPDFTokenizer tokenizer;
  tokenizer.allowEOF();
  Operation operation;
  for (size_t start = 0;;) {
    const QPDFTokenizer::Token token = tokenizer.readToken(input, "content", /*allow_bad=*/true);
    if (token.getType() == QPDFTokenizer::tt_eof) {
      return;
    }
    if (token.getType() != QPDFTokenizer::tt_word || token.getValue() == "BI") {
      if (operation.operands.size() < kMostOperands) {
        operation.operands.push_back(token);
      }
    } else if (token.getValue() == "ID") {
      char space = 0;
      input->read(&space, 1);
      tokenizer.expectInlineImage(input);
    } else {
      const auto end = static_cast<size_t>(input->tell());
      operation.name = token.getValue();
      operation.text = std::string_view(content).substr(start, end - start);
      visit(operation);
      operation.operands.clear();
      start = end;
    }
  }
}

// Text moves what follows it on its line. So invisible text is held back until its line ends, and
// stays if visible text comes first.
std::string Rewritten(const std::string& content, Variant variant) {
  if (variant == Variant::kTextAlone) {
    return TextAlone(content);
  }
  std::string kept;
  std::string held;
  std::string held_without_text;
  const auto release = [&](const std::string& which) {
    kept += which;
    held.clear();
    held_without_text.clear();
  };
  std::vector<int> modes = {0};
  ForEachOperation(content, [&](const Operation& operation) {
    if (operation.name == "q") {
      modes.push_back(modes.back());
    } else if (operation.name == "Q" && modes.size() > 1) {
      modes.pop_back();
    } else if (operation.name == "Tr") {
      modes.back() = static_cast<int>(operation.Number(0));
    } else if (operation.IsAmong(" BT ET Td TD Tm T* ' \" ")) {
      release(held_without_text);
    }
    // The space that began this operation may have ended the one before, which is gone.
    const std::string text =
        (std::isspace(operation.text[0] & 0xFF) != 0 ? "" : " ") + std::string(operation.text);
    const bool goes =
        operation.ShowsText() && (variant == Variant::kWithoutText || modes.back() == kInvisible);
    held += text;
    held_without_text += goes ? WithoutItsText(operation) : text;
    if (operation.ShowsText() && !goes) {
      release(held);
    }
  });
  release(held_without_text);
  return kept + '\n';
}

}  // namespace tessocl::batch
