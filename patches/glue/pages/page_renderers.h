// SPDX-License-Identifier: Apache-2.0
//
// Renders a page in each output format on the thread that recognised it, and keeps the result. When
// the pages before it are done, the caller's thread has only to write those bytes.

#ifndef TESSOCL_GLUE_PAGES_PAGE_RENDERERS_H_
#define TESSOCL_GLUE_PAGES_PAGE_RENDERERS_H_

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "base/pix_ptr.h"
#include "pages/page_hooks.h"
#include "pages/page_log.h"

namespace tessocl::glue {

// What one renderer made of one page.
struct Rendering {
  Rendering() = default;
  ~Rendering() { l_CIDataDestroy(&pdf_image); }
  Rendering(const Rendering&) = delete;
  Rendering& operator=(const Rendering&) = delete;

  size_t bytes() const;

  const tesseract::TessResultRenderer* renderer = nullptr;
  RenderingAhead ahead{};
  PageLog log;
  bool complete = false;
  PixPtr pdf_header;  // The page's image without its pixels.
  int pdf_resolution = 0;
  std::unique_ptr<char[]> pdf_text;  // NOLINT(modernize-avoid-c-arrays): as Tesseract has it.
  L_Compressed_Data* pdf_image = nullptr;
  // Leptonica may read the file again for a PDF. If that draws a warning, it waits for the turn.
  bool file_warns = false;
  std::string pdf_file;
  PixPtr pdf_pixels;
};

class PageRenderers {
 public:
  // Call it before the document's first page. Null unless all of the chain are Tesseract's own.
  static std::unique_ptr<PageRenderers> For(tesseract::TessResultRenderer* chain);

  // For any thread, and any page but the first, to which some formats add a heading.
  bool Render(tesseract::TessBaseAPI* api, int page_index, bool file_warns,
              std::list<Rendering>* renderings) const;

  // Has the effect and the result of the chain's AddImage. `api` need not have the page.
  bool Write(tesseract::TessBaseAPI* api, std::list<Rendering>* renderings) const;

 private:
  using Maker = std::unique_ptr<tesseract::TessResultRenderer> (*)();

  struct Link {
    tesseract::TessResultRenderer* real;
    Maker make_stand_in;  // Null for a PDF.
    int image_number;     // Before the first page.
  };

  std::vector<Link> links_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_RENDERERS_H_
