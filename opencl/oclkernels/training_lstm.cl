// SPDX-License-Identifier: Apache-2.0
//
// The steps Advance and Retrace. It follows training.cl. A sequence has a work-group, and a launch
// takes it through the turns `from` to `to`, or to its end if that comes first.

#define EACH_PART(first, count, size) \
  for (int first = get_local_id(0) * (size); first < (count); first += get_local_size(0) * (size))
#define EACH_BLOCK(first, count) EACH_PART(first, count, LANES)

#if LANES == 1
#define meet() barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define meet()
#endif

// The cell's input, and its input, forget and output gates. Oclgrind cannot run a function that
// returns a struct.
typedef struct {
  real of[4];
} Gates;

// What the way back reads for one step.
typedef struct {
  Gates gates;
  real squashed;
  real last_cell;
  real error;  // Of the output.
} Kept;

INLINE real clip(real x, float limit) {
  return x < -limit ? (real)(-limit) : x > limit ? (real)(limit) : x;
}

INLINE void get_gates(global const float* all, const struct Lstm* lstm, int row, int unit,
                      Gates* gates) {
  EACH_ROW(gate) {
    gates->of[gate] = GET(lstm->gates + (4 * row + gate) * lstm->padded + unit);
  }
}

INLINE void put_gates(global float* all, const struct Lstm* lstm, int row, int unit,
                      const Gates* gates) {
  EACH_ROW(gate) {
    PUT(lstm->gates + (4 * row + gate) * lstm->padded + unit, gates->of[gate]);
  }
}

INLINE void activate(global const uint* tables, Gates* sums) {
  EACH_ROW(gate) {
    sums->of[gate] =
        gate == 0 ? table_tanh(tables, sums->of[gate]) : table_logistic(tables, sums->of[gate]);
  }
}

// LSTM::Forward, from the gates on. Returns the output.
INLINE real advance_cells(global float* all, global const uint* tables, const struct Advance* step,
                          int sequence, int time, int unit, const Gates* gates, real* cell) {
  const int row = sequence * step->lstm.steps + time;
  *cell = clip(cell_multiply_add(gates->of[0], gates->of[1], *cell * gates->of[2]), 100.0f);
  const real squashed = table_tanh(tables, *cell);
  const real output = squashed * gates->of[3];
  PUT(step->lstm.cells + row * step->lstm.padded + unit, *cell);
  PUT(step->lstm.squashed + row * step->lstm.padded + unit, squashed);
  if (time + 1 < step->lstm.steps) {
    PUT(ROW(step->lstm.source, row + 1) + step->lstm.inputs + unit, output);
  }
  PUT(ROW(step->outputs, step->lstm.summary ? sequence : row) + unit, output);
  return output;
}

// LSTM::Backward takes a sequence's first cells to follow the last sequence's.
INLINE void recall(global const float* all, const struct Retrace* step, int sequence, int turn,
                   int unit, Kept* kept) {
  const int row = (sequence + 1) * step->lstm.steps - 1 - turn;
  const int place = row * step->lstm.padded + unit;
  get_gates(all, &step->lstm, row, unit, &kept->gates);
  kept->squashed = GET(step->lstm.squashed + place);
  kept->last_cell = row == 0 ? (real)(0.0f) : GET(step->lstm.cells + place - step->lstm.padded);
  kept->error = !step->lstm.summary || turn == 0
                    ? GET(ROW(step->deltas, step->lstm.summary ? sequence : row) + unit)
                    : (real)(0.0f);
}

// LSTM::Backward, from the output's error on.
INLINE void retrace_cells(const Kept* kept, int row, real* carried, Gates* errors) {
  const real input = kept->gates.of[0];
  const real input_gate = kept->gates.of[1];
  const real forget_gate = kept->gates.of[2];
  const real output_gate = kept->gates.of[3];
  const real cell_error = clip(
      cell_multiply_add(tanh_slope(kept->squashed) * output_gate, kept->error, *carried), 4.0f);
  *carried = cell_error * forget_gate;
  errors->of[0] = clip(tanh_slope(input) * input_gate * cell_error, 1.0f);
  errors->of[1] = clip(input_gate * (1.0f - input_gate) * input * cell_error, 1.0f);
  errors->of[2] =
      row == 0 ? (real)(0.0f)
               : clip(forget_gate * (1.0f - forget_gate) * kept->last_cell * cell_error, 1.0f);
  errors->of[3] = clip(kept->squashed * (output_gate * (1.0f - output_gate)) * kept->error, 1.0f);
}

kernel void advance(LAUNCH, TRAINING, int from, int to) {
  STEP(Advance);
  const int sequence = OWN_GROUP;
  const int end = sequence < step.lstm.sequences ? min(to, step.lstm.steps) : 0;
  const int padded = step.lstm.padded;
  const int depth = step.lstm.inputs + step.lstm.units;
  EACH_BLOCK(unit, from == 0 && end != 0 ? padded : 0) {
    PUT(ROW(step.lstm.source, sequence * step.lstm.steps) + step.lstm.inputs + unit, (real)(0.0f));
  }
  for (int time = from; time < end; ++time) {
    const int row = sequence * step.lstm.steps + time;
    meet();
    EACH_PART(column, 4 * padded, SPAN) {
      global const float* const weights = all + step.weights + column;
      SPAN_AT(all + step.lstm.gates + 4 * row * padded + column) =
          SPAN_AT(weights + depth * 4 * padded) +
          dot_columns(all + ROW(step.lstm.source, row), 1, weights, 4 * padded, depth);
    }
    meet();
    EACH_BLOCK(unit, padded) {
      real cell = time == 0 ? (real)(0.0f) : GET(step.lstm.cells + (row - 1) * padded + unit);
      Gates gates;
      get_gates(all, &step.lstm, row, unit, &gates);
      activate(tables, &gates);
      put_gates(all, &step.lstm, row, unit, &gates);
      advance_cells(all, tables, &step, sequence, time, unit, &gates, &cell);
    }
  }
  reach_end(tally, turns);
}

kernel void retrace(LAUNCH, TRAINING, int from, int to) {
  STEP(Retrace);
  const int sequence = OWN_GROUP;
  const int end = sequence < step.lstm.sequences ? min(to, step.lstm.steps) : 0;
  const int padded = step.lstm.padded;
  const int feedback = step.feedback + 4 * sequence * padded;
  for (int turn = from; turn < end; ++turn) {
    const int row = (sequence + 1) * step.lstm.steps - 1 - turn;
    meet();
    EACH_PART(column, turn == 0 ? 0 : 4 * padded, SPAN) {
      const int term = column / padded * padded;
      SPAN_AT(all + feedback + column) =
          dot_columns(all + step.lstm.gates + 4 * (row + 1) * padded + term, 1,
                      all + step.weights + term * padded + column - term, padded, step.lstm.units);
    }
    meet();
    EACH_BLOCK(unit, padded) {
      Kept kept;
      recall(all, &step, sequence, turn, unit, &kept);
      real carried = 0.0f;
      if (turn != 0) {
        kept.error += 0.0f + GET(feedback + unit) + GET(feedback + padded + unit) +
                      GET(feedback + 2 * padded + unit) + GET(feedback + 3 * padded + unit);
        carried = GET(step.carried + sequence * padded + unit);
      }
      Gates errors;
      retrace_cells(&kept, row, &carried, &errors);
      put_gates(all, &step.lstm, row, unit, &errors);
      PUT(step.carried + sequence * padded + unit, carried);
    }
  }
  reach_end(tally, turns);
}
