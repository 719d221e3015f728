// SPDX-License-Identifier: Apache-2.0
//
// Times single stages on seeded input, copies included.

#ifndef TESSOCL_TOOL_STAGE_TIMES_H_
#define TESSOCL_TOOL_STAGE_TIMES_H_

#include <functional>
#include <vector>

#include "backend.h"
#include "image/samples.h"

namespace tessocl {

// The median milliseconds of several calls, after one that warms up. With `processor_time`, the
// time is that of all the process's threads together.
double TimeCalls(const std::function<void()>& call, int calls, bool processor_time = false);

// A stage as Tesseract calls it at 300 dpi. Thresholding gets colour, and makes no by-products.
class ImageTrial {
 public:
  ImageTrial(int stage, int width, int height);

  double size() const { return static_cast<double>(CheckJob(job_).source); }
  void RunOnHost();
  void RunOn(Backend& backend);
  bool SameResults() const { return on_host_.words == on_device_.words; }

 private:
  ImageCall Call(ImageResults& results) const;

  TessOclImageJob job_;
  std::vector<uint32_t> source_;
  ImageResults on_host_;
  ImageResults on_device_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_STAGE_TIMES_H_
