// SPDX-License-Identifier: Apache-2.0
//
// Reads a range of a document's pages. It has Tesseract read their images, reads a page again
// turned if it lies sideways or upside down, and merges in the text that a PDF already has.

#ifndef TESSOCL_TOOL_BATCH_PAGE_READER_H_
#define TESSOCL_TOOL_BATCH_PAGE_READER_H_

#include <functional>
#include <vector>

#include "tool/batch/document.h"
#include "tool/batch/workers.h"

namespace tessocl::batch {

struct PageReader {
  // Any thread may call it. Throws BadFile.
  std::vector<PageReading> Read(PageRange range) const;

  Document& document;
  Workers& workers;
  const Options& options;
  const Recipe& recipe;
  const Surroundings& surroundings;
  // Its `on_page` is called once for each page, at most.
  Request usual_request;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PAGE_READER_H_
