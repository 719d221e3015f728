// SPDX-License-Identifier: Apache-2.0
//
// The functions through which the rest of `batch` reads and writes PDFs. The code behind them needs
// libqpdf; a build without that library has absent.cpp instead.

#ifndef TESSOCL_TOOL_BATCH_PDF_PDF_H_
#define TESSOCL_TOOL_BATCH_PDF_PDF_H_

#include <memory>
#include <string>

#include "tool/batch/document.h"
#include "tool/batch/piece.h"

namespace tessocl::batch {

// Both functions throw std::exception if this output cannot be made.
class SearchablePdf {
 public:
  virtual ~SearchablePdf() = default;

  // For each page in turn.
  virtual void Add(const PageReading& page) = 0;
  virtual void Write(const Sink& take) = 0;
};

std::unique_ptr<Document> OpenPdf(const std::string& path, const Surroundings& surroundings);

// Joins the pages of Tesseract's own PDFs.
std::unique_ptr<SearchablePdf> JoinedPdf(const Folder& drafts);

// Apart from their dates, IDs and encryption.
bool ArePdfsAlike(const std::string& first, const std::string& second);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_PDF_H_
