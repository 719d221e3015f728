// SPDX-License-Identifier: Apache-2.0

#include "tool/base/stage_times.h"

#include <algorithm>
#include <ctime>
#include <map>

#include "image/known_answers.h"
#include "image/stages.h"
#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "tool/base/tesseract.h"
#include "tool/base/tesseract_options.h"
#include "tool/sample/sample.h"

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

Costs MeasureHost(const std::string& tesseract, const std::vector<std::string>& stages,
                  bool* fused) {
  const os::Scratch scratch;
  SampleOptions page;
  page.file = scratch / "page.png";
  page.design = {1, kPageWidth, kPageHeight, 3, 32, 300, true};
  RunSample(page);
  std::map<std::string, ReportTotals> totals;
  Costs costs;
  try {
    for (const Stage* const stage : AllStages()) {
      if (stage->reached_by == nullptr ||
          std::count(stages.begin(), stages.end(), stage->name) == 0) {
        continue;
      }
      const std::string setting = stage->reached_by;
      if (totals.count(setting) == 0) {
        TesseractOptions options;
        options.values["-c"] = setting;
        totals[setting] = RunJob({tesseract,
                                  ArgumentsFor(options),
                                  {{"TESSERACT_OPENCL_DEVICE", "off"},
                                   {"TESSERACT_OPENCL_TIME_FLOATS", setting.empty() ? "1" : ""},
                                   {"OMP_THREAD_LIMIT", "1"}},
                                  {page.file, page.file}})
                              .totals;
      }
      if (totals[setting].reports == 0) {
        throw std::runtime_error(tesseract + " does not load the module");
      }
      if (fused != nullptr) {
        *fused = totals[setting].fused;
      }
      if (const auto [milliseconds, size] = totals[setting].host_times[stage->name]; size > 0) {
        costs[stage->name] = {0, milliseconds / size};
      }
    }
  } catch (const std::runtime_error& error) {
    Warn(std::string("the host is not measured, and counts as fast (see --tesseract): ") +
         error.what());
  }
  return costs;
}

JsonValue PageMilliseconds(const Costs& costs, const std::string& stage) {
  const auto found = costs.find(stage);
  return found == costs.end() ? JsonValue() : JsonValue(found->second.At(PageSize(stage)));
}

ImageTrial::ImageTrial(const ImageStage& stage, int width, int height)
    : job_(TypicalJob(stage, width, height)), source_(SampleSource(job_, 1)), on_device_(job_) {}

ImageCall ImageTrial::Call(ImageResults& results) const {
  ImageCall call = results.Call(job_, source_.data());
  for (size_t i = 1; i < kMostResults; ++i) {
    call.results[i] =
        results.words[i].size() == results.words[0].size() ? call.results[i] : nullptr;
  }
  return call;
}

bool ImageTrial::RanRight() const {
  ImageResults expected(job_);
  RunTwin(Call(expected));
  return expected.words == on_device_.words;
}

void ImageTrial::RunOn(Engine& engine) {
  ImageCall call = Call(on_device_);
  call.job = FollowLeptonica(job_);
  engine.RunImage(call);
}

}  // namespace tessocl
