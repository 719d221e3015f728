// SPDX-License-Identifier: Apache-2.0
//
// Runs whole jobs for `bench`, in the patched Tesseract and in the stock one, and compares their
// times and outputs. This process loads no driver for them.

#ifndef TESSOCL_TOOL_BENCH_JOBS_H_
#define TESSOCL_TOOL_BENCH_JOBS_H_

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/json.h"
#include "tool/base/tesseract.h"
#include "tool/bench/bench.h"
#include "tool/bench/bench_modes.h"
#include "tool/bench/bench_pages.h"

namespace tessocl {

class BenchJobs {
 public:
  // Checks the pages and the programs, and warms the caches. `device` is a device's number, or
  // empty if no mode will use one.
  BenchJobs(const BenchOptions& options, std::string device);

  const std::string& version() const { return version_; }

  // A sentence on how long the modes will take. It gives stock a few seconds on the first page.
  std::string Forecast(const std::vector<BenchMode>& modes) const;

  // Returns the mode's row of the results.
  JsonValue Run(const BenchMode& mode);

 private:
  struct Timing {
    JobResult median;
    std::vector<double> seconds;
    bool steady = true;  // Whether all runs gave the same outputs.
  };

  TesseractJob Job(const std::string& program, Feed feed, int repeat,
                   Document document = Document::kPlain) const;
  TesseractJob StockJob(Feed feed, int repeat, Document document = Document::kPlain) const;
  Variables VariablesFor(Setup setup, Threads threads, const os::Scratch& scratch) const;
  int Repeat(Feed stock_feed) const;
  const Timing& Baseline(Feed feed, Document document);
  bool SameAsStock(const BenchMode& mode, const OutputDigest& ours);
  JobResult WarmUp(TesseractJob job) const;
  std::unique_ptr<os::Child> StartServer(const os::Scratch& scratch) const;
  // With a server, the seconds are the processor time of the job and the server, outside the
  // driver.
  static Timing Time(const TesseractJob& job, int runs, const os::Child* server = nullptr);

  const BenchOptions& options_;
  const std::string device_;
  const BenchPages pages_;
  const Variables stock_variables_;
  std::string version_;
  double warm_up_seconds_ = 0;
  std::map<std::pair<Feed, Document>, Timing> baselines_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_JOBS_H_
