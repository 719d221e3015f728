// SPDX-License-Identifier: Apache-2.0
//
// Hands a network's weights to the module, makes the calls that train it, and takes them back.

#ifndef TESSOCL_GLUE_TRAINING_MODULE_TRAINER_H_
#define TESSOCL_GLUE_TRAINING_MODULE_TRAINER_H_

#include <vector>

#include "base/pix_ptr.h"
#include "lines/layer_list.h"
#include "lines/model_export.h"
#include "lines/network_access.h"
#include "training/training_hooks.h"

namespace tessocl::glue {

// Why the module can't train the network, or null. It needs a LayerList without an obstacle.
const char* TrainingObstacle(tesseract::Network& root);
// WeightMatrix::RemapOutputs leaves the last layer to pass errors back through weights of 0, until
// its first update.
bool AwaitsUpdate(tesseract::Network& root);
// Whether the settings, with the layers' own rates, keeps all numbers finite.
bool IsUsual(tesseract::Network& root, const UpdateSettings& settings);

class ModuleTrainer {
 public:
  // The network is the recognizer's or a copy of it, and has no obstacle. Its weights are out of
  // date until this is destroyed.
  ModuleTrainer(const TessOclTable& table, tesseract::LSTMRecognizer& recognizer,
                tesseract::Network& root);
  ~ModuleTrainer();
  ModuleTrainer(const ModuleTrainer&) = delete;
  ModuleTrainer& operator=(const ModuleTrainer&) = delete;

  // If not, the module has logged why.
  bool is_open() const { return handle_ != nullptr; }
  const LayerList& layers() const { return layers_; }

  // A line as the module takes it.
  struct Line {
    PixPtr grey;  // Null if there is none.
    Levels levels{};
    std::vector<float> noise;
    // These are for a step. The summary has each time step's likeliest class and largest error.
    std::vector<int> codes;
    tesseract::NetworkIO summary;
    bool learnt = false;
  };

  bool on_device() const;
  // Pads the image with the generator's noise. Any thread may call it.
  void Prepare(Pix* image, tesseract::TRand generator, Line* line) const;

  // One line as stock learns it. The first returns false if the module leaves the line, and the
  // second whether a device did it.
  bool Forward(Pix* image, const tesseract::TRand& generator, tesseract::NetworkIO* outputs);
  bool Backward(const tesseract::NetworkIO& deltas, const UpdateSettings& settings);

  // One update from several lines. Returns whether a device made it.
  bool Step(const std::vector<Line*>& lines, const UpdateSettings& settings, float share_of_rate);
  // The same without a device. Threads may call the first at once, each as another worker. `place`
  // counts the step's lines.
  void AddToStep(Line* line, int32_t worker, int32_t place);
  void EndStep(const UpdateSettings& settings, float share_of_rate);

 private:
  // Returns a TessOclOutcome.
  int RunLines(const char* stage, const std::vector<Line*>& lines,
               std::initializer_list<TessOclInput> more);
  std::vector<TessOclUpdate> UpdatesFor(const UpdateSettings& settings, float share_of_rate = 1);
  // Ends the process if the module leaves the call. Returns whether a device did it.
  bool Insist(const char* stage, std::initializer_list<TessOclInput> inputs);

  const TessOclTable& table_;
  tesseract::Network& root_;
  const LayerList layers_;
  TessOclModel* handle_ = nullptr;
};

// The weights, updates and squares of all layers, as bits.
std::vector<uint32_t> LearntBits(tesseract::Network& root);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_MODULE_TRAINER_H_
