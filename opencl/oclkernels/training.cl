// SPDX-License-Identifier: Apache-2.0
//
// A kernel for each step of training_steps.cl. It finds its step `at` words into `steps`.
//
// A work-item does LANES neighbouring outputs. An LSTM's sequence has a work-group, and a launch
// takes it through the turns `from` to `to`.

#define TRAINING global float *all, global const uint *tables, global const uint *steps, uint at
#define STEP(type) \
  (void)tables;    \
  const struct type step = *(global const struct type*)(steps + at)
#define ROW(rows, row) ((rows).at + (row) * (rows).stride)
#define GET(place) load_block(0, all + (place))
#define PUT(place, lanes) store_block(lanes, 0, all + (place))
#define EACH_BLOCK(first, count) \
  for (int first = get_local_id(0) * LANES; first < (count); first += get_local_size(0) * LANES)

#if LANES == 1
#define meet() barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define meet()
#endif

INLINE real clip(real x, float limit) {
  return x < -limit ? (real)(-limit) : x > limit ? (real)(limit) : x;
}

INLINE real tanh_slope(real y) {
  return cell_multiply_add(-y, y, (real)(1.0f));
}

// Stock's DotProduct of a row and LANES columns.
INLINE real dot_columns(global const float* row, int row_step, global const float* columns,
                        int column_step, int depth) {
  real lanes[DOT_LANES];
#pragma unroll
  for (int lane = 0; lane < DOT_LANES; ++lane) {
    lanes[lane] = 0.0f;
  }
  int next = 0;
  for (; next + DOT_LANES <= depth; next += DOT_LANES) {
#pragma unroll
    for (int lane = 0; lane < DOT_LANES; ++lane) {
      lanes[lane] = multiply_add(load_block(0, columns + (next + lane) * column_step),
                                 (real)(row[(next + lane) * row_step]), lanes[lane]);
    }
  }
#define LANE_SUM(lane) lanes[lane]
  real total = FOLD(LANE_SUM);
  for (; next < depth; ++next) {
    total = tail_multiply_add(load_block(0, columns + next * column_step),
                              (real)(row[next * row_step]), total);
  }
  return total;
}

// An item is a pixel.
kernel void cut_taps(LAUNCH, int items, TRAINING) {
  STEP(CutTaps);
  const int pixel = item_number(first_group);
  if (pixel < items) {
    const int x = pixel % step.width;
    const int y = pixel / step.width;
    int noise = step.noise + draws_before(x, y, step.width, step.height);
    for (int tap = 0; tap < 9; ++tap) {
      const int tap_x = x + tap / 3 - 1;
      const int tap_y = y + tap % 3 - 1;
      const bool inside = tap_x >= 0 && tap_x < step.width && tap_y >= 0 && tap_y < step.height;
      all[step.taps + 9 * pixel + tap] =
          all[inside ? step.image + tap_y * step.width + tap_x : noise++];
    }
  }
  reach_end(tally, turns);
}

kernel void multiply(LAUNCH, int items, TRAINING) {
  STEP(Multiply);
  const int item = item_number(first_group);
  if (item < items) {
    const int row = item * LANES / step.columns;
    const int column = item * LANES % step.columns;
    real sum = 0.0f;
    for (int part = 0; part < step.parts; ++part) {
      const int term = part * step.part_depth;
      const real product =
          dot_columns(all + ROW(step.left, row) + term * step.left_step, step.left_step,
                      all + ROW(step.right, term) + column, step.right.stride, step.depth);
      sum = step.parts == 1 ? product : sum + product;
    }
    if (step.biased) {
      sum += GET(ROW(step.right, step.depth) + column);
    }
    PUT(ROW(step.results, row) + column, sum);
  }
  reach_end(tally, turns);
}

// Maxpool::Forward keeps the first of equal values.
kernel void pool(LAUNCH, int items, TRAINING) {
  STEP(Pool);
  const int item = item_number(first_group);
  if (item < items) {
    const int position = item * LANES / step.features;
    const int feature = item * LANES % step.features;
    const int rows = step.height / step.y;
    const int corner = position % rows * step.y * step.width + position / rows * step.x;
    real best = -2.0f;
    real winner = 0.0f;
    for (int i = 0; i < step.x * step.y; ++i) {
      const int pixel = corner + i % step.y * step.width + i / step.y;
      const real y = table_tanh(tables, GET(step.sums + pixel * step.features + feature));
      winner = y > best ? (real)(i) : winner;
      best = y > best ? y : best;
    }
    PUT(ROW(step.outputs, position) + feature, best);
    PUT(step.winners + item * LANES, winner);
  }
  reach_end(tally, turns);
}

kernel void unpool(LAUNCH, int items, TRAINING) {
  STEP(Unpool);
  const int item = item_number(first_group);
  if (item < items) {
    const int pixel = item * LANES / step.pool.features;
    const int feature = item * LANES % step.pool.features;
    const int x = pixel % step.pool.width;
    const int y = pixel / step.pool.width;
    const int rows = step.pool.height / step.pool.y;
    real error = 0.0f;
    if (x / step.pool.x < step.pool.width / step.pool.x && y / step.pool.y < rows) {
      const int position = x / step.pool.x * rows + y / step.pool.y;
      const int place = position * step.pool.features + feature;
      const real own = (real)(x % step.pool.x * step.pool.y + y % step.pool.y);
      const real whole_error =
          tanh_slope(GET(ROW(step.pool.outputs, position) + feature)) * GET(step.deltas + place);
      error = GET(step.pool.winners + place) == own ? whole_error : error;
    }
    PUT(step.pool.sums + item * LANES, error);
  }
  reach_end(tally, turns);
}

// LSTM::Forward.
kernel void advance(LAUNCH, TRAINING, int from, int to) {
  STEP(Advance);
  const int sequence = group_number(first_group);
  const int padded = step.lstm.padded;
  const int depth = step.lstm.inputs + step.lstm.units;
  EACH_BLOCK(unit, from == 0 ? padded : 0) {
    PUT(ROW(step.lstm.source, sequence * step.lstm.steps) + step.lstm.inputs + unit, (real)(0.0f));
  }
  for (int time = from; time < to; ++time) {
    const int row = sequence * step.lstm.steps + time;
    const int gates = step.lstm.gates + 4 * row * padded;
    meet();
    EACH_BLOCK(column, 4 * padded) {
      const real sum = dot_columns(all + ROW(step.lstm.source, row), 1, all + step.weights + column,
                                   4 * padded, depth) +
                       GET(step.weights + depth * 4 * padded + column);
      PUT(gates + column, column < padded ? table_tanh(tables, sum) : table_logistic(tables, sum));
    }
    meet();
    EACH_BLOCK(unit, padded) {
      const int place = row * padded + unit;
      const real before = time == 0 ? (real)(0.0f) : GET(step.lstm.cells + place - padded);
      const real kept = before * GET(gates + 2 * padded + unit);
      const real cell =
          clip(cell_multiply_add(GET(gates + unit), GET(gates + padded + unit), kept), 100.0f);
      const real squashed = table_tanh(tables, cell);
      const real output = squashed * GET(gates + 3 * padded + unit);
      PUT(step.lstm.cells + place, cell);
      PUT(step.lstm.squashed + place, squashed);
      if (time + 1 < step.lstm.steps) {
        PUT(ROW(step.lstm.source, row + 1) + step.lstm.inputs + unit, output);
      }
      PUT(ROW(step.outputs, step.lstm.summary ? sequence : row) + unit, output);
    }
  }
  reach_end(tally, turns);
}

// LSTM::Backward. It takes a sequence's first cells to follow the last sequence's.
kernel void retrace(LAUNCH, TRAINING, int from, int to) {
  STEP(Retrace);
  const int sequence = group_number(first_group);
  const int padded = step.lstm.padded;
  const int feedback = step.feedback + 4 * sequence * padded;
  for (int turn = from; turn < to; ++turn) {
    const int row = (sequence + 1) * step.lstm.steps - 1 - turn;
    const int gates = step.lstm.gates + 4 * row * padded;
    meet();
    EACH_BLOCK(column, turn == 0 ? 0 : 4 * padded) {
      const int term = column / padded * padded;
      PUT(feedback + column,
          dot_columns(all + gates + 4 * padded + term, 1,
                      all + step.weights + term * padded + column - term, padded, step.lstm.units));
    }
    meet();
    EACH_BLOCK(unit, padded) {
      real error = 0.0f;
      real carried = 0.0f;
      if (!step.lstm.summary || turn == 0) {
        error = GET(ROW(step.deltas, step.lstm.summary ? sequence : row) + unit);
      }
      if (turn != 0) {
        error += 0.0f + GET(feedback + unit) + GET(feedback + padded + unit) +
                 GET(feedback + 2 * padded + unit) + GET(feedback + 3 * padded + unit);
        carried = GET(step.carried + sequence * padded + unit);
      }
      const real input = GET(gates + unit);
      const real input_gate = GET(gates + padded + unit);
      const real forget_gate = GET(gates + 2 * padded + unit);
      const real output_gate = GET(gates + 3 * padded + unit);
      const real squashed = GET(step.lstm.squashed + row * padded + unit);
      const real cell_error =
          clip(cell_multiply_add(tanh_slope(squashed) * output_gate, error, carried), 4.0f);
      real forget_error = 0.0f;
      if (row != 0) {
        forget_error = forget_gate * (1.0f - forget_gate) *
                       GET(step.lstm.cells + (row - 1) * padded + unit) * cell_error;
      }
      PUT(step.carried + sequence * padded + unit, cell_error * forget_gate);
      PUT(gates + unit, clip(tanh_slope(input) * input_gate * cell_error, 1.0f));
      PUT(gates + padded + unit, clip(input_gate * (1.0f - input_gate) * input * cell_error, 1.0f));
      PUT(gates + 2 * padded + unit, clip(forget_error, 1.0f));
      PUT(gates + 3 * padded + unit,
          clip(squashed * (output_gate * (1.0f - output_gate)) * error, 1.0f));
    }
  }
  reach_end(tally, turns);
}

// An item is one number.
kernel void transpose(LAUNCH, int items, TRAINING) {
  STEP(Transpose);
  const int item = item_number(first_group);
  if (item < items) {
    const int row = item % step.to.stride;
    all[step.to.at + item] =
        row < step.rows ? all[ROW(step.from, row) + item / step.to.stride] : 0.0f;
  }
  reach_end(tally, turns);
}

kernel void sum_rows(LAUNCH, int items, TRAINING) {
  STEP(SumRows);
  const int item = item_number(first_group);
  if (item < items) {
    real sum = 0.0f;
    for (int row = 0; row < step.rows; ++row) {
      sum += GET(step.from + row * step.columns + item * LANES);
    }
    PUT(step.to + item * LANES, sum);
  }
  reach_end(tally, turns);
}
