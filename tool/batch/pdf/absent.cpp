// SPDX-License-Identifier: Apache-2.0
//
// For a build without libqpdf.

#include <fstream>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/batch/pdf/pdf.h"

namespace tessocl::batch {
namespace {

[[noreturn]] void Refuse(const std::string& work) {
  throw BadFile(work + " needs libqpdf; on Debian, install libqpdf-dev and build this tool again");
}

}  // namespace

std::unique_ptr<Document> OpenPdf(const std::string& /*path*/,
                                  const Surroundings& /*surroundings*/) {
  Refuse("reading a PDF");
}

std::unique_ptr<SearchablePdf> JoinedPdf(const Folder& /*drafts*/) {
  Refuse("joining pages");
}

// All its PDFs are Tesseract's, which have their date on a line of its own.
bool ArePdfsAlike(const std::string& first, const std::string& second) {
  std::ifstream one(AsPath(first), std::ios::binary);
  std::ifstream other(AsPath(second), std::ios::binary);
  const auto is_date = [](const std::string& line) { return StartsWith(line, "  /CreationDate "); };
  for (std::string a, b; std::getline(one, a) && std::getline(other, b);) {
    if (a != b && !(is_date(a) && is_date(b))) {
      return false;
    }
  }
  return one.eof() && other.peek() < 0;
}

}  // namespace tessocl::batch
