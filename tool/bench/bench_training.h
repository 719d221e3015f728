// SPDX-License-Identifier: Apache-2.0
//
// The patched `lstmtraining` and `lstmeval`, timed against stock's. Each lies beside its
// `tesseract`.

#ifndef TESSOCL_TOOL_BENCH_TRAINING_H_
#define TESSOCL_TOOL_BENCH_TRAINING_H_

#include <map>
#include <string>

#include "runtime/json.h"
#include "tool/base/tesseract.h"
#include "tool/bench/bench.h"
#include "tool/bench/bench_modes.h"

namespace tessocl {

class BenchTraining {
 public:
  // `device` is a device's number, or empty if no mode will use one.
  BenchTraining(const BenchOptions& options, std::string device);

  // Returns the mode's row of the results.
  JsonValue Run(const TrainingMode& mode);

 private:
  struct Result {
    double seconds = 0;
    os::Usage usage;
    OutputDigest outputs;  // The messages too.
    std::string report;
    int threads = 0;
  };

  Result RunOnce(const std::string& tesseract, bool trains, Variables variables,
                 int iterations) const;
  Result Median(const std::string& tesseract, bool trains, const Variables& variables,
                int runs) const;
  const Result& Baseline(bool trains);

  const BenchOptions& options_;
  const std::string device_;
  const os::Scratch scratch_;
  std::map<bool, Result> baselines_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_TRAINING_H_
