// SPDX-License-Identifier: Apache-2.0
//
// The table of the native back end's vector routines, and the layout of the data that they work on.
// The native back end is the module's own code for the CPU. Its routines are compiled once for each
// instruction set, and the rest of it calls them through Routines.
//
// A layer's outputs, its values, are floats, or in an integer model bytes with `byte_offset` added.

#ifndef TESSOCL_NATIVE_ROUTINES_H_
#define TESSOCL_NATIVE_ROUTINES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "layout/vector_routines.h"
#include "network/model.h"
#include "training/job.h"

#if defined(__x86_64__) && !defined(TESSOCL_MISALIGNED_STACK)
#define TESSOCL_NATIVE_X86
#elif defined(__AARCH64EL__)
#define TESSOCL_NATIVE_NEON
#endif

namespace tessocl::native {

// A call takes up to this many rows, each a step of another sequence. It may read and compute all
// of them, whatever the count.
constexpr size_t kRows = TESSOCL_NATIVE_LINES;
// A matrix is cut into blocks of outputs. An LSTM's block has the four gates of kUnits units.
constexpr size_t kUnits = 16;
constexpr size_t kBlock = 4 * kUnits;

struct alignas(64) Floats : std::array<float, kUnits> {};

// A float sum in stock's order is a list of these, for a machine with one register and a stack.
struct Segment {
  uint32_t first;  // The register gets the products of the inputs first, first + stride, …
  uint32_t stride;
  uint32_t count;
  uint32_t pops;  // Then that many sums are taken from the stack and added.
  bool push;      // Then it is put there itself, and cleared.
  bool fused;
};
constexpr size_t kStackDepth = 4;

// Without a dot product of bytes, x86 sums a stretch of this many words in 16 bits where it can.
// Each half of a word has a sum of its own. See short_sums.h.
constexpr size_t kStretchWords = 4;

// What is known of one stretch of each row.
struct Stretch {
  std::array<uint32_t, kRows> starts;  // The two halves' first values.
  uint16_t size;                       // The greatest sum of squares of any half's values.
};

// A panel is `panel` outputs wide, and has a line of that many words for the biases, one for the
// scales, and one for each word of the inputs: four int8 weights, or a float in the order of use.
// An integer matrix has whole stretches.
struct Matrix {
  size_t words = 0;
  size_t blocks = 0;
  std::vector<Floats> panels;
  std::vector<Segment> segments;
  // For each panel and stretch, the greatest size with which no sum can leave 16 bits.
  std::vector<uint16_t> limits;
};

// Both activation tables, each followed by two ones for the inputs beyond its end.
constexpr size_t kTableStride = TESSOCL_ACTIVATION_TABLE_SIZE + 2;

struct Activations {
  std::array<float, 2 * kTableStride> tables;  // Tanh first.
  bool fused;
  bool integer;
  uint8_t byte_offset;
};

// The top left one of a pixel's nine taps, and the distance between their rows.
struct Window {
  const float* taps;
  size_t stride;
};

// For kUnits features: the weights of nine taps, the biases, and the scales.
using Filters = std::array<Floats, 11>;

struct Rows {
  const uint8_t* values;
  size_t stride;
  size_t count;
  const Stretch* stretches;
};

// Row r times a block, into sums[r * sums_stride …], scaled and with the biases.
using Multiply = void(const Matrix& matrix, size_t block, const Rows& rows, Floats* sums,
                      size_t sums_stride);

// Some rows of a product of floats. The panel has a line for each product of the segments.
struct Tile {
  const float* left;
  ptrdiff_t left_stride;
  const float* panel;
  const float* biases;  // May be null.
  float* results;
  ptrdiff_t results_stride;
};
constexpr size_t kTileHeight = 6;

struct TileShape {
  int height;  // kTileHeight or 1.
  int width;
  void (*run)(const Tile& tile, const std::vector<Segment>& segments);
};

// The other steps of training, on the arena `all`. The cells' are for one step after its products.
struct Learning {
  void (*pool)(const Activations& activations, const training::Pool& pool, float* all);
  void (*advance_cells)(const Activations& activations, const training::Advance& advance,
                        float* all, int sequence, int step);
  void (*retrace_cells)(const training::Retrace& retrace, float* all, int sequence, int step);
  // Returns whether all weights are within the limit.
  bool (*adam)(const training::Update& update, float* all);
};

struct Routines {
  size_t panel;
  // With 2, two lines of an integer panel are one, in which each output has its two words together.
  size_t words_together;
  uint8_t byte_offset;
  // Whether a fused multiply-add is one instruction.
  bool fuses;
  // Null unless multiply_bytes reads the rows' stretches. Its weights then have 128 added.
  void (*survey)(const Rows& rows, size_t words, Stretch* stretches);
  Multiply* multiply_bytes;
  Multiply* multiply_floats;
  // Each of `count` sums is the highest of `pool` windows' sums.
  void (*convolve)(const Filters& filters, const DotRule& rule, const Window* windows, size_t pool,
                   size_t count, Floats* sums);
  // Row r of `sums` gives the values at outputs + r * stride.
  void (*tanh)(const Activations& activations, const Floats* sums, size_t rows, uint8_t* outputs,
               size_t stride);
  // The same for one step of an LSTM's block, whose rows have four sums and one cell each.
  void (*advance)(const Activations& activations, const Floats* gates, Floats* cells, size_t rows,
                  uint8_t* outputs, size_t stride);
  // In place, on rows that are `stride` apart. What follows a row's `count` inputs is far lower.
  void (*softmax)(Floats* sums, size_t stride, size_t rows, size_t count);
  TileShape (*choose_tile)(size_t rows, size_t columns);
  std::array<Learning, 2> learning;  // Unfused and fused.
  TessOclLegacy legacy;
  LayoutRoutines layout;
};

// Only a processor that has the instructions may call what these return.
Routines Sse4Routines();
Routines Avx2Routines();
Routines AvxVnniRoutines();
Routines Avx512Routines();
Routines Avx512VnniRoutines();
Routines NeonRoutines();
Routines NeonDotRoutines();
Routines NeonMatrixRoutines();

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_ROUTINES_H_
