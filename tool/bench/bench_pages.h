// SPDX-License-Identifier: Apache-2.0
//
// The files that the benchmark's jobs read. Both programs get the same paths, since outputs quote
// them.

#ifndef TESSOCL_TOOL_BENCH_PAGES_H_
#define TESSOCL_TOOL_BENCH_PAGES_H_

#include <string>
#include <vector>

#include "tool/base/programs.h"
#include "tool/batch/inputs.h"

namespace tessocl {

class BenchPages {
 public:
  // Takes images, PDFs and folders of them, and throws for any other file. A TIFF of several pages
  // is copied to a file a page, because Tesseract reads only the first page of a file in a list.
  explicit BenchPages(const std::vector<std::string>& files);

  size_t size() const { return pages_.size(); }

  // These hold all the pages, `repeat` times over.
  std::vector<std::string> Files(int repeat) const;
  std::vector<std::string> Tiffs(int repeat) const;
  std::string LongTiff(int repeat) const;

 private:
  // False unless Tesseract reads such a file itself.
  bool Add(const std::string& file);
  void AddConverted(const batch::Input& input);
  void Split(const std::string& tiff, int count);

  os::Scratch scratch_;
  std::vector<std::string> pages_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_PAGES_H_
