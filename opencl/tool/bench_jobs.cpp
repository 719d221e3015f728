// SPDX-License-Identifier: Apache-2.0

#include "tool/bench_jobs.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>
#include <thread>
#include <utility>

#include "image/pix.h"
#include "runtime/bytes.h"
#include "runtime/log.h"
#include "tool/printing.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSocket = "socket";
constexpr const char* kCacheHome = "XDG_CACHE_HOME";
constexpr size_t kPagesPerCore = 8;

// Returns the absolute path.
std::string CheckPage(const std::string& page) {
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(page.c_str(), "rb"), close);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + page);
  }
  int format = IFF_UNKNOWN;
  int count = 1;
  if (!fs::is_regular_file(page) || findFileFormatStream(file.get(), &format) != 0) {
    throw std::runtime_error(page + " is not an image");
  }
  // From a list, Tesseract would read only the first.
  if (L_FORMAT_IS_TIFF(format) && tiffGetCount(file.get(), &count) == 0 && count > 1) {
    throw std::runtime_error(page + " holds several pages; give one file for each");
  }
  std::string path = fs::absolute(page);
  if (path.find_first_of("\r\n") != std::string::npos) {
    throw std::runtime_error(Printable(page) + ": Tesseract's lists cannot hold a line break");
  }
  // Brings it into the system's file cache.
  os::ReadFile(path);
  return path;
}

// Compresses as scanners do.
void AppendToTiff(const std::string& page, const std::string& tiff) {
  const PixPtr image(pixRead(page.c_str()));
  const bool bilevel = image && pixGetDepth(image.get()) == 1;
  const PixPtr plain(bilevel ? pixClone(image.get()) : pixConvertTo8Or32(image.get(), L_CLONE, 0));
  if (!plain || pixWriteTiff(tiff.c_str(), plain.get(), bilevel ? IFF_TIFF_G4 : IFF_TIFF_JPEG,
                             fs::exists(tiff) ? "a" : "w") != 0) {
    throw std::runtime_error("cannot copy " + page + " into " + tiff);
  }
}

// Makes the job read one TIFF in place of a list, or a TIFF for each page.
void ReadFromTiff(TesseractJob& job, const os::Scratch& scratch) {
  if (job.processes == 0) {
    for (const std::string& page : std::exchange(job.pages, {scratch / "long.tif"})) {
      AppendToTiff(page, job.pages[0]);
    }
    job.processes = 1;
    return;
  }
  for (std::string& page : job.pages) {
    const std::string tiff = scratch / (Hash(BytesOf(page)) + ".tif");
    if (!fs::exists(tiff)) {
      AppendToTiff(page, tiff);
    }
    page = tiff;
  }
}

std::string VersionOf(const std::string& program) {
  const std::string text = Capture({program, "--version"});
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

BenchJobs::BenchJobs(const BenchOptions& options, std::string device)
    : options_(options), device_(std::move(device)), pages_(options.pages) {
  setMsgSeverity(L_SEVERITY_NONE);
  std::transform(pages_.begin(), pages_.end(), pages_.begin(), CheckPage);
  version_ = VersionOf(options.tesseract);
  if (const std::string stock = VersionOf(options.stock); stock != version_) {
    throw std::runtime_error("the stock program is '" + stock + "' and the patched one '" +
                             version_ + "'; give one of the same version with --stock");
  }
  const os::Scratch scratch;
  TesseractJob job = Job(options.tesseract, Feed::kList, 1);
  job.variables =
      VariablesFor(device_.empty() ? Setup::kHost : Setup::kDevice, Threads::kAllCores, scratch);
  WarmUp(job);
}

void BenchJobs::WarmUp(TesseractJob job) const {
  job.pages.resize(1);
  if (RunJob(job).totals.reports == 0) {
    throw std::runtime_error(
        options_.tesseract +
        " does not load the module; give the patched program with --tesseract");
  }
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
  job.pdf = document == Document::kToPdf;
  job.processes = feed == Feed::kProcessPerCore   ? options_.cores
                  : feed == Feed::kProcessAtATime ? 1
                                                  : 0;
  if (!options_.language.empty()) {
    job.options = {"-l", options_.language};
  }
  for (const std::string& parameter : options_.parameters) {
    job.options.insert(job.options.end(), {"-c", parameter});
  }
  for (int round = 0; round < repeat; ++round) {
    job.pages.insert(job.pages.end(), pages_.begin(), pages_.end());
  }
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

BenchJobs::Timing BenchJobs::Time(const TesseractJob& job, int runs) {
  Timing timing;
  std::vector<JobResult> results(runs);
  for (JobResult& result : results) {
    if (const auto cache = job.variables.find(kCacheHome); cache != job.variables.end()) {
      fs::remove_all(cache->second);
    }
    result = RunJob(job);
    timing.seconds.push_back(result.seconds);
    timing.steady = timing.steady && result.exact_outputs == results[0].exact_outputs;
  }
  std::sort(results.begin(), results.end(),
            [](const JobResult& a, const JobResult& b) { return a.seconds < b.seconds; });
  timing.median = results[results.size() / 2];
  return timing;
}

const BenchJobs::Timing& BenchJobs::Baseline(Feed feed, Document document) {
  Timing& timing = baselines_[{feed, document}];
  if (timing.seconds.empty()) {
    const os::Scratch scratch;
    TesseractJob job = Job(options_.stock, feed, Repeat(feed), document);
    if (document == Document::kFromTiff) {
      ReadFromTiff(job, scratch);
    }
    job.variables["OMP_THREAD_LIMIT"] = "1";
    Warn("running stock on " + std::to_string(job.pages.size()) + " page(s)");
    timing = Time(job, options_.stock_runs);
    if (timing.median.totals.reports > 0) {
      throw std::runtime_error(options_.stock +
                               " loads the module; give an unpatched program with --stock");
    }
  }
  return timing;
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
  const size_t pages = job.pages.size();
  if (mode.document == Document::kFromTiff) {
    ReadFromTiff(job, scratch);
  }
  job.variables = VariablesFor(mode.setup, mode.threads, scratch);
  std::unique_ptr<os::Child> server;
  if (mode.setup == Setup::kServer) {
    server = StartServer(scratch);
    WarmUp(job);
  }
  const Timing ours = Time(job, options_.runs);

  const JobResult& before = stock.median;
  const JobResult& after = ours.median;
  const ReportTotals& totals = after.totals;
  const bool same = mode.feed == mode.stock_feed
                        ? after.exact_outputs == before.exact_outputs
                        : after.unnumbered_outputs == before.unnumbered_outputs;
  return {{"mode", mode.name},
          {"pages", pages},
          {"stock_seconds", before.seconds},
          {"seconds", after.seconds},
          {"ratio", before.seconds / after.seconds},
          {"same", same && ours.steady && stock.steady},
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
          {"failures", totals.failures}};
}

}  // namespace tessocl
