// SPDX-License-Identifier: Apache-2.0
//
// A sample model as libtesseract would hand it over.

#ifndef TESSOCL_TESTS_SUPPORT_NETWORK_H_
#define TESSOCL_TESTS_SUPPORT_NETWORK_H_

#include "network/arithmetic.h"
#include "network/samples.h"

namespace tessocl {

template <bool kInteger>
const ModelPtr& SmallModel() {
  static const ModelPtr model = [] {
    SampleShape shape;
    shape.integer = kInteger;
    shape.height = 9;
    shape.column_units = 16;
    shape.line_units = {-16};
    shape.outputs = 12;
    shape.rounding.dot_order = kInteger ? DotOrder::kSequential : DotOrder::kSixteenFused;
    shape.max_width = 400;
    return SampleModel(shape, 1);
  }();
  return model;
}

template <bool kInteger>
TessOclNetwork CallersNetwork() {
  TessOclNetwork network = SmallModel<kInteger>()->network();
  network.arithmetic = {
      [](float x) { return Tanh(SmallModel<kInteger>()->network(), false, x); },
      [](float x) { return Logistic(SmallModel<kInteger>()->network(), false, x); },
      [](float state, float forget, float input, float gate) {
        return state * forget + input * gate;
      },
      [](const float* u, const float* v, int n) {
        return Dot(SmallModel<kInteger>()->rounding().dot_order, u, v, n);
      },
      [](int count, float* values) { Softmax(values, count); }};
  return network;
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_SUPPORT_NETWORK_H_
