// SPDX-License-Identifier: Apache-2.0
//
// Sends text lines that are already cut out and scaled to the module, for reading or for training.
// It builds the arrays that opencl/network/arrays.h lists.

#ifndef TESSOCL_GLUE_LINES_LINE_CALL_H_
#define TESSOCL_GLUE_LINES_LINE_CALL_H_

#include <vector>

#include "lines/model_export.h"

namespace tessocl::glue {

class LineCall {
 public:
  // All must outlive the call. `noise` is empty for the model's own.
  void Add(Pix* grey, const Levels& levels, const std::vector<float>& noise,
           tesseract::NetworkIO* outputs);
  void Add(const TessOclInput& more) { inputs_.push_back(more); }
  // Returns a TessOclOutcome.
  int Run(const TessOclTable& table, const char* stage, TessOclModel* model, int places);
  bool done(size_t line) const { return done_[line] != 0; }

 private:
  std::vector<int32_t> widths_;
  std::vector<int32_t> done_;
  std::vector<TessOclInput> inputs_;
  std::vector<TessOclResult> results_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_LINE_CALL_H_
