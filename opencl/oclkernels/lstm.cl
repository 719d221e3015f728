// SPDX-License-Identifier: Apache-2.0
//
// LSTM layers of any size. A work-group takes one sequence, a text line or a column of one, through
// the time steps `from` to `to`. Its work-items share out the layer's units. Between launches the
// cells' states are kept in `saved`.
//
// Local memory holds the cells and two rows, each of which is a step's input followed by the output
// of the step before. One row is read while the other is filled, so a step needs only one barrier.

typedef struct {
  size_t input;   // The row of the first step.
  int direction;  // From one step's row to the next.
  size_t output;
  bool last_only;
  uint steps;
} Sequence;

// One step of LSTM::Forward after the products. Returns the output.
INLINE real advance_cell(global const uint* model, const real gates[4], real* cell) {
  const real input = table_tanh(model, gates[0]);
  const real input_gate = table_logistic(model, gates[1]);
  const real kept = *cell * table_logistic(model, gates[2]);
  const real output_gate = table_logistic(model, gates[3]);
  const real sum = cell_multiply_add(input, input_gate, kept);
  *cell = sum < -100.0f ? (real)(-100.0f) : sum > 100.0f ? (real)(100.0f) : sum;
  return table_tanh(model, *cell) * output_gate;
}

// With `sums`, which `multiply` has made from the inputs, only the recurrent half is left to do.
INLINE void run_lstm(global const uint* model, uint offset, uint blocks, uint input_stride,
                     uint input_words, uint output_stride, uint output_words,
                     global const word* inputs, global const Quad* sums, bool projected,
                     global word* outputs, global float* saved, uint from, uint to,
                     local word* rows, local float* cells, Sequence sequence) {
  global const Quad* matrix = (global const Quad*)(model + offset);
  global const Quad* weights = WEIGHTS(matrix, blocks) + (projected ? input_words * blocks : 0);
  const uint own_inputs = projected ? 0 : input_words;
  const int output_direction = sequence.last_only ? 0 : sequence.direction;
  size_t input = sequence.input + (ptrdiff_t)from * sequence.direction;
  size_t output = sequence.output + (ptrdiff_t)from * output_direction;
  local word* now = rows;
  local word* next = rows + own_inputs + output_stride;
  to = min(to, sequence.steps);

  EACH_OF_GROUP(i, own_inputs) {
    now[i] = inputs[input * input_stride + i];
  }
  EACH_OF_GROUP(i, output_stride) {
    now[own_inputs + i] = from == 0 ? 0 : outputs[(output - output_direction) * output_stride + i];
  }
  EACH_OF_GROUP(block, blocks) {
    store_block(from == 0 ? (real)(0.0f) : load_block(block, saved), block, cells);
  }
#if LANES == 1
  // A column's one output row is read above and written below.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif

  for (uint step = from; step < to; ++step) {
    const bool last = step + 1 == to;
    EACH_OF_GROUP(i, last ? 0 : own_inputs) {
      next[i] = inputs[(input + sequence.direction) * input_stride + i];
    }
    EACH_OF_GROUP(block, blocks) {
      Quad totals = projected ? sums[input * blocks + block] : BIASES(matrix, blocks)[block];
      const Quad scales = SCALES(matrix, blocks)[block];
      uint done = 0;
#ifdef RESIDENT
      done =
          projected ? add_products_ahead(&totals, weights + block, blocks, now, output_words) : 0;
#endif
      add_products(&totals, weights + done * blocks + block, blocks, now + done,
                   own_inputs + output_words - done);
      real gates[4];
      scale_sums(gates, &totals, &scales);
      real cell = load_block(block, cells);
      const real result = advance_cell(model, gates, &cell);
      store_block(cell, block, cells);
      store_block(to_values(result), block, (local value*)(next + own_inputs));
      if (last || !sequence.last_only) {
        store_block(to_values(result), block, (global value*)(outputs + output * output_stride));
      }
      if (last) {
        store_block(cell, block, saved);
      }
    }
    synchronise();
    local word* const filled = next;
    next = now;
    now = filled;
    input += sequence.direction;
    output += output_direction;
  }
}

// `shape` is the height of a column.
kernel void column_lstm(LAUNCH, global const uint* model, uint offset, uint blocks,
                        uint input_stride, uint input_words, uint output_stride, uint output_words,
                        global const word* inputs, global const Quad* sums, global word* outputs,
                        global float* saved, global const Line* lines, int shape, uint from,
                        uint to, local word* rows, local float* cells) {
  (void)lines;
  const size_t column = group_number(first_group);
  const Sequence sequence = {column * shape, 1, column, true, shape};
  run_lstm(model, offset, blocks, input_stride, input_words, output_stride, output_words, inputs,
           sums, false, outputs, saved + column * blocks * LANES, from, to, rows, cells, sequence);
  reach_end(tally, turns);
}

INLINE size_t first_row(Line line, int direction) {
  return line.first_step + (direction > 0 ? 0 : line.steps - 1);
}

#define ALONG(line, direction)                                                          \
  ((Sequence){first_row(line, direction), direction, first_row(line, direction), false, \
              (line).steps})

// `shape` is the direction, 1 or -1.
kernel void line_lstm(LAUNCH, global const uint* model, uint offset, uint blocks, uint input_stride,
                      uint input_words, uint output_stride, uint output_words,
                      global const word* inputs, global const Quad* sums, global word* outputs,
                      global float* saved, global const Line* lines, int shape, uint from, uint to,
                      local word* rows, local float* cells) {
#ifdef INTEGER
  const bool projected = true;
#else
  // A float gate's order of summing runs across both halves.
  const bool projected = false;
#endif
  const size_t line = group_number(first_group);
  run_lstm(model, offset, blocks, input_stride, input_words, output_stride, output_words, inputs,
           sums, projected, outputs, saved + line * blocks * LANES, from, to, rows, cells,
           ALONG(lines[line], shape));
  reach_end(tally, turns);
}
