// SPDX-License-Identifier: Apache-2.0
//
// Decides how much work one launch of a kernel may have, from the speed of its earlier launches. A
// display driver resets a kernel that runs too long, so each launch must stay far below that time.

#ifndef TESSOCL_RUNTIME_PACER_H_
#define TESSOCL_RUNTIME_PACER_H_

#include <atomic>
#include <string>
#include <utility>

namespace tessocl {

// Costs are in rough multiply-adds. Only their proportions within one kernel matter.
class Pacer {
 public:
  // A fifth of the promised 100 ms, since speed varies with the data and with other users.
  static constexpr double kTargetSeconds = 0.02;

  explicit Pacer(std::string kernel = "") : kernel_(std::move(kernel)) {}

  const std::string& kernel() const { return kernel_; }
  // The cost that the next launch may have.
  double allowance() const { return allowance_; }

  // Timing costs the driver more than most launches do, so those that are surely short go without.
  bool WantsTime(double cost) const { return doubted_ || cost > allowance_ / 4; }
  // A launch that was not timed may have been too long.
  void Doubt() { doubted_ = true; }
  // The launch took from `least` to `most` seconds.
  void Record(double cost, double least, double most);

 private:
  std::string kernel_;
  // What a very slow device does in the target time.
  std::atomic<double> allowance_ = 2e6;
  std::atomic<bool> doubted_ = true;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_PACER_H_
