// SPDX-License-Identifier: Apache-2.0
//
// Runs Poppler's programs on a small PDF (see excerpt.h), to render its pages and to extract their
// text. Poppler's library is under the GPL, so it is not linked.

#ifndef TESSOCL_TOOL_BATCH_PDF_POPPLER_H_
#define TESSOCL_TOOL_BATCH_PDF_POPPLER_H_

#include <string>
#include <vector>

#include "tool/base/run.h"
#include "tool/batch/formats/words.h"
#include "tool/batch/image/tiff.h"

namespace tessocl::batch {

// Renders the pages one by one, each while the one before is being read.
class Renderer {
 public:
  // `tones` is pdftoppm's option for them, or empty for colour.
  Renderer(std::shared_ptr<const TemporaryFile> pdf, double resolution, const std::string& tones,
           const Deadline& deadline);

  // The next page, which is `page` of the whole document. Throws BadFile if Poppler fails, or says
  // that content is lost.
  RawImage Next(size_t page);

  // The first complaint that was no reason to give up.
  const std::string& warning() const { return warning_; }

 private:
  bool Await(size_t bytes);

  const std::shared_ptr<const TemporaryFile> pdf_;
  std::string bytes_;
  std::string loss_;
  std::string warning_;
  Running running_;
};

// The text of each page, visible or not, in pixels of that resolution. Throws BadFile.
std::vector<PageWords> ExtractWords(const TemporaryFile& pdf, double resolution,
                                    const Deadline& deadline);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_POPPLER_H_
