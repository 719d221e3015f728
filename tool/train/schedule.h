// SPDX-License-Identifier: Apache-2.0
//
// When training pauses to be saved and tested, and when it ends. All of it is counted in lines and
// none in seconds, so that the result is the same on any machine and after any interruption.

#ifndef TESSOCL_TOOL_TRAIN_SCHEDULE_H_
#define TESSOCL_TOOL_TRAIN_SCHEDULE_H_

#include <cstddef>
#include <optional>
#include <vector>

namespace tessocl::train {

// Error rates are in percent.
struct Point {
  int iterations = 0;
  std::optional<double> training_error = {};
  std::optional<double> held_back_error = {};
};

// It begins with the error before training.
using Curve = std::vector<Point>;

class Schedule {
 public:
  explicit Schedule(size_t held_back_lines) : held_back_lines_(held_back_lines) {}

  bool IsTestDue(const Curve& curve, int iterations) const;
  // Where training ends, unless the held-back error falls before then.
  int End(const Curve& curve) const;

 private:
  bool IsTestDue(int last_test, int iterations) const;

  size_t held_back_lines_;
};

// The point after training with the least held-back error; the last, if several have it. Null if
// there is none.
const Point* Best(const Curve& curve);

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_SCHEDULE_H_
