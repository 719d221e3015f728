// SPDX-License-Identifier: Apache-2.0
//
// After how many lines `tesseract-opencl train` pauses to save its state. The patched trainer needs
// to know that too, so that a run with pauses gives the same model as one without.

#ifndef TESSOCL_COMMON_TRAINING_PAUSES_H_
#define TESSOCL_COMMON_TRAINING_PAUSES_H_

#include <algorithm>

namespace tessocl {

// Stock's trainer looks at its weights after each round of so many lines. A pause between two
// rounds leaves no trace.
constexpr int kRound = 100;

// The pause after the one at `iterations`. A kill costs at most 5,000 lines, or a quarter of all.
constexpr int PauseAfter(int iterations) {
  return iterations + std::clamp(iterations / 4 / kRound * kRound, kRound, 5000);
}

}  // namespace tessocl

#endif  // TESSOCL_COMMON_TRAINING_PAUSES_H_
