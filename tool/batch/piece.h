// SPDX-License-Identifier: Apache-2.0
//
// A Piece holds the outputs of one call of Tesseract, which may cover several pages. A PageReading
// stands for one of those pages, and adds what else is known of it.

#ifndef TESSOCL_TOOL_BATCH_PIECE_H_
#define TESSOCL_TOOL_BATCH_PIECE_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tool/base/files.h"
#include "tool/batch/formats/pages.h"
#include "tool/batch/scores.h"

namespace tessocl::batch {

struct Piece {
  // By format. There are no parts of a PDF.
  std::map<std::string, GrowingBytes> outputs;
  std::map<std::string, Parts> parts;
  size_t pages = 0;
  // Kept for the next page by whoever takes pages from the PDF.
  std::shared_ptr<void> opened_pdf;
};

struct PageReading {
  std::shared_ptr<Piece> piece;
  size_t index = 0;  // In the piece.
  PageScore score = {};
  double confidence_sum = 0;

  // The rest is for a page of a PDF that has text of its own.
  // By format, pages that take the place of Tesseract's.
  std::map<std::string, std::string> rewritten = {};
  // Tesseract's words in their order, and whether the PDF lacks each.
  std::vector<std::pair<std::string, bool>> new_words = {};
  bool text_under_scan = false;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PIECE_H_
