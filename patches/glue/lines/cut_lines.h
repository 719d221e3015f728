// SPDX-License-Identifier: Apache-2.0
//
// Checks that the module cuts out and scales a text line exactly as the running Leptonica and
// Tesseract do. Both do so for a sample, and only if they agree is the module given boxes to cut.

#ifndef TESSOCL_GLUE_LINES_CUT_LINES_H_
#define TESSOCL_GLUE_LINES_CUT_LINES_H_

#include <array>
#include <vector>

#include "base/pix_ptr.h"
#include "lines/model_export.h"
#include "lines/page_box.h"

namespace tessocl::glue {

// The arrays "shape" and "page" of a call. The page must outlive it.
class PageArrays {
 public:
  explicit PageArrays(Pix* page);

  TessOclInput shape() const { return {"shape", TESSOCL_INTS, shape_.data(), sizeof shape_, 0}; }
  TessOclInput pixels(uint32_t number) const;

 private:
  Pix* page_;
  std::array<int32_t, 3> shape_;
};

struct CutLine {
  PixPtr grey;  // Null if the module leaves the line.
  Levels levels{};
};

// On this thread. The result is empty without a module.
std::vector<CutLine> CutInModule(Pix* page, const std::vector<LineBox>& boxes, int height,
                                 bool integer);
// The same through Leptonica and Tesseract.
CutLine CutInLibraries(Pix* page, const LineBox& box, int height, bool integer);

// Whether the module may cut lines from such a page. The two above are compared at the first call.
bool ModuleCuts(Pix* page);

// What pixScale makes of a whole line.
PixPtr ScaleToHeight(Pix* line, int height);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_CUT_LINES_H_
