// SPDX-License-Identifier: Apache-2.0
//
// A line's way forward or back as data, and what can carry it out.

#ifndef TESSOCL_TRAINING_JOB_H_
#define TESSOCL_TRAINING_JOB_H_

#include <cstddef>
#include <variant>
#include <vector>

namespace tessocl::training {

#include "oclkernels/training_steps.cl"

using Step =
    std::variant<CutTaps, Multiply, Pool, Unpool, Advance, Retrace, Transpose, SumRows, Update>;

constexpr const char* kStageName = "training";

constexpr int kPadding = 16;
constexpr int kTaps = 9;

constexpr int RowAt(Rows rows, int row) {
  return rows.at + row * rows.stride;
}

// The products of one step of an LSTM, for `count` sequences from `first` on.
Multiply ProductOf(const Advance& advance, int first, int count, int step);
// Those that bring the errors of the step after this one.
Multiply ProductOf(const Retrace& retrace, int first, int count, int step);

struct Job {
  size_t floats = 0;  // The arena's size. If it has to grow, it keeps only the state.
  int input_at = 0;
  std::vector<float> input;
  std::vector<Step> steps;
  int output_at = 0;
  size_t output_count = 0;
};

// It owns an arena, which starts with the state of the training.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual void Load(const std::vector<float>& state) = 0;
  // Returns the job's output.
  virtual std::vector<float> Run(const Job& job) = 0;
  virtual std::vector<float> Save() = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_JOB_H_
