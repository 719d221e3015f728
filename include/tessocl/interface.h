// SPDX-License-Identifier: Apache-2.0
//
// The C function table through which libtesseract uses the module.
//
// The table only grows: a new function goes at its end, and a caller checks `size` before it uses
// one. `version` changes only if an existing entry changes its meaning. A struct whose size is
// passed may grow at its end too, and so may a list of parameters or results. What a caller leaves
// out is 0. A module leaves the work to the caller if something that it does not know is not 0.
//
// Every function may be called from any thread, keeps the caller's floating-point state, and lets
// no exception out.

#ifndef TESSOCL_INTERFACE_H_
#define TESSOCL_INTERFACE_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TESSOCL_TABLE_VERSION 1
#define TESSOCL_ENTRY_POINT "tessocl_table"

// No image with a longer side, and no longer text line, goes to a device.
#define TESSOCL_MAX_SIDE 32767

// A page's images can stay on the device from one stage to the next. The caller numbers them from 1
// up. A number stands for the same content as long as the page is open.
typedef struct TessOclPage TessOclPage;

typedef struct TessOclResult {
  // Gives the memory for the result, on the calling thread, once its length is known. NULL here
  // means that the caller does not read it, and it is then not downloaded.
  void* (*room)(void* context, uint64_t bytes);
  void* context;
  uint32_t keep_as;  // Its number on the page, or 0.
} TessOclResult;

// One stage on one image. The stage's file in opencl/image/ lists its parameters and results.
//
// Images are in Leptonica's layout: rows of 32-bit words, first pixel in the highest bits. A result
// is as large as the rectangle, with the least whole number of words a row.
typedef struct TessOclCall {
  uint32_t size;
  uint32_t result_size;  // sizeof(TessOclResult)
  const char* stage;     // Its name in the report.
  TessOclPage* page;     // NULL if nothing has a number.

  // A source with a number is uploaded only if the device lacks it, and is then kept. Its pixels
  // may be NULL if it was a result that the caller did not read.
  const void* source;
  uint32_t source_number;
  int32_t width;
  int32_t height;
  int32_t depth;
  int32_t stride;  // Bytes from one row to the next.
  int32_t left;
  int32_t top;
  int32_t rect_width;
  int32_t rect_height;

  uint32_t parameter_count;
  const double* parameters;
  const TessOclResult* results;
  uint32_t result_count;
} TessOclCall;

enum TessOclOutcome {
  TESSOCL_LEFT = 0,  // The caller must do the work. The results are undefined.
  TESSOCL_DONE = 1,
  TESSOCL_SOURCE_LOST = 2  // The device no longer has the source. The call may come again with it.
};

// The stages of run_image, which gets no others. It takes all of their results but threshold's last
// two. Their parameters are `sizes`, and then `factor`.
enum TessOclStage {
  TESSOCL_PACK = 0,
  TESSOCL_GREY = 1,
  TESSOCL_THRESHOLD = 2,
  TESSOCL_LINE_MASKS = 3,
  TESSOCL_TILED_OTSU = 4,
  TESSOCL_SAUVOLA = 5
};

#define TESSOCL_IMAGE_RESULTS 3

typedef struct TessOclImageJob {
  int32_t stage;
  int32_t width;
  int32_t height;
  int32_t depth;
  int32_t stride;
  int32_t left;
  int32_t top;
  int32_t rect_width;
  int32_t rect_height;
  int32_t sizes[3];
  float factor;
} TessOclImageJob;

typedef struct TessOclHistograms {
  int32_t channels[4][256];
  // Otsu's threshold for the grey result if there is one, else for channel 0. -1 without two
  // classes.
  int32_t grey_threshold;
} TessOclHistograms;

// A network is a convolution, a max-pool, a column LSTM, any number of LSTMs along the line, and a
// softmax, in that order. A row of an LSTM's matrix has the inputs' weights, then the recurrent
// ones.
enum TessOclLayerKind {
  TESSOCL_CONVOLUTION = 0,  // An x by y window (3 by 3) of one channel, a matrix, tanh.
  TESSOCL_MAXPOOL = 1,      // Over x by y.
  TESSOCL_COLUMN_LSTM = 2,  // Down each column; the last output is kept.
  TESSOCL_LSTM = 3,
  TESSOCL_REVERSED_LSTM = 4,
  TESSOCL_SOFTMAX = 5
};

typedef struct TessOclLayer {
  int32_t kind;
  int32_t x;
  int32_t y;
  int32_t rows;
  int32_t columns;  // Without the bias, which follows them in each row.
  // An LSTM has four matrices: cell input, input gate, forget gate, output gate. Others have one or
  // none. They hold int8_t in an integer model, which also has a scale for each row, else float.
  const void* weights[4];
  const float* scales[4];
} TessOclLayer;

// The caller's own arithmetic, as it was compiled. The module follows it or refuses the model.
typedef struct TessOclArithmetic {
  float (*tanh)(float x);
  float (*logistic)(float x);
  float (*cell)(float state, float forget_gate, float input, float input_gate);
  float (*dot)(const float* u, const float* v, int count);
  void (*softmax)(int count, float* values);
} TessOclArithmetic;

#define TESSOCL_ACTIVATION_TABLE_SIZE 4096

typedef struct TessOclNetwork {
  int32_t integer;
  int32_t height;
  int32_t layer_count;
  int32_t noise_count;
  const TessOclLayer* layers;
  // What the convolution's taps outside a line read, in the order of use. It limits a line's width.
  // Like a line's levels, it holds whole numbers for an integer model.
  const float* noise;
  const float* tanh_table;
  const float* logistic_table;
  TessOclArithmetic arithmetic;
} TessOclNetwork;

// This one never grows, since run_lines is not told its size.
typedef struct TessOclLine {
  const uint32_t* pixels;  // 8 bits a pixel, at the network's height.
  const float* levels;     // The network's input for each of the 256 greys.
  float* outputs;          // `width / pool x` rows, each with the softmax's outputs.
  int32_t width;
  int32_t done;  // Set by run_lines. The caller computes the lines that are left at 0.
} TessOclLine;

// It begins as a TessOclLine.
typedef struct TessOclFullLine {
  const uint32_t* pixels;
  const float* levels;
  float* outputs;
  int32_t width;
  int32_t done;
  // The line's own noise, 6 * (width + height) - 4 values, or NULL for the network's.
  const float* noise;
} TessOclFullLine;

#define TESSOCL_NATIVE_LINES 12

typedef struct TessOclModel TessOclModel;

// What training changes in a layer. Each array has the shape of TessOclLayer::weights.
typedef struct TessOclLayerState {
  float* weights[4];
  float* updates[4];
  float* squares[4];  // NULL if the layer does not use Adam.
} TessOclLayerState;

// How one line changes a layer. Its gradient times `rate` is added to its updates.
typedef struct TessOclUpdate {
  int32_t adam;  // Else `beta` and `epsilon` are not used.
  float rate;
  float momentum;
  float beta;
  float epsilon;
} TessOclUpdate;

typedef struct TessOclTraining {
  // The sizes of this struct and of the five that it leads to.
  uint32_t size;
  uint32_t network_size;
  uint32_t layer_size;
  uint32_t state_size;
  uint32_t line_size;
  uint32_t update_size;
  const TessOclNetwork* network;    // With float weights. Its noise is not used.
  const TessOclLayerState* states;  // One for each layer. The arrays must outlive the trainer.
  int32_t first_learner;            // The layers before it get gradients of 0.
} TessOclTraining;

typedef struct TessOclTrainer TessOclTrainer;

enum TessOclLesson {
  TESSOCL_LOST = 0,  // Memory ran out, and the states are undefined.
  TESSOCL_LEARNT_ON_HOST = 1,
  TESSOCL_LEARNT_ON_DEVICE = 2
};

// What a driver, or the use of a server, takes from the process.
typedef struct TessOclNeeds {
  uint64_t bytes;
  int32_t threads;
  int32_t descriptors;  // A driver's own, which it may keep open.
} TessOclNeeds;

typedef struct TessOclTable {
  uint32_t version;
  uint32_t size;

  // Whether run_image would take the job. A refusal counts as a page on the host.
  int (*accepts_image)(const TessOclImageJob* job);
  // Returns 0 if the caller must do the job; the results are then undefined.
  int (*run_image)(const TessOclImageJob* job, const void* source,
                   void* const results[TESSOCL_IMAGE_RESULTS]);

  // Says how much network work is in sight, in weights times time steps. Returns whether a device
  // is, or may soon be, there for it.
  int (*wants_network)(int integer, double work);
  // Copies the network. Returns NULL if no device can give the caller's bits.
  TessOclModel* (*open_model)(const TessOclNetwork* network);
  void (*close_model)(TessOclModel* model);
  // Whether run_lines would use a device now. It waits only for a device that the user named.
  int (*model_ready)(TessOclModel* model);
  void (*run_lines)(TessOclModel* model, TessOclLine* lines, int32_t count);
  // Records a text line whose result was used, for the report. `work` is as for wants_network.
  void (*count_line)(int on_device, double work, double host_milliseconds);
  // Logs why the caller keeps a stage on the host.
  void (*log_reason)(const char* stage, const char* reason);

  // Call it as a thread ends, which may be the start of exit(). That then waits for a driver at
  // work before it takes the driver apart.
  void (*settle)(void);
  // Ends all use of the table and writes the report. Returns nonzero if a driver has been loaded;
  // the process may then end with _Exit(), with no need to settle.
  int (*finish)(void);
  // Says that the process is about to die of the caller's own fault, so that a driver which is just
  // starting is not blamed. It is safe in a signal handler.
  void (*excuse_driver)(void);

  // The table of release 1.0.0 ends here.

  // The module calls `claim` before it takes a share of the process. It returns NULL, or else what
  // is lacking, and the work then stays on the host.
  void (*set_claim)(const char* (*claim)(const TessOclNeeds* needs));
  // While it is nonzero, this thread's calls wait for no device to get ready, named or not.
  void (*set_hurry)(int hurry);
  // Records the time of the caller's own code for a stage, by its name in the report. `size` is an
  // image's bytes, or work as for wants_network.
  void (*count_host_time)(const char* stage, double size, double milliseconds);

  // A page is for one thread at a time. open_page may return NULL.
  TessOclPage* (*open_page)(void);
  void (*close_page)(TessOclPage* page);
  // Returns a TessOclOutcome. It asks for no room unless it takes the call.
  int (*run_stage)(const TessOclCall* call);
  // As open_model and run_lines, with the sizes of the caller's structs.
  TessOclModel* (*open_network)(const TessOclNetwork* network, uint32_t size, uint32_t layer_size);
  void (*read_lines)(TessOclModel* model, TessOclFullLine* lines, int32_t count,
                     uint32_t line_size);

  // As open_network, for the module's own vector code. read_lines then computes on the calling
  // thread, at once, and is fastest with TESSOCL_NATIVE_LINES lines of like widths. Count them as
  // the host's.
  TessOclModel* (*open_native)(const TessOclNetwork* network, uint32_t size, uint32_t layer_size);

  // Copies the states to a device, or for the native back end. Returns NULL if the caller must
  // train. A trainer is for one thread at a time, and not for a forked child. If its device fails,
  // it goes on on the host by itself.
  TessOclTrainer* (*open_trainer)(const TessOclTraining* training);
  // Fills the outputs of a line that has its own noise. Returns 0 if the caller must do this line.
  int (*train_forward)(TessOclTrainer* trainer, const TessOclFullLine* line);
  // Learns from the last line's `deltas`, which have the shape of its outputs, with an update for
  // each layer. Returns a TessOclLesson.
  int (*train_backward)(TessOclTrainer* trainer, const float* deltas, const TessOclUpdate* updates);
  // Writes the states back. Returns 0 if memory ran out first.
  int (*close_trainer)(TessOclTrainer* trainer);
  // Records a line that was trained on, by a trainer or not. `work` is as for wants_network.
  void (*count_training)(int on_device, double work, double milliseconds);
} TessOclTable;

// The module's one symbol. Returns NULL unless the module implements `version`.
typedef const TessOclTable* (*TessOclEntryPoint)(uint32_t version);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif  // TESSOCL_INTERFACE_H_
