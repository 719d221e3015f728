// SPDX-License-Identifier: Apache-2.0
//
// Hashes of a job's outputs. It reads line by line, since the memory of the benchmark's own
// process would count toward its children's peaks.

#ifndef TESSOCL_TOOL_OUTPUT_DIGEST_H_
#define TESSOCL_TOOL_OUTPUT_DIGEST_H_

#include <istream>
#include <set>
#include <string>

namespace tessocl {

class OutputDigest {
 public:
  // The outputs of one process. Call it in page order.
  void Add(std::istream& text, std::istream& hocr);
  // Takes the streams, which hold the text, the images and the font. Returns false if it has none.
  bool AddPdf(std::istream& pdf);

  std::string Exact() const { return exact_; }
  // The same whether the pages came in one set of files or in a set each.
  std::string Unnumbered() const { return text_ + hocr_ + pdf_; }

 private:
  std::string exact_;
  std::string text_;
  std::string hocr_;
  std::string pdf_;
  std::set<std::string> streams_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_OUTPUT_DIGEST_H_
