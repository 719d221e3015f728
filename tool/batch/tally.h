// SPDX-License-Identifier: Apache-2.0
//
// Counts pages and confidences in Tesseract's TSV, or pages in its orientation report.

#ifndef TESSOCL_TOOL_BATCH_TALLY_H_
#define TESSOCL_TOOL_BATCH_TALLY_H_

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "tool/batch/text.h"

namespace tessocl::batch {

class Tally {
 public:
  // Whether the line begins a page.
  bool Take(std::string_view line) {
    if (StartsWith(line, "5\t")) {
      // A word's last two columns are its confidence and its text. Pictures have a blank one.
      const size_t text = line.rfind('\t');
      if (line.find_first_not_of(' ', text + 1) != line.npos) {
        sum_ += std::strtod(line.data() + line.rfind('\t', text - 1) + 1, nullptr);
        ++words_;
      }
    }
    const bool page = StartsWith(line, "1\t") || StartsWith(line, "Page number: ");
    pages_ += page ? 1 : 0;
    return page;
  }

  uint32_t pages() const { return pages_; }

  // In hundredths; negative without words.
  int32_t confidence() const {
    return words_ == 0 ? -1 : static_cast<int32_t>(std::lround(100 * sum_ / words_));
  }

 private:
  uint32_t pages_ = 0;
  uint32_t words_ = 0;
  double sum_ = 0;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_TALLY_H_
