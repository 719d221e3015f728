// SPDX-License-Identifier: Apache-2.0
//
// A job lists the steps that take some lines forward or back through a network. The kernels and the
// host run the same list, each on an Arena of its own.

#ifndef TESSOCL_TRAINING_JOB_H_
#define TESSOCL_TRAINING_JOB_H_

#include <cstddef>
#include <variant>
#include <vector>

#include "runtime/bytes.h"

namespace tessocl::training {

#include "oclkernels/training_steps.cl"

using Step = std::variant<CutTaps, Multiply, Pool, Unpool, Advance, Retrace, Transpose, SumRows,
                          Update, Soften, Align, Compare>;

// Steps of one kind, of which none needs another's results: the same step for each of several
// lines. A device takes them in one launch.
using Wave = std::vector<Step>;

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
  std::vector<Wave> waves;
  int output_at = 0;
  size_t output_count = 0;
  // So many waves at the end leave the output as it is. A device works on them after it has gone.
  size_t later_waves = 0;
};

// The floats that the steps work on, and what runs the steps. They start with the training's state.
class Arena {
 public:
  virtual ~Arena() = default;

  // Lines go through together as long as they need no more floats than this.
  virtual size_t room() const { return 0; }
  virtual void Load(Bytes state) = 0;
  // Returns the job's output. Its later waves may still be running, and fail the next call.
  virtual std::vector<float> Run(const Job& job) = 0;
  virtual void Save(MutableBytes state) = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_JOB_H_
