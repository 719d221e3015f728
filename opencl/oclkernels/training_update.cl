// SPDX-License-Identifier: Apache-2.0
//
// The one step of training that needs more than single precision. It follows training.cl.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// WeightMatrix::Update. An item is one weight.
kernel void update(LAUNCH, TRAINING) {
  STEP(Update);
  const int item = OWN_ITEM;
  if (item < items) {
    global float* const own = all + step.weights + item;
    const float gradient = own[3 * step.plane];
    float weight = own[0];
    float change = own[step.plane];
    if (step.adam) {
      const float square = cell_multiply_add(own[2 * step.plane], step.beta,
                                             (1.0f - step.beta) * gradient * gradient);
      own[2 * step.plane] = square;
      change = change * step.momentum + gradient * step.rate;
      weight = (float)(weight + change / (sqrt((double)square) + step.epsilon));
    } else {
      change += gradient * step.rate;
      weight = step.momentum > 0.0f ? weight + change : weight;
      change = step.momentum >= 0.0f ? change * step.momentum : change;
    }
    own[0] = weight;
    own[step.plane] = change;
    if (!(fabs(weight) <= step.limit)) {
      atomic_xchg(all + step.alarm, 1.0f);
    }
  }
  reach_end(tally, turns);
}
