// SPDX-License-Identifier: Apache-2.0
//
// Measures the time that has passed since the stopwatch was made.

#ifndef TESSOCL_RUNTIME_STOPWATCH_H_
#define TESSOCL_RUNTIME_STOPWATCH_H_

#include <chrono>

namespace tessocl {

class Stopwatch {
 public:
  double Milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_STOPWATCH_H_
