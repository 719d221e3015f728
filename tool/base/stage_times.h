// SPDX-License-Identifier: Apache-2.0
//
// Times single stages for `profile` and `bench`: on a device, with the copies to and from it, and
// on the CPU inside a patched Tesseract.

#ifndef TESSOCL_TOOL_STAGE_TIMES_H_
#define TESSOCL_TOOL_STAGE_TIMES_H_

#include <functional>
#include <string>
#include <vector>

#include "backend.h"
#include "image/samples.h"
#include "runtime/json.h"
#include "stage_costs.h"

namespace tessocl {

// The median milliseconds of several calls, after one that warms up. With a private `server`, the
// time is that of all its threads together.
double TimeCalls(const std::function<void()>& call, int calls, Backend* server = nullptr);

// What the stages cost in that patched Tesseract with no device, by its own report of a drawn
// page. Packing is absent, since only a program's raw buffers take it. If Tesseract cannot be run,
// it warns and gives nothing. `fused` is set to whether its compiler has fused multiply-adds.
Costs MeasureHost(const std::string& tesseract, const std::vector<std::string>& stages,
                  bool* fused = nullptr);

// A stage's time for a letter page; null if it has no cost.
JsonValue PageMilliseconds(const Costs& costs, const std::string& stage);

// A stage as Tesseract calls it at 300 dpi. Results of another size than the first are left out, as
// by-products that few jobs read.
class ImageTrial {
 public:
  ImageTrial(const ImageStage& stage, int width, int height);

  double size() const { return static_cast<double>(CheckJob(job_).source); }
  void RunOn(Backend& backend);
  // Whether the last run gave the same results as the stage's reference code on the CPU.
  bool RanRight() const;

 private:
  bool IsRead(size_t result) const {
    return on_device_.words[result].size() == on_device_.words[0].size();
  }

  ImageJob job_;
  std::vector<uint32_t> source_;
  ImageResults on_device_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_STAGE_TIMES_H_
