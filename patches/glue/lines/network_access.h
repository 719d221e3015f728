// SPDX-License-Identifier: Apache-2.0
//
// Gives our code access to the members of Tesseract's network classes that are not public. A patch
// makes NetworkAccess a friend of those classes.

#ifndef TESSOCL_GLUE_LINES_NETWORK_ACCESS_H_
#define TESSOCL_GLUE_LINES_NETWORK_ACCESS_H_

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <cstdint>
#include <utility>
#include <vector>

#include "convolve.h"
#include "fullyconnected.h"
#include "lstm.h"
#include "lstmrecognizer.h"
#include "reconfig.h"
#include "weightmatrix.h"

namespace tesseract {

// From hooks/lines.patch: the greys that a line's input is scaled between.
void FindBlackAndWhite(Image pix, float* black, float* white);

struct NetworkAccess {
  struct Training;

  static Network& Root(const LSTMRecognizer& recognizer) { return *recognizer.network_; }
  // The generator that the recognizer's own network draws from, as it is at the start of each line.
  static TRand& SeededGenerator(LSTMRecognizer& recognizer) {
    recognizer.SetRandomSeed();
    return recognizer.randomizer_;
  }

  static float Momentum(const LSTMRecognizer& recognizer) { return recognizer.momentum_; }
  static float AdamBeta(const LSTMRecognizer& recognizer) { return recognizer.adam_beta_; }

  static std::pair<int, int> Window(const Convolve& layer) {
    return {2 * layer.half_x_ + 1, 2 * layer.half_y_ + 1};
  }
  static std::pair<int, int> Window(const Reconfig& layer) {
    return {layer.x_scale_, layer.y_scale_};
  }

  static const WeightMatrix& Matrix(const FullyConnected& layer) { return layer.weights_; }
  static const WeightMatrix& Matrix(const LSTM& layer, LSTM::WeightType gate) {
    return layer.gate_weights_[gate];
  }

  static const GENERIC_2D_ARRAY<TFloat>& Floats(const WeightMatrix& matrix) { return matrix.wf_; }
  static const GENERIC_2D_ARRAY<int8_t>& Integers(const WeightMatrix& matrix) { return matrix.wi_; }
  static const std::vector<TFloat>& Scales(const WeightMatrix& matrix) { return matrix.scales_; }
  // The integers in the order in which the vector instructions read them.
  static const std::vector<int8_t>& Shaped(const WeightMatrix& matrix) { return matrix.shaped_w_; }
};

}  // namespace tesseract

#endif  // TESSOCL_GLUE_LINES_NETWORK_ACCESS_H_
