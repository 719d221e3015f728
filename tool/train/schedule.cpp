// SPDX-License-Identifier: Apache-2.0

#include "tool/train/schedule.h"

#include <algorithm>
#include <functional>

#include "tool/train/train.h"

namespace tessocl::train {
namespace {

// Reading a line costs far less than to learn it.
constexpr size_t kLinesPerTestedLine = 2;

constexpr int kTestsWithoutGain = 3;
constexpr int kLeastPatience = 1000;
// A network that cannot read yet shows no gain for thousands of lines, or tens of thousands.
constexpr double kBeginnersError = 50;
constexpr int kBeginnersPatience = 50000;

template <typename Better>
const Point* Least(const Curve& curve, Better better) {
  const Point* least = nullptr;
  for (const Point& point : curve) {
    if (point.iterations > 0 && point.held_back_error &&
        (least == nullptr || better(point.held_back_error, least->held_back_error))) {
      least = &point;
    }
  }
  return least;
}

}  // namespace

bool Schedule::IsTestDue(int last_test, int iterations) const {
  return static_cast<size_t>(iterations - last_test) >= kLinesPerTestedLine * held_back_lines_;
}

bool Schedule::IsTestDue(const Curve& curve, int iterations) const {
  const auto last = std::find_if(curve.rbegin(), curve.rend(),
                                 [](const Point& point) { return point.held_back_error; });
  return IsTestDue(last->iterations, iterations);
}

int Schedule::End(const Curve& curve) const {
  const Point* const fallen = Least(curve, std::less<>());
  const Point& gain = fallen != nullptr ? *fallen : curve.front();
  const int patience =
      std::max(gain.iterations / 2,
               gain.held_back_error > kBeginnersError ? kBeginnersPatience : kLeastPatience);
  int last_test = gain.iterations;
  for (int tests = 0, pause = last_test;
       (tests < kTestsWithoutGain || last_test - gain.iterations < patience) &&
       last_test < kMostIterations;) {
    pause = PauseAfter(pause);
    if (IsTestDue(last_test, pause)) {
      last_test = pause;
      ++tests;
    }
  }
  return last_test;
}

const Point* Best(const Curve& curve) {
  return Least(curve, std::less_equal<>());
}

}  // namespace tessocl::train
