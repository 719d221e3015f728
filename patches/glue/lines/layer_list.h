// SPDX-License-Identifier: Apache-2.0
//
// Turns Tesseract's tree of network layers into the flat list of TessOclLayer that the module
// takes. If the module cannot run the network, it gives the reason.

#ifndef TESSOCL_GLUE_LINES_LAYER_LIST_H_
#define TESSOCL_GLUE_LINES_LAYER_LIST_H_

#include <memory>
#include <string>
#include <vector>

#include "tessocl/interface.h"

namespace tesseract {
class LSTMRecognizer;
class Network;
class TRand;
class WeightMatrix;
}  // namespace tesseract

namespace tessocl::glue {

class LayerList {
 public:
  // The list points into the recognizer's network.
  explicit LayerList(const tesseract::LSTMRecognizer& recognizer);
  // For a copy, or for a caller who knows what else a network in training does.
  LayerList(const tesseract::Network& root, bool integer) : LayerList(root, integer, false) {}

  // Why only Tesseract's own code can run the network. The rest is of use only if this is empty.
  const std::string& obstacle() const { return obstacle_; }

  const std::vector<TessOclLayer>& layers() const { return layers_; }
  bool integer() const { return integer_; }
  int height() const { return height_; }
  // The pixels along a line that make one time step.
  int step() const { return layers_[1].x; }
  int outputs() const { return layers_.back().rows; }
  double weights() const { return weights_; }
  const tesseract::WeightMatrix& last_matrix() const { return *last_matrix_; }

  // A network with the same results and buffers of its own, for another thread. Nobody may be
  // running the original. It needs a call of SetRandomizer.
  std::unique_ptr<tesseract::Network> CopyNetwork() const;
  // One of the same shape with random float weights, which goes on using the generator.
  std::unique_ptr<tesseract::Network> CopyWithFloats(tesseract::TRand* generator) const;

 private:
  LayerList(const tesseract::Network& root, bool integer, bool training);
  bool Add(const tesseract::Network& layer);
  bool AddLstm(const tesseract::Network& layer, TessOclLayerKind kind);
  bool AddMatrix(const tesseract::WeightMatrix& matrix, int index, int rows, int columns);
  bool InOrder() const;

  const tesseract::Network& root_;
  std::string obstacle_;
  std::vector<TessOclLayer> layers_;
  const tesseract::WeightMatrix* last_matrix_ = nullptr;
  bool integer_;
  int height_ = 0;
  double weights_ = 0;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_LAYER_LIST_H_
