// SPDX-License-Identifier: Apache-2.0
//
// Hashes of a job's text and hOCR. It reads line by line, since the memory of the benchmark's own
// process would count toward its children's peaks.

#ifndef TESSOCL_TOOL_OUTPUT_DIGEST_H_
#define TESSOCL_TOOL_OUTPUT_DIGEST_H_

#include <istream>
#include <string>

namespace tessocl {

class OutputDigest {
 public:
  // The outputs of one process. Call it in page order.
  void Add(std::istream& text, std::istream& hocr);

  std::string Exact() const { return exact_; }
  // The same whether the pages came in one pair of files or in a pair each.
  std::string Unnumbered() const { return text_ + hocr_; }

 private:
  std::string exact_;
  std::string text_;
  std::string hocr_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_OUTPUT_DIGEST_H_
