// SPDX-License-Identifier: Apache-2.0

#include "lines/layer_list.h"

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "input.h"
#include "lines/network_access.h"
#include "maxpool.h"
#include "reversed.h"
#include "series.h"

namespace tessocl::glue {
namespace {

using tesseract::Network;
using tesseract::NetworkAccess;

// Network::type() says which class a layer has.
template <typename Layer>
const Layer& As(const Network& layer) {
  return static_cast<const Layer&>(layer);
}

const std::vector<Network*>& Children(const Network& layer) {
  return As<tesseract::Plumbing>(layer).stack();
}

TessOclLayer NewLayer(TessOclLayerKind kind, std::pair<int, int> window = {0, 0}) {
  TessOclLayer layer{};
  layer.kind = kind;
  std::tie(layer.x, layer.y) = window;
  return layer;
}

// Serialize would round the scales. Only the types that LayerList::Add takes come here.
Network* Copy(const Network& layer) {  // NOLINT(misc-no-recursion): a network is a shallow tree.
  const auto with_children = [&](tesseract::Plumbing* copy) {  // NOLINT(misc-no-recursion)
    for (const Network* const child : Children(layer)) {
      copy->AddToStack(Copy(*child));
    }
    return copy;
  };
  switch (layer.type()) {
    case tesseract::NT_SERIES:
      return with_children(new tesseract::Series(layer.name().c_str()));
    case tesseract::NT_XREVERSED:
    case tesseract::NT_XYTRANSPOSE:
      return with_children(new tesseract::Reversed(layer.name(), layer.type()));
    case tesseract::NT_INPUT:
      return new tesseract::Input(As<tesseract::Input>(layer));
    case tesseract::NT_CONVOLVE:
      return new tesseract::Convolve(As<tesseract::Convolve>(layer));
    case tesseract::NT_MAXPOOL:
      return new tesseract::Maxpool(As<tesseract::Maxpool>(layer));
    case tesseract::NT_LSTM:
    case tesseract::NT_LSTM_SUMMARY:
      return new tesseract::LSTM(As<tesseract::LSTM>(layer));
    default:
      return new tesseract::FullyConnected(As<tesseract::FullyConnected>(layer));
  }
}

// Layer by layer, because a Series prints what it does.
void DrawWeights(Network* layer, tesseract::TRand* generator) {  // NOLINT(misc-no-recursion)
  if (!layer->IsPlumbingType()) {
    layer->InitWeights(0.1F, generator);
    return;
  }
  for (Network* const child : Children(*layer)) {
    DrawWeights(child, generator);
  }
}

}  // namespace

LayerList::LayerList(const tesseract::LSTMRecognizer& recognizer)
    : LayerList(NetworkAccess::Root(recognizer), recognizer.IsIntMode(),
                NetworkAccess::Root(recognizer).IsTraining()) {}

LayerList::LayerList(const Network& root, bool integer, bool training)
    : root_(root), integer_(integer) {
  if (training) {
    obstacle_ = "the network is in training";
  } else if (!Add(root_) || !InOrder()) {
    obstacle_ = "the network has layers, or an order of layers, that no kernel computes";
  }
}

std::unique_ptr<Network> LayerList::CopyNetwork() const {
  return std::unique_ptr<Network>(Copy(root_));
}

std::unique_ptr<Network> LayerList::CopyWithFloats(tesseract::TRand* generator) const {
  std::unique_ptr<Network> copy = CopyNetwork();
  DrawWeights(copy.get(), generator);
  return copy;
}

bool LayerList::Add(const Network& layer) {  // NOLINT(misc-no-recursion): as for Copy.
  const auto wraps = [&](tesseract::NetworkType type) {
    return Children(layer).size() == 1 && Children(layer)[0]->type() == type;
  };
  const auto add_own_matrix = [&] {
    return AddMatrix(NetworkAccess::Matrix(As<tesseract::FullyConnected>(layer)), 0,
                     layer.NumOutputs(), layer.NumInputs());
  };
  switch (layer.type()) {
    case tesseract::NT_SERIES:
      for (const Network* const child : Children(layer)) {
        if (!Add(*child)) {
          return false;
        }
      }
      return Children(layer).size() > 1;
    case tesseract::NT_INPUT: {
      const tesseract::StaticShape shape = layer.InputShape();
      height_ = shape.height();
      return layers_.empty() && shape.width() == 0 && shape.depth() == 1;
    }
    case tesseract::NT_CONVOLVE:
      layers_.push_back(
          NewLayer(TESSOCL_CONVOLUTION, NetworkAccess::Window(As<tesseract::Convolve>(layer))));
      return true;
    case tesseract::NT_TANH:
      return layers_.size() == 1 && layers_[0].rows == 0 && add_own_matrix();
    case tesseract::NT_MAXPOOL:
      layers_.push_back(
          NewLayer(TESSOCL_MAXPOOL, NetworkAccess::Window(As<tesseract::Maxpool>(layer))));
      return true;
    case tesseract::NT_XYTRANSPOSE:
      return wraps(tesseract::NT_LSTM_SUMMARY) && AddLstm(*Children(layer)[0], TESSOCL_COLUMN_LSTM);
    case tesseract::NT_XREVERSED:
      return wraps(tesseract::NT_LSTM) && AddLstm(*Children(layer)[0], TESSOCL_REVERSED_LSTM);
    case tesseract::NT_LSTM:
      return AddLstm(layer, TESSOCL_LSTM);
    case tesseract::NT_SOFTMAX:
      layers_.push_back(NewLayer(TESSOCL_SOFTMAX));
      return add_own_matrix();
    default:
      return false;
  }
}

bool LayerList::AddLstm(const Network& layer, TessOclLayerKind kind) {
  using tesseract::LSTM;
  const LSTM& lstm = As<LSTM>(layer);
  layers_.push_back(NewLayer(kind));
  int index = 0;
  for (const LSTM::WeightType gate : {LSTM::CI, LSTM::GI, LSTM::GF1, LSTM::GO}) {
    if (!AddMatrix(NetworkAccess::Matrix(lstm, gate), index++, lstm.NumOutputs(),
                   lstm.NumInputs() + lstm.NumOutputs())) {
      return false;
    }
  }
  return !lstm.Is2D();
}

// A damaged file can give a matrix another size than its layer.
bool LayerList::AddMatrix(const tesseract::WeightMatrix& matrix, int index, int rows, int columns) {
  const auto has_size = [&](const auto& array) {
    return rows > 0 && array.dim1() == rows && array.dim2() - 1 == columns;
  };
  const auto& scales = NetworkAccess::Scales(matrix);
  if (matrix.is_int_mode() != integer_ ||
      !(integer_ ? has_size(NetworkAccess::Integers(matrix)) &&
                       scales.size() >= static_cast<size_t>(rows)
                 : has_size(NetworkAccess::Floats(matrix)))) {
    return false;
  }
  TessOclLayer& layer = layers_.back();
  layer.rows = rows;
  layer.columns = columns;
  if (integer_) {
    layer.weights[index] = NetworkAccess::Integers(matrix)[0];
    // A build with double precision opens no model, so nobody reads these as floats.
    layer.scales[index] = reinterpret_cast<const float*>(scales.data());
  } else {
    layer.weights[index] = NetworkAccess::Floats(matrix)[0];
  }
  weights_ += rows * (columns + 1.0);
  last_matrix_ = &matrix;
  return true;
}

bool LayerList::InOrder() const {
  const auto along_the_line = [](const TessOclLayer& layer) {
    return layer.kind == TESSOCL_LSTM || layer.kind == TESSOCL_REVERSED_LSTM;
  };
  return layers_.size() >= 4 && layers_[0].kind == TESSOCL_CONVOLUTION && layers_[0].rows > 0 &&
         layers_[1].kind == TESSOCL_MAXPOOL && layers_[2].kind == TESSOCL_COLUMN_LSTM &&
         std::all_of(layers_.begin() + 3, layers_.end() - 1, along_the_line) &&
         layers_.back().kind == TESSOCL_SOFTMAX && step() > 0 && step() == root_.XScaleFactor() &&
         height_ == root_.NumInputs() && height_ > 1 && height_ >= step() &&
         height_ <= TESSOCL_MAX_SIDE;
}

}  // namespace tessocl::glue
