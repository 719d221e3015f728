// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/bench_training.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "tool/bench/stock_variables.h"
#include "training/job.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

}  // namespace

BenchTraining::BenchTraining(const BenchOptions& options, std::string device)
    : options_(options), device_(std::move(device)) {
  const auto is_lines = [](const std::string& file) {
    return fs::path(file).extension() == ".lstmf" && fs::is_regular_file(file);
  };
  if (options.model.empty() || options.pages.empty() ||
      !std::all_of(options.pages.begin(), options.pages.end(), is_lines)) {
    throw std::runtime_error("training and evaluation need --model, and .lstmf files as the pages");
  }
  WriteList(options.pages, scratch_ / "list");
  Capture({Beside(options.stock, "combine_tessdata"), "-e", options.model, scratch_ / "base.lstm"},
          StockVariables());
}

// Messages name the outputs, so all runs write to one place.
BenchTraining::Result BenchTraining::RunOnce(const std::string& tesseract, bool trains,
                                             Variables variables, int iterations) const {
  const fs::path folder = scratch_ / "outputs";
  fs::remove_all(folder);
  fs::remove(scratch_ / "report");
  fs::create_directory(folder);
  os::Command command{{}, std::move(variables), folder / "out.stdout", folder / "out.stderr"};
  if (trains) {
    command.arguments = {Beside(tesseract, "lstmtraining"),
                         "--continue_from",
                         scratch_ / "base.lstm",
                         "--traineddata",
                         options_.model,
                         "--train_listfile",
                         scratch_ / "list",
                         "--model_output",
                         (folder / "out").string(),
                         "--max_iterations",
                         std::to_string(iterations)};
  } else {
    command.arguments = {Beside(tesseract, "lstmeval"), "--model", options_.model,
                         "--eval_listfile", scratch_ / "list"};
  }
  Isolate(command, scratch_ / "report");
  Result result;
  const Stopwatch stopwatch;
  result.usage = os::Child(std::move(command)).Wait();
  result.seconds = stopwatch.Milliseconds() / 1000;
  result.outputs.Add(folder);
  result.report = os::ReadFile(scratch_ / "report");
  return result;
}

BenchTraining::Result BenchTraining::Median(const std::string& tesseract, bool trains,
                                            const Variables& variables, int runs) const {
  std::vector<Result> results(runs);
  std::generate(results.begin(), results.end(),
                [&] { return RunOnce(tesseract, trains, variables, options_.iterations); });
  std::sort(results.begin(), results.end(),
            [](const Result& a, const Result& b) { return a.seconds < b.seconds; });
  for (const Result& result : results) {
    if (result.outputs.exact() != results[0].outputs.exact()) {
      throw std::runtime_error("the runs beside " + tesseract + " differ from each other");
    }
  }
  return results[results.size() / 2];
}

// Tesseract's regions ask for four threads, or for eight.
const BenchTraining::Result& BenchTraining::Baseline(bool trains) {
  Result& best = baselines_[trains];
  if (best.threads != 0) {
    return best;
  }
  for (const int threads : std::set{1, std::min(options_.cores, 4), std::min(options_.cores, 8)}) {
    Warn("running stock on " + std::to_string(threads) + " thread(s)");
    Variables variables = StockVariables();
    variables["OMP_THREAD_LIMIT"] = std::to_string(threads);
    const Result result = Median(options_.stock, trains, variables, options_.stock_runs);
    if (!result.report.empty()) {
      throw std::runtime_error("the training tools beside " + options_.stock +
                               " load the module; give an unpatched program with --stock");
    }
    if (best.threads == 0 || result.seconds < best.seconds) {
      best = result;
      best.threads = threads;
    }
  }
  return best;
}

JsonValue BenchTraining::Run(const TrainingMode& mode) {
  // In strict mode, a failed device cannot pass for a slow one.
  const Variables variables = {{"TESSERACT_THREADS", std::to_string(options_.cores)},
                               {"TESSERACT_OPENCL_DEVICE", mode.on_device ? device_ : "off"},
                               {"TESSERACT_OPENCL_STRICT", mode.on_device ? "1" : ""}};
  if (RunOnce(options_.tesseract, mode.trains, variables, 1).report.empty()) {
    throw std::runtime_error("the training tools beside " + options_.tesseract +
                             " do not load the module; give the patched program with --tesseract");
  }
  const Result& stock = Baseline(mode.trains);
  const Result ours = Median(options_.tesseract, mode.trains, variables, options_.runs);
  const JsonValue stage =
      JsonValue::parse(ours.report).at("stages").at(mode.trains ? training::kStageName : "network");
  return {{"mode", mode.name},
          {"lines", stage.at("device").get<int64_t>() + stage.at("host").get<int64_t>()},
          {"stock_threads", stock.threads},
          {"stock_seconds", stock.seconds},
          {"seconds", ours.seconds},
          {"ratio", stock.seconds / ours.seconds},
          {"same", ours.outputs.exact() == stock.outputs.exact()},
          {"stock_peak_mb", stock.usage.peak_megabytes},
          {"peak_mb", ours.usage.peak_megabytes},
          {"device_lines", stage.at("device")}};
}

}  // namespace tessocl
