// SPDX-License-Identifier: Apache-2.0
//
// Calls one of the module's image stages, such as thresholding, on one of Leptonica's images. Each
// NAME_hook.h in this folder uses it for one place in Tesseract. A hook that returns false or null
// has done nothing but start the HostTimer, and Tesseract's own code then runs.

#ifndef TESSOCL_GLUE_MODULE_STAGE_CALL_H_
#define TESSOCL_GLUE_MODULE_STAGE_CALL_H_

#include <chrono>
#include <initializer_list>

#include "module/page_images.h"

namespace tessocl::glue {

struct StageSource {
  // With the number under which the device may have it.
  static StageSource Of(Pix* image, Region region);
  static StageSource Of(Pix* image) {
    return Of(image, {0, 0, pixGetWidth(image), pixGetHeight(image)});
  }

  double bytes() const { return static_cast<double>(stride) * height; }

  const void* data;
  int width;
  int height;
  int depth;
  int stride;
  Region region;
  uint32_t number = 0;
  bool raw = false;  // Rows of bytes, not of Leptonica's words.
};

struct StageResult {
  const char* name;
  PixPtr* image;  // Null if the host does not read it.
  int depth;
  uint32_t keep_as = 0;
  int tile = 1;  // The side of the square for which it has one pixel.
};

// Nothing is allocated unless the module takes the call.
int RunStage(const char* stage, const StageSource& source, std::initializer_list<double> parameters,
             std::initializer_list<StageResult> results, int places = TESSOCL_ON_DEVICE);

// Reports the time from Start to the end of its life, as what a stage costs without a device.
class HostTimer {
 public:
  HostTimer() = default;
  ~HostTimer();
  HostTimer(const HostTimer&) = delete;
  HostTimer& operator=(const HostTimer&) = delete;

  void Start(const char* stage, double size);
  void Cancel() { stage_ = nullptr; }

 private:
  const char* stage_ = nullptr;
  double size_ = 0;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_STAGE_CALL_H_
