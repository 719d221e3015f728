// SPDX-License-Identifier: Apache-2.0
//
// A faster form of lstm.cl's line_lstm, for integer layers of the common sizes, on a device that
// gives a work-item 255 registers. A work-group takes one text line. A work-item computes one unit,
// and keeps its recurrent weights and its cell in registers from the first step to the last.

#ifdef RESIDENT

#define MAX_RESIDENT_UNITS 192

INLINE void run_resident(uint units, global const uint* model, uint offset, uint input_words,
                         global const int4* sums, global char* outputs, global float* saved,
                         uint from, uint to, local int4* rows, Sequence sequence) {
  const uint unit = get_local_id(0);
  global const int4* matrix = (global const int4*)(model + offset);
  const float4 scales = as_float4(SCALES(matrix, units)[unit]);
  // Constant bounds let every compiler unroll, and so keep the array out of memory.
  int4 weights[MAX_RESIDENT_UNITS / 4];
#pragma unroll
  for (uint i = 0; i < MAX_RESIDENT_UNITS / 4; ++i) {
    if (i < units / 4) {
      weights[i] = WEIGHTS(matrix, units)[(input_words + i) * units + unit];
    }
  }
  to = min(to, sequence.steps);
  const int stride = sequence.direction * (int)units;
  uint place = (uint)sequence.input * units + from * stride + unit;
  float cell = from == 0 ? 0.0f : saved[unit];
  ((local char*)rows)[(from & 1) * units + unit] = from == 0 ? 0 : outputs[place - stride];
  int4 coming = sums[place];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint step = from; step < to; ++step) {
    const int4 start = coming;
    // Fetched a step early, so that its latency is not part of the chain.
    coming = sums[step + 1 < to ? place + stride : place];
    int4 totals = 0;
#pragma unroll
    for (uint i = 0; i < MAX_RESIDENT_UNITS / 16; ++i) {
      if (i < units / 16) {
        const int4 values = rows[(step & 1) * (units / 16) + i];
#define ADD(part, four)                                          \
  totals = (int4)(dot4(weights[4 * i + part].x, four, totals.x), \
                  dot4(weights[4 * i + part].y, four, totals.y), \
                  dot4(weights[4 * i + part].z, four, totals.z), \
                  dot4(weights[4 * i + part].w, four, totals.w))
        ADD(0, values.x);
        ADD(1, values.y);
        ADD(2, values.z);
        ADD(3, values.w);
      }
    }
    const float4 scaled = convert_float4(totals + start) * scales;
    const float gates[4] = {scaled.x, scaled.y, scaled.z, scaled.w};
    const float result = advance_cell(model, gates, &cell);
    ((local char*)rows)[(~step & 1) * units + unit] = to_values(result);
    outputs[place] = to_values(result);
    place += stride;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  saved[unit] = cell;
}

#define RESIDENT_LSTM(units)                                                                       \
  kernel __attribute__((reqd_work_group_size(units, 1, 1))) void line_lstm_##units(                \
      LAUNCH, global const uint* model, uint offset, uint input_words, global const int4* sums,    \
      global char* outputs, global float* saved, global const Line* lines, int direction,          \
      uint from, uint to) {                                                                        \
    local int4 rows[2 * units / 16];                                                               \
    const size_t line = group_number(first_group);                                                 \
    run_resident(units, model, offset, input_words, sums, outputs, saved + line * units, from, to, \
                 rows, ALONG(lines[line], direction));                                             \
    reach_end(tally, turns);                                                                       \
  }

RESIDENT_LSTM(64)
RESIDENT_LSTM(96)
RESIDENT_LSTM(128)
RESIDENT_LSTM(192)

#endif
