// SPDX-License-Identifier: Apache-2.0
//
// Stock's SoftmaxInPlace. A work-item does one time step, because the sum must go in index order.
//
// `rows` holds the inputs, `stride` apart. The outputs go after them, from `first_output`, with no
// gaps. Without `finish` they are the inputs as they came.

#define POWERS_OF(model) ((global const long*)((model) + 4 * TABLE_SIZE))

kernel void softmax(LAUNCH, uint items, global const uint* model, global float* rows, uint stride,
                    uint count, uint first_output, uint finish) {
  const size_t step = item_number(first_group);
  if (step >= items) {
    return;
  }
  global const float* inputs = rows + step * stride;
  global float* outputs = rows + first_output + step * count;
  if (!finish) {
    for (uint i = 0; i < count; ++i) {
      outputs[i] = inputs[i];
    }
    reach_end(tally, turns);
    return;
  }
  float highest = inputs[0];
  for (uint i = 1; i < count; ++i) {
    highest = inputs[i] > highest ? inputs[i] : highest;
  }
  float total = 0.0f;
  for (uint i = 0; i < count; ++i) {
    const float below = inputs[i] - highest;
    const float power = imitate_exp(POWERS_OF(model), below < -86.0f ? -86.0f : below);
    outputs[i] = power;
    total += power;
  }
  for (uint i = 0; i < count; ++i) {
    outputs[i] = exact_divide(outputs[i], total);
  }
  reach_end(tally, turns);
}

// For the self-test: a cell's step and a softmax's term, with no rounding to int8 that would hide a
// wrong last bit. A work-item replaces the first two of its five blocks of numbers.
kernel void try_arithmetic(LAUNCH, uint items, global const uint* model, global float* numbers) {
  const size_t item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global float* own = numbers + item * 5 * LANES;
  const real gates[4] = {load_block(0, own), load_block(1, own), load_block(2, own),
                         load_block(3, own)};
  real cell = load_block(4, own);
  store_block(advance_cell(model, gates, &cell), 0, own);
  for (uint lane = LANES; lane < 2 * LANES; ++lane) {
    own[lane] = exact_divide(imitate_exp(POWERS_OF(model), -10.0f * fabs(own[lane])), 37.0f);
  }
  reach_end(tally, turns);
}
