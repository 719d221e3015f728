// SPDX-License-Identifier: Apache-2.0
//
// What earlier runs on this machine have noted in the cache: which kernels are compiled, whether
// there was no device to use, and where a driver crashed. With that, `auto` can decide before it
// loads a driver.

#ifndef TESSOCL_SESSION_EARLIER_RUNS_H_
#define TESSOCL_SESSION_EARLIER_RUNS_H_

#include <functional>
#include <string>

#include "runtime/cache.h"

namespace tessocl {

// The programs that a job may need. kImages stands for those of the array stages too.
enum class Kernels { kImages, kIntegerNetwork, kFloatNetwork, kTraining };

constexpr Kernels NetworkKernels(bool integer) {
  return integer ? Kernels::kIntegerNetwork : Kernels::kFloatNetwork;
}

class EarlierRuns {
 public:
  explicit EarlierRuns(Cache cache);

  // The identity of the device for which the cache holds these kernels; empty if there is none.
  std::string WarmDevice(Kernels kernels) const;
  void SetWarmDevice(Kernels kernels, const std::string& identity) const;

  // Whether a run within the last day found nothing for `auto` to use. Times are Unix seconds.
  bool FoundNothing(double now) const;
  void SetFoundNothing(double now) const;
  void ForgetFoundNothing() const;

  // Runs a step in which a private server starts a driver or compiles. Throws Failure instead if
  // the server has died in that step twice in a row, unless `ending` said that it was meant to.
  void UnlessItCrashes(const std::string& step, const std::function<void()>& run,
                       const std::function<bool()>& ending) const;
  void ForgetCrashes() const;

 private:
  std::string WarmKey(Kernels kernels) const;

  Cache cache_;
  std::string fingerprint_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_EARLIER_RUNS_H_
