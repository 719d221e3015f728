// SPDX-License-Identifier: Apache-2.0
//
// Describes a loaded network to the module, as a TessOclNetwork. Everything that decides the bits
// of its outputs is taken from the running Tesseract: the weights, the activation tables, the noise
// that pads a line, and the arithmetic functions.

#ifndef TESSOCL_GLUE_LINES_MODEL_EXPORT_H_
#define TESSOCL_GLUE_LINES_MODEL_EXPORT_H_

#include <array>
#include <vector>

#include "lines/layer_list.h"
#include "tessocl/interface.h"

struct Pix;

namespace tesseract {
class NetworkIO;
}  // namespace tesseract

namespace tessocl::glue {

// Why no device can give this library's bits for the layers, or null.
const char* ExportObstacle(const LayerList& layers);

// Differs whenever `-c dotproduct=` has chosen other routines.
std::array<const void*, 2> ChosenRoutines();

// Some 400 letters. To draw the noise for wider lines would take longer than to read a word, so
// those bring their own.
constexpr int kWidestUsualLine = 8192;

class ModelExport {
 public:
  // The layers are the recognizer's, have no obstacle, and outlive the export. The model has
  // noise for lines up to `widest`.
  ModelExport(tesseract::LSTMRecognizer& recognizer, const LayerList& layers,
              int widest = kWidestUsualLine);
  ModelExport(const ModelExport&) = delete;
  ModelExport& operator=(const ModelExport&) = delete;

  const TessOclNetwork& network() const { return network_; }

 private:
  std::vector<float> noise_;
  TessOclNetwork network_{};
};

// What the convolution finds beyond the edges of a line of that width, or of any narrower one.
std::vector<float> DrawNoise(tesseract::TRand& generator, const LayerList& layers, int width);

// Gives them the shape that the network would, for a line of that width.
void SizeOutputs(const LayerList& layers, int width, tesseract::NetworkIO* outputs);

using Levels = std::array<float, 256>;

// The network's input for each grey of an 8-bit line.
void FindLevels(Pix* line, bool integer, Levels* levels);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_MODEL_EXPORT_H_
