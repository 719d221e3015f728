// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/bench_jobs.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "runtime/bytes.h"
#include "runtime/log.h"
#include "tool/base/printing.h"
#include "tool/bench/bench_register.h"
#include "tool/bench/stock_variables.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSocket = "socket";
constexpr const char* kCacheHome = "XDG_CACHE_HOME";
constexpr size_t kPagesPerCore = 8;
constexpr double kMostTrialSeconds = 10;

std::string VersionOf(const std::string& program, const Variables& variables) {
  const std::string text = Capture({program, "--version"}, variables);
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string Duration(double seconds) {
  return seconds < 120    ? Decimal(std::max(seconds, 2.0), 0) + " seconds"
         : seconds < 7200 ? Decimal(seconds / 60, 0) + " minutes"
                          : Decimal(seconds / 3600, 1) + " hours";
}

JsonValue FormatsOf(const OutputDigest& outputs) {
  JsonValue formats = JsonValue::array();
  for (const auto& [format, hash] : outputs.exact()) {
    formats.push_back(format);
  }
  return formats;
}

}  // namespace

BenchJobs::BenchJobs(const BenchOptions& options, std::string device)
    : options_(options),
      device_(std::move(device)),
      pages_(options.pages),
      stock_variables_(StockVariables()),
      version_(VersionOf(options.tesseract, {})) {
  if (const std::string stock = VersionOf(options.stock, stock_variables_); stock != version_) {
    throw std::runtime_error("the stock program is '" + stock + "' and the patched one '" +
                             version_ + "'; give one of the same version with --stock");
  }
  const os::Scratch scratch;
  TesseractJob job = Job(options.tesseract, Feed::kList, 1);
  job.variables =
      VariablesFor(device_.empty() ? Setup::kHost : Setup::kDevice, Threads::kAllCores, scratch);
  const JobResult result = WarmUp(job);
  CheckAccepted(result.messages);
  warm_up_seconds_ = result.seconds;
}

JobResult BenchJobs::WarmUp(TesseractJob job) const {
  job.pages.resize(1);
  JobResult result = RunJob(job);
  if (result.totals.reports == 0) {
    throw std::runtime_error(
        options_.tesseract +
        " does not load the module; give the patched program with --tesseract");
  }
  return result;
}

std::string BenchJobs::Forecast(const std::vector<BenchMode>& modes) const {
  const std::optional<double> trial = TimeFirstPage(StockJob(Feed::kList, 1), kMostTrialSeconds);
  const double stock_page = trial.value_or(kMostTrialSeconds);
  // The warm-up may have compiled the kernels.
  const double own_page = std::min(warm_up_seconds_, stock_page / 2);
  std::set<std::pair<Feed, Document>> baselines;
  double seconds = 0;
  for (const BenchMode& mode : modes) {
    const size_t at_once = mode.stock_feed == Feed::kProcessPerCore ? options_.cores : 1;
    const size_t rounds = DivideUp(pages_.size() * Repeat(mode.stock_feed), at_once);
    const int stock_runs =
        baselines.emplace(mode.stock_feed, mode.document).second ? options_.stock_runs : 0;
    seconds += static_cast<double>(rounds) * (stock_runs * stock_page + options_.runs * own_page);
  }
  return std::string("expect ") + (trial ? "about " : "more than ") + Duration(seconds) +
         (pages_.size() > 1 ? ", if the other pages are like the first" : "");
}

int BenchJobs::Repeat(Feed stock_feed) const {
  if (stock_feed != Feed::kProcessPerCore) {
    return options_.repeat;
  }
  const auto enough = static_cast<int>(DivideUp(kPagesPerCore * options_.cores, pages_.size()));
  return options_.parallel_repeat > 0 ? options_.parallel_repeat
                                      : std::max(enough, options_.repeat);
}

TesseractJob BenchJobs::Job(const std::string& program, Feed feed, int repeat,
                            Document document) const {
  TesseractJob job;
  job.program = program;
  job.options = ArgumentsFor(options_.passed, document == Document::kToPdf);
  job.processes = feed == Feed::kProcessPerCore   ? options_.cores
                  : feed == Feed::kProcessAtATime ? 1
                                                  : 0;
  if (document != Document::kFromTiff) {
    job.pages = pages_.Files(repeat);
  } else if (feed != Feed::kList) {
    job.pages = pages_.Tiffs(repeat);
  } else {
    job.pages = {pages_.LongTiff(repeat)};
    job.processes = 1;
  }
  return job;
}

TesseractJob BenchJobs::StockJob(Feed feed, int repeat, Document document) const {
  TesseractJob job = Job(options_.stock, feed, repeat, document);
  job.variables = stock_variables_;
  return job;
}

Variables BenchJobs::VariablesFor(Setup setup, Threads threads, const os::Scratch& scratch) const {
  Variables variables;
  if (threads == Threads::kOne) {
    variables["OMP_THREAD_LIMIT"] = "1";
  } else if (threads == Threads::kAllCores) {
    variables["TESSERACT_THREADS"] = std::to_string(options_.cores);
  }
  // In strict mode, a failed device cannot pass for a slow one.
  switch (setup) {
    case Setup::kDevice:
      variables.insert({{"TESSERACT_OPENCL_DEVICE", device_}, {"TESSERACT_OPENCL_STRICT", "1"}});
      break;
    case Setup::kServer:
      variables.insert(
          {{"TESSERACT_OPENCL_SERVER", scratch / kSocket}, {"TESSERACT_OPENCL_STRICT", "1"}});
      break;
    case Setup::kHost:
      variables["TESSERACT_OPENCL_DEVICE"] = "off";
      break;
    case Setup::kEmptyCache:
      // Drivers have caches too.
      for (const char* name : {kCacheHome, "CUDA_CACHE_PATH", "POCL_CACHE_DIR"}) {
        variables[name] = scratch / "cache";
      }
      break;
    case Setup::kNothing:
      break;
  }
  return variables;
}

BenchJobs::Timing BenchJobs::Time(const TesseractJob& job, int runs, const os::Child* server) {
  Timing timing;
  std::vector<JobResult> results(runs);
  for (JobResult& result : results) {
    if (const auto cache = job.variables.find(kCacheHome); cache != job.variables.end()) {
      fs::remove_all(cache->second);
    }
    const double before = server != nullptr ? SecondsOutsideDriver(server->id()) : 0;
    result = RunJob(job);
    if (server != nullptr) {
      result.seconds = result.usage.cpu_seconds + SecondsOutsideDriver(server->id()) - before;
    }
    timing.seconds.push_back(result.seconds);
    timing.steady = timing.steady && result.outputs.exact() == results[0].outputs.exact();
  }
  std::sort(results.begin(), results.end(),
            [](const JobResult& a, const JobResult& b) { return a.seconds < b.seconds; });
  timing.median = results[results.size() / 2];
  return timing;
}

const BenchJobs::Timing& BenchJobs::Baseline(Feed feed, Document document) {
  Timing& timing = baselines_[{feed, document}];
  if (timing.seconds.empty()) {
    const TesseractJob job = StockJob(feed, Repeat(feed), document);
    Warn("running stock on " + std::to_string(job.pages.size()) + " page(s)");
    timing = Time(job, options_.stock_runs);
    if (timing.median.totals.reports > 0) {
      throw std::runtime_error(options_.stock +
                               " loads the module; give an unpatched program with --stock");
    }
    // Not the exact ones, where a header with no page would count.
    const OutputDigest::Hashes& outputs = timing.median.outputs.unnumbered();
    if (AllEmpty(outputs)) {
      throw std::runtime_error(options_.stock +
                               " wrote nothing to compare, with these pages and options");
    }
    if (document == Document::kToPdf && outputs.count("pdf") == 0) {
      throw std::runtime_error(options_.stock + " wrote no PDF with these options");
    }
  }
  return timing;
}

bool BenchJobs::SameAsStock(const BenchMode& mode, const OutputDigest& ours) {
  const OutputDigest& stock = Baseline(mode.stock_feed, mode.document).median.outputs;
  if (mode.feed == mode.stock_feed) {
    return ours.exact() == stock.exact();
  }
  if (ours.unnumbered() == stock.unnumbered()) {
    return true;
  }
  // Stock's own document can differ from its single pages: the legacy recogniser learns from page
  // to page, and a rare format numbers them in its own way.
  const int repeat = Repeat(mode.stock_feed);
  Warn("the document differs from stock's single pages, so stock now reads all " +
       std::to_string(pages_.size() * repeat) + " in one process, which is not timed");
  return !AllEmpty(ours.unnumbered()) &&
         ours.exact() == RunJob(StockJob(mode.feed, repeat, mode.document)).outputs.exact();
}

std::unique_ptr<os::Child> BenchJobs::StartServer(const os::Scratch& scratch) const {
  auto server = std::make_unique<os::Child>(
      os::Command{{options_.tool, "serve", "--device", device_, scratch / kSocket},
                  {},
                  scratch / "output",
                  scratch / "messages"});
  // It says so only once it listens.
  while (server->Running() &&
         os::ReadFile(scratch / "messages").find(scratch / kSocket) == std::string::npos) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return server;
}

JsonValue BenchJobs::Run(const BenchMode& mode) {
  const Timing& stock = Baseline(mode.stock_feed, mode.document);
  const os::Scratch scratch;
  TesseractJob job = Job(options_.tesseract, mode.feed, Repeat(mode.stock_feed), mode.document);
  const size_t pages = pages_.size() * Repeat(mode.stock_feed);
  job.variables = VariablesFor(mode.setup, mode.threads, scratch);
  std::unique_ptr<os::Child> server;
  if (mode.setup == Setup::kServer) {
    server = StartServer(scratch);
    WarmUp(job);
  }
  if (mode.host_time) {
    job.variables[kWatchVariable] = "phase";
  }
  const Timing ours = Time(job, options_.runs, mode.host_time ? server.get() : nullptr);

  JobResult before = stock.median;
  before.seconds = mode.host_time ? before.usage.cpu_seconds : before.seconds;
  const JobResult& after = ours.median;
  const ReportTotals& totals = after.totals;
  const bool same = SameAsStock(mode, after.outputs);
  return {{"mode", mode.name},
          {"pages", pages},
          {"stock_seconds", before.seconds},
          {"seconds", after.seconds},
          {"ratio", before.seconds / after.seconds},
          {"same", same && ours.steady && stock.steady},
          {"outputs", FormatsOf(before.outputs)},
          {"stock_pages_per_second", static_cast<double>(pages) / before.seconds},
          {"pages_per_second", static_cast<double>(pages) / after.seconds},
          {"stock_runs", stock.seconds},
          {"runs", ours.seconds},
          {"stock_cpu_seconds", before.usage.cpu_seconds},
          {"cpu_seconds", after.usage.cpu_seconds},
          {"stock_peak_mb", before.usage.peak_megabytes},
          {"peak_mb", after.usage.peak_megabytes},
          {"server_peak_mb", server ? JsonValue(server->Stop().peak_megabytes) : JsonValue()},
          {"device", totals.device.empty() ? JsonValue() : JsonValue(totals.device)},
          {"device_lines", totals.device_lines},
          {"host_lines", totals.host_lines},
          {"device_images", totals.device_images},
          {"host_images", totals.host_images},
          {"network_device_ms", totals.device_ms},
          {"network_host_ms", totals.host_ms},
          {"failures", totals.failures},
          {"phases", mode.host_time ? PhaseRows(after, pages) : JsonValue::array()}};
}

}  // namespace tessocl
