// SPDX-License-Identifier: Apache-2.0

#include "tool/base/stage_times.h"

#include <algorithm>
#include <map>

#include "image/known_answers.h"
#include "image/stages.h"
#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "sample_calls.h"
#include "server/protocol.h"
#include "tool/base/tesseract.h"
#include "tool/base/tesseract_options.h"
#include "tool/sample/sample.h"

namespace tessocl {

double TimeCalls(const std::function<void()>& call, int calls, Backend* server) {
  const auto now = [server, stopwatch = Stopwatch()] {
    if (server == nullptr) {
      return stopwatch.Milliseconds();
    }
    std::string microseconds;
    Call ask{protocol::kProcessorTime, {}, {ResultIn("microseconds", TESSOCL_BYTES, microseconds)}};
    server->Run(ask);
    return std::stod(microseconds) / 1000;
  };
  call();
  std::vector<double> times(calls);
  for (double& time : times) {
    const double start = now();
    call();
    time = now() - start;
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

bool ImageTrial::RanRight() const {
  ImageResults expected(job_);
  RunTwin(expected.Call(job_, source_.data()));
  for (size_t i = 0; i < kMostResults; ++i) {
    if (IsRead(i) && expected.words[i] != on_device_.words[i]) {
      return false;
    }
  }
  return true;
}

void ImageTrial::RunOn(Backend& backend) {
  ImageArrays arrays(FollowLeptonica(job_), source_.data(), &on_device_);
  for (size_t i = 0; i < arrays.call.results.size(); ++i) {
    arrays.call.results[i].room = IsRead(i) ? arrays.call.results[i].room : nullptr;
  }
  backend.Run(arrays.call);
}

}  // namespace tessocl
