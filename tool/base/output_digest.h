// SPDX-License-Identifier: Apache-2.0
//
// Hashes the output files of a job, so that `bench` can compare the patched Tesseract's with
// stock's. It reads them line by line, since the memory of the benchmark's own process would count
// toward its children's peaks.

#ifndef TESSOCL_TOOL_OUTPUT_DIGEST_H_
#define TESSOCL_TOOL_OUTPUT_DIGEST_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace tessocl {

class OutputDigest {
 public:
  // By the end of the files' names, such as "hocr". A hash is empty if nothing went into it.
  using Hashes = std::map<std::string, std::string>;

  // Takes every file in the directory, which holds one process's outputs. Call it in page order.
  void Add(const std::filesystem::path& directory);

  // Of every byte but the time of day.
  const Hashes& exact() const { return exact_; }
  // For the usual formats, the same whether the pages came in one set of files or in a set each.
  const Hashes& unnumbered() const { return unnumbered_; }

 private:
  Hashes exact_;
  Hashes unnumbered_;
  std::set<std::string> pdf_streams_;
};

bool AllEmpty(const OutputDigest::Hashes& hashes);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_OUTPUT_DIGEST_H_
