// SPDX-License-Identifier: Apache-2.0
//
// Sends text lines to the module as boxes of their page. In one call the module cuts them out, runs
// the network, and returns the likeliest codes of each time step. line_call.h is for lines that
// Tesseract has cut out itself.

#ifndef TESSOCL_GLUE_LINES_BOX_CALL_H_
#define TESSOCL_GLUE_LINES_BOX_CALL_H_

#include <vector>

#include "lines/line_reader.h"
#include "lines/page_box.h"

namespace tessocl::glue {

class BoxCall {
 public:
  BoxCall(const LayerList& layers, const ReadingRules& rules) : layers_(layers), rules_(rules) {}

  // Takes a kNew line along if it can. Returns false if no line of that page can go.
  bool Add(TextLine& line);
  // The lines that the module reads become kScored. For a device, it must be the page's thread.
  // Returns whether there are any.
  bool Run(const TessOclTable& table, TessOclModel* model, int null_code, int place);

 private:
  const LayerList& layers_;
  const ReadingRules& rules_;
  Pix* page_ = nullptr;
  std::vector<LineBox> boxes_;
  std::vector<TextLine*> lines_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_BOX_CALL_H_
