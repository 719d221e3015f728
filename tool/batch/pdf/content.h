// SPDX-License-Identifier: Apache-2.0
//
// Parses the content stream of a PDF's page or form into its drawing operations. It can also
// rewrite the stream to show less, such as the page without its text.

#ifndef TESSOCL_TOOL_BATCH_PDF_CONTENT_H_
#define TESSOCL_TOOL_BATCH_PDF_CONTENT_H_

#include <functional>
#include <qpdf/QPDFTokenizer.hh>
#include <string>
#include <string_view>
#include <vector>

#include "tool/batch/pdf/objects.h"

namespace tessocl::batch {

// An inline image is one operation, "EI", whose operands are its keys and values.
struct Operation {
  std::string name;
  std::vector<QPDFTokenizer::Token> operands;
  std::string_view text;  // As the content has it, with the operands.

  // 0 or empty if there is none.
  double Number(size_t index) const;
  std::string Operand(size_t index) const;
  // `names` have a space before and after each.
  bool IsAmong(std::string_view names) const;
  bool ShowsText() const { return IsAmong(" Tj TJ ' \" "); }
};

void ForEachOperation(const std::string& content,
                      const std::function<void(const Operation&)>& visit);

// The rendering mode of text that is neither filled nor stroked.
constexpr int kInvisible = 3;

enum class Variant {
  kWithoutInvisibleText,
  kWithoutText,
  // All text in black, whatever covers, clips or colours it, and nothing else but forms and images.
  kTextAlone,
};

std::string Rewritten(const std::string& content, Variant variant);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_CONTENT_H_
