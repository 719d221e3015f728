// SPDX-License-Identifier: Apache-2.0
//
// The steps of training, for the kernels and for the host. All work on one array of floats, the
// arena, and a place is an index into it.
//
// A matrix has a row for each input and then one of biases, and a column for each output. Outputs
// are padded to a multiple of 16 with weights of 0. An LSTM's four gates lie side by side.

// On a device, a step takes so many words: the number of its work-items, and then its struct.
enum { kStepWords = 17 };

// Row r starts at `at + r * stride`. The stride is negative between LSTMs of unlike directions.
struct Rows {
  int at;
  int stride;
};

// Gives each pixel, in raster order, the nine inputs of the convolution.
struct CutTaps {
  int width;
  int height;
  int image;
  int noise;
  int taps;
};

// Each result is stock's DotProduct of a row of `left` and a column of `right`.
struct Multiply {
  int rows;
  int columns;
  int depth;
  struct Rows left;
  int left_step;  // Within a row.
  struct Rows right;
  struct Rows results;
  int biased;  // Whether the next row of `right` is added.
  // With several parts, a product starts at every `part_depth` terms, and they are summed.
  int parts;
  int part_depth;
};

// The convolution's tanh, and the max-pool. Its positions are columns from top to bottom.
struct Pool {
  int width;
  int height;
  int x;
  int y;
  int features;
  int sums;  // By pixel.
  struct Rows outputs;
  int winners;  // For each position and feature, the pixel's number in its window, by columns.
};

// The way back through both. The errors replace the sums.
struct Unpool {
  struct Pool pool;
  int deltas;
};

// What an LSTM keeps of a line. Each place has a row for each step of one sequence after another.
struct Lstm {
  int sequences;
  int steps;
  int inputs;
  int units;
  int padded;
  int summary;         // Whether only a sequence's last step has an output.
  struct Rows source;  // The inputs, and then the last step's outputs.
  int gates;           // After their activations. Their errors replace them.
  int cells;
  int squashed;  // Tanh of the cells.
};

struct Advance {
  struct Lstm lstm;
  int weights;
  struct Rows outputs;
};

// The way back through an LSTM's steps.
struct Retrace {
  struct Lstm lstm;
  int weights;  // The recurrent ones, transposed.
  struct Rows deltas;
  // For each sequence: room for as many numbers as it has gates, and the cells' errors.
  int feedback;
  int carried;
};

// A line's outputs beside its text; see training_ctc.cl.
struct Text {
  int steps;
  int classes;
  int places;
  float pace;        // Time steps for each place.
  float null_slope;  // How fast the weight of an even pace falls off in time, at a null.
  float code_slope;  // The same at a code.
  float per_score;   // The logarithm of that weight, for each code that is read rightly.
  struct Rows rows;  // The softmax's inputs. Its outputs replace them, and then their errors.
  int codes;         // Each place's class, and then for each the first place with that class.
  int summary;       // For each time step, its likeliest class and its largest error.
  int weights;       // Two floats for each place, in steps + 2 rows.
  int shares;        // One for each place and time step.
  int totals;        // One for each place, and then the weight of an even pace.
};

struct Soften {
  struct Text text;
};

struct Align {
  struct Text text;
};

// Align takes so many turns, each of which needs the last one done for all places.
#define TURNS_TO_ALIGN(text) (2 * (text).steps + 2)

struct Compare {
  struct Text text;
};

// Column c of `from` becomes row c of `to`, and is padded with zeros to the stride.
struct Transpose {
  int rows;
  int columns;
  struct Rows from;
  struct Rows to;
};

// Adds up all rows, one after another.
struct SumRows {
  int rows;
  int columns;
  struct Rows from;
  int to;
  int adding;  // Whether the sum starts with what `to` has.
};

// See TessOclUpdate. The weights' updates, squares and gradients follow them `plane` apart.
struct Update {
  int weights;
  int count;
  int plane;
  int adam;
  float rate;
  float momentum;
  float beta;
  float epsilon;
  // It is set to 1 if a weight grows beyond `limit`.
  int alarm;
  float limit;
};
