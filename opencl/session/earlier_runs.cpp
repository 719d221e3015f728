// SPDX-License-Identifier: Apache-2.0

#include "session/earlier_runs.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "common/settings.h"
#include "image/stages.h"
#include "network/variants.h"
#include "runtime/drivers.h"
#include "training/kernels.h"

namespace tessocl {
namespace {

constexpr const char* kWarm = "warm";
constexpr const char* kNothing = "nothing";
constexpr const char* kCrashes = "crashes";

// A card may be added, or its kernel module loaded, with no change to the fingerprint.
constexpr double kNothingLastsSeconds = 24 * 60 * 60;

}  // namespace

EarlierRuns::EarlierRuns(Cache cache)
    : cache_(std::move(cache)), fingerprint_(DriverFingerprint()) {}

std::string EarlierRuns::WarmKey(Kernels kernels) const {
  // The portable source stands for all variants: a new release changes the version.
  const DeviceInfo any;
  const ProgramSource source =
      kernels == Kernels::kImages ? ImageProgramSource(any)
      : kernels == Kernels::kTraining
          ? training::SourceFor(any, {}, {false})
          : NetworkProgramSource(any, "portable", {kernels == Kernels::kIntegerNetwork});
  return fingerprint_ + "\n" PACKAGE_VERSION "\n" + GetSettings().variant + "\n" +
         std::to_string(static_cast<int>(kernels)) + source.Key(any);
}

std::string EarlierRuns::WarmDevice(Kernels kernels) const {
  return cache_.Load(kWarm, WarmKey(kernels)).value_or("");
}

void EarlierRuns::SetWarmDevice(Kernels kernels, const std::string& identity) const {
  if (WarmDevice(kernels) != identity) {
    cache_.Store(kWarm, WarmKey(kernels), identity);
  }
}

bool EarlierRuns::FoundNothing(double now) const {
  const std::string text = cache_.Load(kNothing, fingerprint_).value_or("");
  int64_t then = 0;
  std::from_chars(text.data(), text.data() + text.size(), then);
  return then > 0 && std::abs(now - static_cast<double>(then)) < kNothingLastsSeconds;
}

void EarlierRuns::SetFoundNothing(double now) const {
  cache_.Store(kNothing, fingerprint_, std::to_string(std::llround(now)));
}

void EarlierRuns::UnlessItCrashes(const std::string& step, const std::function<void()>& run,
                                  const std::function<bool()>& ending) const {
  const std::string key = fingerprint_ + "\n" + GetSettings().variant + "\n" + step;
  const std::string crashes = cache_.Load(kCrashes, key).value_or("");  // A letter for each.
  if (crashes.size() >= 2) {
    throw Failure(
        "the driver has crashed or hung there twice in a row, so it is skipped; run "
        "'tesseract-opencl selftest' to try again");
  }
  try {
    run();
  } catch (const Hangup&) {
    cache_.Store(kCrashes, key, ending() ? crashes : crashes + "x");
    throw;
  }
  if (!crashes.empty()) {
    cache_.Store(kCrashes, key, "");
  }
}

void EarlierRuns::ForgetCrashes() const {
  cache_.RemoveAll(kCrashes);
}

void EarlierRuns::ForgetFoundNothing() const {
  cache_.RemoveAll(kNothing);
}

}  // namespace tessocl
