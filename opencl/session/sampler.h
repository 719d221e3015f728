// SPDX-License-Identifier: Apache-2.0
//
// Spot checks of a device during a job. The CPU computes a random sample of the device's results
// again, and compares them. That takes at most 1% of the process's processor time.

#ifndef TESSOCL_SESSION_SAMPLER_H_
#define TESSOCL_SESSION_SAMPLER_H_

#include <array>
#include <functional>
#include <mutex>
#include <random>

#include "native/native_backend.h"

namespace tessocl {

// Any thread may call any function.
class Sampler {
 public:
  // An image costs as much as many lines, so each kind of work saves up by itself.
  enum Account { kImages, kLines, kAccounts };

  explicit Sampler(std::function<double()> processor_seconds);

  // Takes that much from the account, if it is there.
  bool Afford(Account account, double milliseconds);
  // Runs work that was afforded, and charges what it takes beyond that.
  void Spend(Account account, double afforded, const std::function<void()>& work);

  // `run` gives the call to a device. The sample is computed while that works. Throws WrongResult
  // if they differ.
  void RunChecked(Call& call, const std::function<void()>& run);
  void DropUnusedModels() { host_.DropUnusedModels(); }

 private:
  double ChooseLines(const Call& call, std::vector<int32_t>& sizes);

  const std::function<double()> processor_seconds_;
  native::NativeBackend host_{native::NativeBackend::BestSet()};
  std::mutex mutex_;
  double last_seconds_;
  // In milliseconds. The first line also has to pack its model.
  std::array<double, kAccounts> credit_ = {0, -3};
  std::minstd_rand random_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_SAMPLER_H_
