// SPDX-License-Identifier: Apache-2.0

#include "tool/stage_times.h"

#include <algorithm>
#include <ctime>

#include "image/twins.h"
#include "runtime/stopwatch.h"

namespace tessocl {

double TimeCalls(const std::function<void()>& call, int calls, bool processor_time) {
  call();
  std::vector<double> times(calls);
  for (double& time : times) {
    const std::clock_t start = std::clock();
    const Stopwatch stopwatch;
    call();
    time = processor_time ? 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC
                          : stopwatch.Milliseconds();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

ImageTrial::ImageTrial(int stage, int width, int height)
    : job_(TypicalJob(stage, width, height)),
      source_(SampleSource(job_, 1)),
      on_host_(job_),
      on_device_(job_) {}

ImageCall ImageTrial::Call(ImageResults& results) const {
  ImageCall call = results.Call(job_, source_.data());
  std::fill(call.results.begin() + CheckJob(job_).required_results, call.results.end(), nullptr);
  return call;
}

void ImageTrial::RunOnHost() {
  tessocl::RunOnHost(Call(on_host_));
}

void ImageTrial::RunOn(Backend& backend) {
  backend.RunImage(Call(on_device_));
}

}  // namespace tessocl
