// SPDX-License-Identifier: Apache-2.0
//
// The kernels for the plain steps of training_steps.cl. A work-item does LANES neighbouring
// outputs, or SPAN of a product's. One launch takes several steps of a kind, which start `at` words
// into `steps`. Each has `groups_each` work-groups, and a short step leaves some of its groups
// idle.

#define TRAINING \
  global float *all, global const uint *tables, global const uint *steps, uint at, uint groups_each
// Declares this group's `step`, and its number of `items`.
#define STEP(type)                                                             \
  global const uint* const words =                                             \
      steps + at + group_number(first_group) / groups_each * (uint)kStepWords; \
  const struct type step = *(global const struct type*)(words + 1);            \
  const int items = words[0];                                                  \
  (void)tables, (void)items
// The numbers of this work-group and this work-item within that step.
#define OWN_GROUP ((int)(group_number(first_group) % groups_each))
#define OWN_ITEM (OWN_GROUP * (int)get_local_size(0) + (int)get_local_id(0))
#define ROW(rows, row) ((rows).at + (row) * (rows).stride)
#define GET(place) load_block(0, all + (place))
#define PUT(place, lanes) store_block(lanes, 0, all + (place))
// A loop over `term` whose loads go out `together` at a time. Not every compiler unrolls a loop of
// unknown length.
#define IN_STRETCHES(together, term, end, stride, statement)                              \
  while ((term) + ((together)-1) * (stride) < (end)) {                                    \
    _Pragma("unroll") for (int turn = 0; turn < (together); ++turn, (term) += (stride)) { \
      statement;                                                                          \
    }                                                                                     \
  }                                                                                       \
  for (; (term) < (end); (term) += (stride)) {                                            \
    statement;                                                                            \
  }

INLINE real tanh_slope(real y) {
  return cell_multiply_add(-y, y, (real)(1.0f));
}

// SPAN neighbouring numbers. Rows of weights and of results start at multiples of 16.
#define JOINED(left, right) left##right
#define VECTOR_OF(count) JOINED(float, count)
typedef VECTOR_OF(SPAN) span;
#define SPAN_AT(place) (*(global span*)(place))

// Stock's DotProduct of a row and SPAN columns.
INLINE span dot_columns(global const float* row, int row_step, global const float* columns,
                        int column_step, int depth) {
#define WEIGHTS(term) SPAN_AT(columns + (term)*column_step)
#define FACTOR(term) row[(term)*row_step]
  span lanes[DOT_LANES];
#pragma unroll
  for (int lane = 0; lane < DOT_LANES; ++lane) {
    lanes[lane] = 0.0f;
  }
  int next = 0;
  if (LANES == 1 && depth >= AHEAD) {
    span weights[AHEAD];
    float factors[AHEAD];
    EACH_AHEAD(i) {
      weights[i] = WEIGHTS(i);
      factors[i] = FACTOR(i);
    }
    for (next = AHEAD; next + AHEAD <= depth; next += AHEAD) {
      EACH_AHEAD(i) {
        lanes[i % DOT_LANES] = multiply_add(weights[i], (span)(factors[i]), lanes[i % DOT_LANES]);
        weights[i] = WEIGHTS(next + i);
        factors[i] = FACTOR(next + i);
      }
    }
    EACH_AHEAD(i) {
      lanes[i % DOT_LANES] = multiply_add(weights[i], (span)(factors[i]), lanes[i % DOT_LANES]);
    }
  }
  for (; next + DOT_LANES <= depth; next += DOT_LANES) {
#pragma unroll
    for (int lane = 0; lane < DOT_LANES; ++lane) {
      lanes[lane] = multiply_add(WEIGHTS(next + lane), (span)(FACTOR(next + lane)), lanes[lane]);
    }
  }
#define LANE_SUM(lane) lanes[lane]
  span total = FOLD(LANE_SUM);
  for (; next < depth; ++next) {
    total = tail_multiply_add(WEIGHTS(next), (span)(FACTOR(next)), total);
  }
  return total;
}

// An item is a pixel.
kernel void cut_taps(LAUNCH, TRAINING) {
  STEP(CutTaps);
  const int pixel = OWN_ITEM;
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

kernel void multiply(LAUNCH, TRAINING) {
  STEP(Multiply);
  const int item = OWN_ITEM;
  if (item < items) {
    const int row = item * SPAN / step.columns;
    const int column = item * SPAN % step.columns;
    span sum = 0.0f;
    for (int part = 0; part < step.parts; ++part) {
      const int term = part * step.part_depth;
      const span product =
          dot_columns(all + ROW(step.left, row) + term * step.left_step, step.left_step,
                      all + ROW(step.right, term) + column, step.right.stride, step.depth);
      sum = step.parts == 1 ? product : sum + product;
    }
    if (step.biased) {
      sum += SPAN_AT(all + ROW(step.right, step.depth) + column);
    }
    SPAN_AT(all + ROW(step.results, row) + column) = sum;
  }
  reach_end(tally, turns);
}

#if LANES == 1
// The same for few results of many terms, in one part and with no bias. A work-group has 16
// neighbouring results, and an item one of DotProduct's running sums.
kernel void multiply_deep(LAUNCH, TRAINING) {
  STEP(Multiply);
  local float lanes[DOT_LANES * 16];
  const uint results = OWN_GROUP * 16 < items * SPAN ? 16 : 0;
  const int row = OWN_GROUP * 16 / step.columns;
  const int first = OWN_GROUP * 16 % step.columns;
  const int tail = step.depth / DOT_LANES * DOT_LANES;
  global const float* const left = all + ROW(step.left, row);
  global const float* const right = all + step.right.at + first;
  EACH_OF_GROUP(i, DOT_LANES * results) {
    float sum = 0.0f;
    int term = i / 16;
    IN_STRETCHES(32, term, tail, DOT_LANES,
                 sum = multiply_add(right[term * step.right.stride + i % 16],
                                    left[term * step.left_step], sum));
    lanes[i] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_OF_GROUP(i, results) {
#define GROUPS_SUM(lane) lanes[(lane)*16 + i]
    float total = FOLD(GROUPS_SUM);
    for (int term = tail; term < step.depth; ++term) {
      total = tail_multiply_add(right[term * step.right.stride + i], left[term * step.left_step],
                                total);
    }
    all[ROW(step.results, row) + first + i] = total;
  }
  reach_end(tally, turns);
}
#endif

// Maxpool::Forward keeps the first of equal values.
kernel void pool(LAUNCH, TRAINING) {
  STEP(Pool);
  const int item = OWN_ITEM;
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

kernel void unpool(LAUNCH, TRAINING) {
  STEP(Unpool);
  const int item = OWN_ITEM;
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

// An item is one number.
kernel void transpose(LAUNCH, TRAINING) {
  STEP(Transpose);
  const int item = OWN_ITEM;
  if (item < items) {
    const int row = item % step.to.stride;
    all[step.to.at + item] =
        row < step.rows ? all[ROW(step.from, row) + item / step.to.stride] : 0.0f;
  }
  reach_end(tally, turns);
}

kernel void sum_rows(LAUNCH, TRAINING) {
  STEP(SumRows);
  const int item = OWN_ITEM;
  if (item < items) {
    real sum = step.adding ? GET(step.to + item * LANES) : (real)(0.0f);
    int row = 0;
    IN_STRETCHES(64 / LANES, row, step.rows, 1, sum += GET(ROW(step.from, row) + item * LANES));
    PUT(step.to + item * LANES, sum);
  }
  reach_end(tally, turns);
}
