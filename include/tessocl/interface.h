// SPDX-License-Identifier: Apache-2.0
//
// The C function table through which libtesseract uses the module. It is private to the project.
// Any change raises the version, and halves of different versions leave the work to Tesseract.
//
// Every function may be called from any thread, keeps the caller's floating-point state, and lets
// no exception out.

#ifndef TESSOCL_INTERFACE_H_
#define TESSOCL_INTERFACE_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stdint.h>

#include "legacy.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TESSOCL_TABLE_VERSION 2
// `tesseract-opencl doctor` looks for this text in the library's file.
#define TESSOCL_VERSION_TEXT "tesseract-opencl: interface 2"
#define TESSOCL_ENTRY_POINT "tessocl_table"

// No image with a longer side, and no longer text line, goes to a device.
#define TESSOCL_MAX_SIDE 32767

// A page's arrays can stay on the device from one stage to the next. The caller numbers them from 1
// up. A number stands for the same content as long as the page is open.
typedef struct TessOclPage TessOclPage;

// A network, for reading or in training.
typedef struct TessOclModel TessOclModel;

// A beam search for one language. search.h has the other two.
typedef struct TessOclSearch TessOclSearch;
struct TessOclLanguage;
struct TessOclSearchCall;

// Bytes and words may hold any bits, as pixels do. A stage checks the numbers of the other types.
enum TessOclType { TESSOCL_BYTES, TESSOCL_WORDS, TESSOCL_INTS, TESSOCL_FLOATS, TESSOCL_DOUBLES };

typedef struct TessOclInput {
  const char* name;
  int32_t type;
  const void* data;  // It may be NULL for a numbered result that the caller did not read.
  uint64_t bytes;
  uint32_t number;  // With one, it is sent only if the device lacks it, and is then kept.
} TessOclInput;

typedef struct TessOclResult {
  const char* name;
  int32_t type;
  // Gives the memory for the result, on the calling thread, once its length is known. A second call
  // replaces the first. NULL here means that the caller does not read it.
  void* (*room)(void* context, uint64_t bytes);
  void* context;
  uint32_t keep_as;  // Its number on the page, or 0.
} TessOclResult;

enum TessOclOutcome {
  TESSOCL_LEFT = 0,  // The caller must do the work. The results are undefined.
  TESSOCL_ON_DEVICE = 1,
  TESSOCL_NATIVE = 2,      // In the module's own code, on the calling thread.
  TESSOCL_SOURCE_LOST = 4  // The device no longer has an input. The call may come again with it.
};

// A stage's name with named, typed arrays. A name may come several times, as for each line of a
// batch. opencl/image/arrays.h, network/arrays.h and training/stages.h list the stages' arrays.
typedef struct TessOclCall {
  const char* stage;
  TessOclPage* page;    // NULL if nothing has a number.
  TessOclModel* model;  // NULL if the stage needs none.
  const TessOclInput* inputs;
  uint32_t input_count;
  const TessOclResult* results;
  uint32_t result_count;
  int32_t places;        // Where it may run: TESSOCL_ON_DEVICE, TESSOCL_NATIVE, or their sum.
  int32_t has_deadline;  // It then waits for no device to get ready, named or not.
} TessOclCall;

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

// The native back end is fastest with this many lines of like widths in a call.
#define TESSOCL_NATIVE_LINES 12

// What training changes in a layer. Each array has the shape of TessOclLayer::weights.
typedef struct TessOclLayerState {
  float* weights[4];
  float* updates[4];
  float* squares[4];  // NULL if the layer does not use Adam.
} TessOclLayerState;

// How one line changes a layer. Its gradient times `rate` is added to its updates.
typedef struct TessOclUpdate {
  float adam;  // 1 or 0. With 0, `beta` and `epsilon` are not used.
  float rate;
  float momentum;
  float beta;
  float epsilon;
} TessOclUpdate;

// What a driver, or the use of a server, takes from the process.
typedef struct TessOclNeeds {
  uint64_t bytes;
  int32_t threads;
  int32_t descriptors;  // A driver's own, which it may keep open.
} TessOclNeeds;

typedef struct TessOclTable {
  // The module calls `claim` before it takes a share of the process. It returns NULL, or else what
  // is lacking, and the work then stays on the host.
  void (*set_claim)(const char* (*claim)(const TessOclNeeds* needs));
  // A thread that begins to wait for a device calls `waiting` with 1, and with 0 before it returns
  // from the module. It holds no lock at the second call, which may take long.
  void (*set_waiting)(void (*waiting)(int waits));

  // Returns a TessOclOutcome. It asks for no room unless it takes the call.
  int (*run)(const TessOclCall* call);

  // A page is for one thread at a time. open_page may return NULL.
  TessOclPage* (*open_page)(void);
  void (*close_page)(TessOclPage* page);

  // Says how much network work is in sight, in weights times time steps. Returns TESSOCL_ON_DEVICE
  // if a device is, or may soon be, there for it. Else it is what is left: native code, or none.
  int (*expect_lines)(int integer, double work);
  // Copies the network. Returns NULL if the module cannot give the caller's bits.
  TessOclModel* (*open_model)(const TessOclNetwork* network);
  // The best of `places` that would take lines now. It waits only for a device that the user named.
  // For a model in training, the place that has its weights.
  int (*place_for_lines)(TessOclModel* model, int places, int has_deadline);
  // For a network with float weights, and a state for each layer, whose arrays must outlive the
  // model. The layers before `first_learner` get gradients of 0. Returns NULL if the caller must
  // train. The model is for one thread at a time, and not for a forked child. If its device fails,
  // it goes on natively by itself.
  TessOclModel* (*open_training)(const TessOclNetwork* network, const TessOclLayerState* states,
                                 int first_learner);
  // Writes back the states of one in training. Returns 0 if memory ran out first.
  int (*close_model)(TessOclModel* model);

  // A search is for one thread at a time. NULL and 0 mean that the caller must search.
  TessOclSearch* (*open_search)(const struct TessOclLanguage* language);
  int (*search)(TessOclSearch* search, const struct TessOclSearchCall* call);
  void (*close_search)(TessOclSearch* search);

  // NULL if the native back end has no code for this processor, or is turned off.
  const TessOclLegacy* (*legacy)(void);

  // For the report: a text line whose result was used, a line that was trained on, and the time of
  // the caller's own code for a stage. `work` is as for expect_lines, or an image's bytes.
  void (*count_line)(int on_device, double work, double host_milliseconds);
  void (*count_training)(int on_device, double work, double milliseconds);
  void (*count_host_time)(const char* stage, double work, double milliseconds);
  // Logs why the caller keeps a stage on the host.
  void (*log_reason)(const char* stage, const char* reason);

  // Ends all use of devices and writes the report, which exit() does too.
  void (*finish)(void);
} TessOclTable;

// The module's one symbol. Returns NULL unless the module implements `version`.
typedef const TessOclTable* (*TessOclEntryPoint)(uint32_t version);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif  // TESSOCL_INTERFACE_H_
