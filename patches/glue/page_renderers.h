// SPDX-License-Identifier: Apache-2.0
//
// Renders a page on the thread that recognised it, with stand-ins for Tesseract's own renderers.
// What is left for the caller's thread is to write bytes.

#ifndef TESSOCL_GLUE_PAGE_RENDERERS_H_
#define TESSOCL_GLUE_PAGE_RENDERERS_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "page_log.h"

namespace tesseract {
class TessBaseAPI;
class TessResultRenderer;
}  // namespace tesseract

namespace tessocl::glue {

// What one renderer made of one page.
struct Rendering {
  PageLog log;
  int64_t first_pdf_object = 0;
  std::vector<uint64_t> pdf_object_sizes;
};

class PageRenderers {
 public:
  // Call it before the document's first page. Null unless all of the chain are Tesseract's own.
  static std::unique_ptr<PageRenderers> For(tesseract::TessResultRenderer* chain);

  // For any thread, and any page but the first, to which some formats add a heading.
  bool Render(tesseract::TessBaseAPI* api, int page_index,
              std::vector<Rendering>* renderings) const;

  // Whether the real renderers have come to the point for which these were made.
  bool Fit(const std::vector<Rendering>& renderings) const;

  // Has the effect and the result of the chain's AddImage.
  bool Write(const std::vector<Rendering>& renderings) const;

 private:
  using Maker = std::unique_ptr<tesseract::TessResultRenderer> (*)();

  struct Link {
    tesseract::TessResultRenderer* real;
    Maker make_stand_in;
    // Before the first page.
    int image_number;
    int64_t pdf_objects;
  };

  std::vector<Link> links_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_RENDERERS_H_
