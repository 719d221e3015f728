// SPDX-License-Identifier: Apache-2.0
//
// The user's PDF, which is opened once and shared by all the threads that read it, and the
// searchable PDF that is made by adding invisible text to it.

#ifndef TESSOCL_TOOL_BATCH_PDF_ORIGINAL_H_
#define TESSOCL_TOOL_BATCH_PDF_ORIGINAL_H_

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tool/batch/pdf/objects.h"
#include "tool/batch/pdf/pdf.h"

namespace tessocl::batch {

struct Original {
  std::string path;
  std::shared_ptr<QPDF> pdf;
  std::vector<Object> pages;

  // It guards all of the above and below.
  std::mutex mutex;
  // An earlier OCR layer is in these pages and forms.
  std::vector<bool> has_invisible_text;
  std::set<QPDFObjGen> forms_with_invisible_text;
};

// The original plus invisible text. It changes the original's objects when it is written.
std::unique_ptr<SearchablePdf> WithTextLayer(Original& original, const Folder& drafts);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_ORIGINAL_H_
