// SPDX-License-Identifier: Apache-2.0
//
// The running library's network, and lines for it, for the tests that compare bits.

#ifndef TESSOCL_TESTS_GLUE_RECOGNIZER_H_
#define TESSOCL_TESTS_GLUE_RECOGNIZER_H_

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "common/settings.h"
#include "image/pix.h"
#include "input.h"
#include "lines/layer_list.h"
#include "lines/model_export.h"
#include "lines/network_access.h"
#include "maxpool.h"
#include "module/loader.h"
#include "network/arithmetic.h"
#include "network/model.h"
#include "reversed.h"
#include "series.h"
#include "tessdatamanager.h"

namespace tessocl {

namespace tess = tesseract;
using Bits = std::vector<uint32_t>;

inline Bits BitsOfAll(const std::vector<float>& values) {
  Bits bits(values.size());
  // Adding zero turns the twin's negative zero into the zero that an integer has.
  std::transform(values.begin(), values.end(), bits.begin(),
                 [](float x) { return BitsOf(x + 0.0F); });
  return bits;
}

// Column by column, as the twin has them.
inline Bits BitsOfAll(const tess::NetworkIO& layer) {
  const int height = layer.stride_map().Size(tess::FD_HEIGHT);
  const int width = layer.Width() / height;
  std::vector<float> values;
  for (int position = 0; position < layer.Width(); ++position) {
    const int step = position % height * width + position / height;
    for (int i = 0; i < layer.NumFeatures(); ++i) {
      values.push_back(layer.int_mode() ? static_cast<float>(layer.i(step)[i]) : layer.f(step)[i]);
    }
  }
  return BitsOfAll(values);
}

class Recognizer : public tess::LSTMRecognizer {
 public:
  bool Read(const std::filesystem::path& file) {
    tess::TessdataManager manager;
    return std::filesystem::exists(file) && manager.Init(file.c_str()) &&
           Load(nullptr, "", &manager);
  }

  // Random weights, in sizes that no vector width divides.
  void Invent(bool integer, tess::NetworkType activation = tess::NT_TANH) {
    tess::StaticShape shape;
    shape.SetShape(1, 29, 0, 1);
    auto* const series = new tess::Series("all");
    network_ = series;
    series->AddToStack(new tess::Input("input", shape));
    auto* const convolution = new tess::Series("convolution");
    convolution->AddToStack(new tess::Convolve("window", 1, 1, 1));
    convolution->AddToStack(new tess::FullyConnected("features", 9, 13, activation));
    series->AddToStack(convolution);
    series->AddToStack(new tess::Maxpool("pool", 13, 3, 3));
    series->AddToStack(Turned(tess::NT_XYTRANSPOSE, Lstm(13, 21, tess::NT_LSTM_SUMMARY)));
    series->AddToStack(Turned(tess::NT_XREVERSED, Lstm(21, 35, tess::NT_LSTM)));
    series->AddToStack(Lstm(35, 50, tess::NT_LSTM));
    series->AddToStack(new tess::FullyConnected("output", 50, 301, tess::NT_SOFTMAX));
    series->InitWeights(0.6F, &randomizer_);
    series->SetEnableTraining(tess::TS_DISABLED);
    sample_iteration_ = 12345;
    if (integer) {
      ConvertToInt();
    }
  }

  // What the max-pool and each layer after it hand on.
  std::vector<Bits> Trace(Pix* line) {
    tess::NetworkIO values = Inputs(line);
    std::vector<Bits> trace;
    for (tess::Network* const layer : static_cast<tess::Series*>(network_)->stack()) {
      tess::NetworkIO next;
      layer->Forward(false, values, nullptr, &scratch_space_, &next);
      values = next;
      if (!trace.empty() || layer->type() == tess::NT_MAXPOOL) {
        trace.push_back(BitsOfAll(values));
      }
    }
    return trace;
  }

  Bits Run(tess::Network& network, Pix* line) {
    tess::NetworkIO outputs;
    network.SetRandomizer(&randomizer_);
    network.Forward(false, Inputs(line), nullptr, &scratch_space_, &outputs);
    return BitsOfAll(outputs);
  }

  // Takes a line forward and back. Returns the errors that reach each layer below the last.
  std::vector<tess::NetworkIO> TraceBack(Pix* line, const std::vector<float>& deltas) {
    tess::NetworkIO errors;
    network_->Forward(false, Inputs(line), nullptr, &scratch_space_, &errors);
    std::copy(deltas.begin(), deltas.end(), errors.f(0));
    std::vector<tess::NetworkIO> trace;
    const std::vector<tess::Network*>& stack = static_cast<tess::Series*>(network_)->stack();
    for (size_t layer = stack.size() - 1; layer > 0; --layer) {
      stack[layer]->Backward(false, errors, &scratch_space_, &trace.emplace_back());
      errors = trace.back();
    }
    return trace;
  }

  void BeginTraining(uint32_t flags) {
    network_->SetNetworkFlags(flags);
    network_->SetEnableTraining(tess::TS_ENABLED);
    network_->InitWeights(0.6F, &randomizer_);
    network_->SetupNeedsBackprop(false);
  }

  tess::Network& network() { return *network_; }

 private:
  static tess::Network* Lstm(int inputs, int units, tess::NetworkType type) {
    return new tess::LSTM("lstm", inputs, units, units, false, type);
  }

  static tess::Network* Turned(tess::NetworkType type, tess::Network* layer) {
    auto* const turned = new tess::Reversed("turned", type);
    turned->SetNetwork(layer);
    return turned;
  }

  tess::NetworkIO Inputs(Pix* line) {
    SetRandomSeed();
    tess::NetworkIO inputs;
    inputs.set_int_mode(IsIntMode());
    tess::Input::PreparePixInput(network_->InputShape(), line, &randomizer_, &inputs);
    return inputs;
  }
};

// Strokes of random grey on a grainy ground, with the memory for the network's results.
class Line {
 public:
  Line(const glue::LayerList& layers, int width)
      : pix_(Own(pixCreate(width, layers.height(), 8))),
        outputs_(static_cast<size_t>(width / layers.step()) * layers.outputs()) {
    std::minstd_rand random(width);
    for (int x = 0; x < width; ++x) {
      const unsigned ink = random() % 150;
      const int top = static_cast<int>(random() % 60);
      for (int y = 0; y < layers.height(); ++y) {
        pixSetPixel(pix(), x, y, y >= top && y < top + 12 ? ink : 200 + random() % 56);
      }
    }
    glue::FindLevels(pix(), layers.integer(), &levels_);
  }

  Pix* pix() const { return pix_.get(); }
  NetworkLine job() {
    return {pixGetData(pix()), levels_.data(), outputs_.data(), pixGetWidth(pix()), 0, nullptr};
  }
  std::vector<float>& outputs() { return outputs_; }

 private:
  PixPtr pix_;
  glue::Levels levels_{};
  std::vector<float> outputs_;
};

inline const TessOclTable* TableOnTheTestDevice() {
  const std::string device = Getenv("TEST_DEVICE");
  setenv("TESSERACT_OPENCL_DEVICE", device.empty() ? "1" : device.c_str(), 1);
  setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
  return glue::Table();
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_GLUE_RECOGNIZER_H_
