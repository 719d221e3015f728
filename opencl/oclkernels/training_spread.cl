// SPDX-License-Identifier: Apache-2.0
//
// advance and retrace for one sequence, spread over work-groups that run at the same time. A group
// has SHARE units, and keeps their weights in local memory: a float4 of the four gates for each
// term.
//
// The groups pass each turn's results through `boxes`, which start EMPTY. A word is its own signal,
// so no order of memory is assumed. OpenCL does not promise that groups see each other at all: an
// item that waits in vain marks the launch as failed. The first turn of a launch waits for nothing.

#define SHARE 4
#define EMPTY 0xffffffffu
// Some 50 ms of looking.
#define PATIENCE (1 << 17)
#define SPREAD_CHAIN \
  volatile global uint *boxes, local float4 *weights, local float4 *values, int from, int to

kernel void empty_boxes(LAUNCH, int items, global uint* boxes) {
  const int item = item_number(first_group);
  if (item < items) {
    boxes[item] = EMPTY;
  }
  reach_end(tally, turns);
}

INLINE float4 gather(global const float* first, int apart) {
  return (float4)(first[0], first[apart], first[2 * apart], first[3 * apart]);
}

// Returns four words, or one word four times.
INLINE float4 await(volatile global uint* box, bool four, int* patience) {
  for (int looks = 0; looks < *patience; ++looks) {
    const uint4 words = four ? *(volatile global uint4*)box : (uint4)(*box);
    if (!any(words == EMPTY)) {
      return as_float4(words);
    }
  }
  *patience = 0;
  return 0.0f;
}

// Stock's DotProduct for the four gates of a unit, in that unit's item. The gates have `four`
// values for a term, or share one. On return the values may be replaced.
INLINE float4 dot_gates(local const float4* weights, local const float4* values, bool four,
                        int depth, local float4* lanes) {
#define VALUE(term) (four ? values[term] : (float4)(((local const float*)values)[term]))
  const int item = get_local_id(0);
  const int tail = depth / DOT_LANES * DOT_LANES;
  local float4* const tail_values = lanes + SHARE * DOT_LANES;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < SHARE * DOT_LANES) {
    float4 sum = 0.0f;
    int next = 0;
    IN_STRETCHES(6, next, tail, DOT_LANES,
                 sum = multiply_add(weights[next * SHARE + item], VALUE(next + item / SHARE), sum));
    lanes[item] = sum;
    if (tail + item < depth) {
      tail_values[item] = VALUE(tail + item);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float4 total = 0.0f;
  if (item < SHARE) {
#define SHARED_SUM(lane) lanes[(lane)*SHARE + item]
    total = FOLD(SHARED_SUM);
    for (int next = tail; next < depth; ++next) {
      total = tail_multiply_add(weights[next * SHARE + item], tail_values[next - tail], total);
    }
  }
  return total;
}

kernel void advance_spread(LAUNCH, TRAINING, SPREAD_CHAIN) {
  STEP(Advance);
  local float4 lanes[(SHARE + 1) * DOT_LANES];
  const int padded = step.lstm.padded;
  const int inputs = step.lstm.inputs;
  const int depth = inputs + step.lstm.units;
  local float* const row = (local float*)values;
  const int first = group_number(first_group) * SHARE;
  const int unit = first + get_local_id(0) % SHARE;
  const bool owner = get_local_id(0) < SHARE;
  EACH_OF_GROUP(i, (uint)depth * SHARE) {
    weights[i] = gather(all + step.weights + i / SHARE * 4 * padded + first + i % SHARE, padded);
  }
  const float4 biases = gather(all + step.weights + depth * 4 * padded + unit, padded);
  float cell = 0.0f;
  if (owner && from == 0) {
    all[step.lstm.source.at + inputs + unit] = 0.0f;
  } else if (owner) {
    cell = all[step.lstm.cells + (from - 1) * padded + unit];
  }
  int patience = PATIENCE;
  for (int time = from; time < to; ++time) {
    global const float* const source = all + ROW(step.lstm.source, time);
    // The last items take the inputs, since the first are the last to get here.
    for (int i = get_local_size(0) - 1 - get_local_id(0); i < inputs; i += get_local_size(0)) {
      row[i] = source[i];
    }
    EACH_OF_GROUP(i, (uint)step.lstm.units) {
      row[inputs + i] = time == 0 ? 0.0f
                        : time == from
                            ? source[inputs + i]
                            : await(boxes + (time - 1 - from) * padded + i, false, &patience).x;
    }
    const float4 sums = dot_gates(weights, values, false, depth, lanes) + biases;
    if (owner) {
      Gates gates = {{sums.x, sums.y, sums.z, sums.w}};
      activate(tables, &gates);
      boxes[(time - from) * padded + unit] =
          as_uint(advance_cells(all, tables, &step, 0, time, unit, &gates, &cell));
      put_gates(all, &step.lstm, time, unit, &gates);
    }
  }
  if (patience == 0) {
    atomic_inc(&tally[1]);
  }
  reach_end(tally, turns);
}

kernel void retrace_spread(LAUNCH, TRAINING, SPREAD_CHAIN) {
  STEP(Retrace);
  local float4 lanes[(SHARE + 1) * DOT_LANES];
  const int padded = step.lstm.padded;
  const int units = step.lstm.units;
  const int first = group_number(first_group) * SHARE;
  const int unit = first + get_local_id(0) % SHARE;
  const bool owner = get_local_id(0) < SHARE;
  EACH_OF_GROUP(i, (uint)units * SHARE) {
    weights[i] =
        gather(all + step.weights + i / SHARE * padded + first + i % SHARE, padded * padded);
  }
  float carried = owner && from != 0 ? all[step.carried + unit] : 0.0f;
  int patience = PATIENCE;
  for (int turn = from; turn < to; ++turn) {
    const int row = step.lstm.steps - 1 - turn;
    // Fetched before the wait, so that its latency is not part of the chain.
    Kept kept = {{{0.0f, 0.0f, 0.0f, 0.0f}}, 0.0f, 0.0f, 0.0f};
    if (owner) {
      recall(all, &step, 0, turn, unit, &kept);
    }
    EACH_OF_GROUP(i, (uint)units) {
      values[i] = turn == 0 ? (float4)(0.0f)
                  : turn == from
                      ? gather(all + step.lstm.gates + 4 * (row + 1) * padded + i, padded)
                      : await(boxes + 4 * ((turn - 1 - from) * padded + i), true, &patience);
    }
    const float4 sums = dot_gates(weights, values, true, units, lanes);
    if (owner) {
      if (turn != 0) {
        kept.error += 0.0f + sums.x + sums.y + sums.z + sums.w;
      }
      Gates errors;
      retrace_cells(&kept, row, &carried, &errors);
      ((volatile global uint4*)boxes)[(turn - from) * padded + unit] =
          as_uint4((float4)(errors.of[0], errors.of[1], errors.of[2], errors.of[3]));
      put_gates(all, &step.lstm, row, unit, &errors);
    }
  }
  if (owner) {
    all[step.carried + unit] = carried;
  }
  if (patience == 0) {
    atomic_inc(&tally[1]);
  }
  reach_end(tally, turns);
}
