// SPDX-License-Identifier: Apache-2.0
//
// The network's softmax, with the bits of Tesseract's SoftmaxInPlace. A work-item does a whole time
// step, because the sum must be taken in index order.
//
// `rows` holds the steps' inputs, `stride` apart. The outputs go after them, from `first_output`,
// with no gaps. Without `finish` they are just a copy of the inputs, and Tesseract applies its own
// softmax.

#define POWERS_OF(model) ((global const long*)((model) + 4 * TABLE_SIZE))

INLINE float highest_of(global const float* inputs, uint count) {
  float highest = inputs[0];
  for (uint i = 1; i < count; ++i) {
    highest = inputs[i] > highest ? inputs[i] : highest;
  }
  return highest;
}

INLINE float power_of(global const uint* model, float below) {
  return imitate_exp(POWERS_OF(model), below < -86.0f ? -86.0f : below);
}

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
  const float highest = highest_of(inputs, count);
  float total = 0.0f;
  for (uint i = 0; i < count; ++i) {
    const float power = power_of(model, inputs[i] - highest);
    outputs[i] = power;
    total += power;
  }
  for (uint i = 0; i < count; ++i) {
    outputs[i] = exact_divide(outputs[i], total);
  }
  reach_end(tally, turns);
}

// The same, but a step's output is a TessOclRank. Dividing keeps the order but may make ties, which
// show among the three highest. The other fields of an unranked step are 0.
kernel void rank_steps(LAUNCH, uint items, global const uint* model, global float* rows,
                       uint stride, uint count, uint first_output, global const uint* batch,
                       uint line_count) {
  const uint step = item_number(first_group);
  if (step >= items) {
    return;
  }
  global const Line* lines = (global const Line*)batch;
  global const Line* line = lines + line_of_step(lines, line_count, step);
  global const float* inputs = rows + (size_t)step * stride;
  const float highest = highest_of(inputs, count);
  float total = 0.0f;
  float first = 0.0f;
  float second = 0.0f;
  float third = 0.0f;
  uint best = 0;
  uint next = 0;
  for (uint i = 0; i < count; ++i) {
    const float power = power_of(model, inputs[i] - highest);
    total += power;
    third = max(third, min(second, power));
    next = power > first ? best : power > second ? i : next;
    second = max(second, min(first, power));
    best = power > first ? i : best;
    first = max(first, power);
  }
  first = exact_divide(first, total);
  second = exact_divide(second, total);
  const bool tied = first == second;
  const bool ranked = second > exact_divide(third, total) && as_float(batch[line->data]) != 0.0f;
  const float null = exact_divide(power_of(model, inputs[line->null_code] - highest), total);
  global float* rank = rows + first_output + 4 * (size_t)step;
  ((global ushort*)rank)[0] = !ranked ? 0 : tied ? min(best, next) : best;
  ((global ushort*)rank)[1] = !ranked ? 0xffff : tied ? max(best, next) : next;
  rank[1] = ranked ? first : 0.0f;
  rank[2] = ranked ? second : 0.0f;
  rank[3] = ranked ? null : 0.0f;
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
