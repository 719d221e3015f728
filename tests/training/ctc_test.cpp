// SPDX-License-Identifier: Apache-2.0
//
// The errors that a step learns from, against a list of all paths in double precision. The kernels
// share their source with the host, so comparing those two would miss a wrong rule.

#include "training/ctc.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace tessocl::training {
namespace {

constexpr int kClasses = 4;
constexpr int kNull = 3;

using Table = std::vector<std::vector<double>>;

Codes WithNulls(const std::vector<int>& text) {
  Codes codes = {kNull};
  for (const int code : text) {
    codes.insert(codes.end(), {code, kNull});
  }
  return codes;
}

struct Found {
  Table errors;
  std::vector<float> summary;
};

Found ErrorsOf(const Table& inputs, const Codes& codes) {
  const auto steps = static_cast<int>(inputs.size());
  const auto places = static_cast<int>(codes.size());
  Text text = TextOf(places, kClasses, steps);
  text.rows = {0, kClasses};
  text.codes = steps * kClasses;
  text.summary = text.codes + 2 * places;
  text.weights = text.summary + 2 * steps;
  text.shares = text.weights + 2 * places * (steps + 2);
  text.totals = text.shares + places * steps;
  std::vector<float> arena(text.totals + places + 1, NAN);
  for (int time = 0; time < steps; ++time) {
    std::copy(inputs[time].begin(), inputs[time].end(), &arena[RowAt(text.rows, time)]);
  }
  WriteCodes(codes, &arena[text.codes]);
  RunOnHost(Soften{text}, arena.data());
  RunOnHost(Align{text}, arena.data());
  RunOnHost(Compare{text}, arena.data());
  Found found{{}, {&arena[text.summary], &arena[text.weights]}};
  for (int time = 0; time < steps; ++time) {
    found.errors.emplace_back(&arena[RowAt(text.rows, time)], &arena[RowAt(text.rows, time + 1)]);
  }
  return found;
}

Table Softmax(Table rows) {
  for (std::vector<double>& row : rows) {
    std::transform(row.begin(), row.end(), row.begin(), [](double x) { return std::exp(x); });
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    std::transform(row.begin(), row.end(), row.begin(), [&](double x) { return x / total; });
  }
  return rows;
}

int Best(const std::vector<double>& row) {
  return static_cast<int>(std::max_element(row.begin(), row.end()) - row.begin());
}

double WeightOfEvenPace(const Table& outputs, const std::vector<int>& text) {
  std::map<int, int> read;
  for (size_t time = 0; time < outputs.size(); ++time) {
    read[Best(outputs[time])] += time == 0 || Best(outputs[time]) != Best(outputs[time - 1]);
  }
  int score = 0;
  for (int code = 0; code < kNull; ++code) {
    const auto due = static_cast<int>(std::count(text.begin(), text.end(), code));
    score += due == 0 ? 0 : std::min(read[code], due) - std::max(read[code] - due, 0);
  }
  return std::pow(1e-12, std::max(score, 1) / static_cast<double>(text.size()));
}

// Tries every rising sequence of places, and keeps those that spell the text.
Table SharesOf(const Table& outputs, const std::vector<int>& text) {
  const Codes codes = WithNulls(text);
  const size_t steps = outputs.size();
  const double pace = static_cast<double>(steps) / static_cast<double>(codes.size());
  const double even = WeightOfEvenPace(outputs, text);
  Table shares(steps, std::vector<double>(codes.size()));
  std::vector<bool> moves(steps + codes.size() - 1);
  std::fill(moves.begin() + static_cast<int>(steps), moves.end(), true);
  do {
    std::vector<size_t> path;
    std::vector<int> spelt;
    double weight = 1;
    for (size_t i = 0, place = 0; i < moves.size(); ++i) {
      if (moves[i]) {
        ++place;
        continue;
      }
      const double off = std::abs(static_cast<double>(path.size()) + 0.5 -
                                  (static_cast<double>(place) + 0.5) * pace);
      const double reach = std::max(place % 2 == 0 ? pace : pace / 2, 1.0);
      weight *= outputs[path.size()][codes[place]] + even * std::max(1 - off / reach, 0.0);
      if (place % 2 == 1 && (path.empty() || codes[path.back()] != codes[place])) {
        spelt.push_back(codes[place]);
      }
      path.push_back(place);
    }
    for (size_t time = 0; spelt == text && time < steps; ++time) {
      shares[time][path[time]] += weight;
    }
  } while (std::next_permutation(moves.begin(), moves.end()));
  return shares;
}

Table TargetsOf(const Table& shares, const Codes& codes) {
  Table targets(shares.size(), std::vector<double>(kClasses));
  for (size_t place = 0; place < codes.size(); ++place) {
    double total = 1e-300;
    for (const std::vector<double>& row : shares) {
      total += row[place];
    }
    for (size_t time = 0; time < shares.size(); ++time) {
      double& target = targets[time][codes[place]];
      target = std::max(target, shares[time][place] / total);
    }
  }
  for (std::vector<double>& row : targets) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    std::transform(row.begin(), row.end(), row.begin(), [&](double x) { return x / total; });
  }
  return targets;
}

TEST(Targets, AreThoseOfAllPaths) {
  std::mt19937 random(1);
  int compared = 0;
  for (int round = 0; round < 300; ++round) {
    std::vector<int> text(1 + random() % 3);
    std::generate(text.begin(), text.end(), [&] { return random() % kNull; });
    Table inputs(1 + random() % 7, std::vector<double>(kClasses));
    for (std::vector<double>& row : inputs) {
      std::generate(row.begin(), row.end(), [&] { return 2e-4 * (random() % 10000); });
    }
    const Table outputs = Softmax(inputs);
    const Table shares = SharesOf(outputs, text);
    const bool has_path = std::accumulate(shares[0].begin(), shares[0].end(), 0.0) > 0;
    ASSERT_EQ(HasPath(WithNulls(text), kClasses, inputs.size()), has_path) << round;
    if (!has_path) {
      continue;
    }
    ++compared;
    const Table targets = TargetsOf(shares, WithNulls(text));
    const Found found = ErrorsOf(inputs, WithNulls(text));
    for (size_t time = 0; time < inputs.size(); ++time) {
      double worst = 0;
      for (int code = 0; code < kClasses; ++code) {
        const double error = targets[time][code] - outputs[time][code];
        ASSERT_NEAR(found.errors[time][code], error, 1e-3) << round << " at " << time;
        worst = std::max(worst, std::abs(error));
      }
      EXPECT_EQ(found.summary[2 * time], Best(outputs[time]));
      EXPECT_NEAR(found.summary[2 * time + 1], worst, 1e-3);
    }
  }
  EXPECT_GT(compared, 150);
}

// All codes are read, so an even pace does not count. The only path weighs about 10^-1200.
TEST(Targets, OfALongLineThatIsReadInTheWrongOrderAreItsText) {
  constexpr int kSteps = 200;
  std::vector<int> text;
  Table inputs(kSteps, std::vector<double>(kClasses));
  for (int time = 0; time < kSteps; ++time) {
    text.push_back(time % 2 == 1 ? 1 : time < kSteps / 2 ? 0 : 2);
    inputs[time][2 - text[time]] = 90;
  }
  const Found found = ErrorsOf(inputs, WithNulls(text));
  for (int time = 0; time < kSteps; time += 2) {
    ASSERT_NEAR(found.errors[time][text[time]], 1, 1e-3) << time;
    ASSERT_NEAR(found.errors[time][2 - text[time]], -1, 1e-3) << time;
  }
}

TEST(Targets, PushNoClassFurtherThatIsAlreadyUnlikely) {
  EXPECT_EQ(ErrorsOf(Table(3, {0, -50, 0, 0}), WithNulls({0})).errors[1][1], 0);
}

TEST(Targets, NeedCodesOfTheModelBetweenNulls) {
  for (const Codes& codes : {Codes{}, {3}, {3, 0}, {3, 4, 3}, {3, -1, 3}, {3, 3, 3}, {3, 0, 2}}) {
    EXPECT_FALSE(HasPath(codes, kClasses, 9)) << testing::PrintToString(codes);
  }
}

}  // namespace
}  // namespace tessocl::training
