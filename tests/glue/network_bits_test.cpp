// SPDX-License-Identifier: Apache-2.0
//
// The exported model against the running libtesseract, as bits: each layer of the kernels' twin,
// the softmax on the device and in each instruction set of the native back end, and the copies that
// host threads use.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "common/settings.h"
#include "functions.h"
#include "image/pix.h"
#include "input.h"
#include "lines/layer_list.h"
#include "lines/model_export.h"
#include "lines/network_access.h"
#include "maxpool.h"
#include "module/loader.h"
#include "native/network.h"
#include "network/arithmetic.h"
#include "network/host_habits.h"
#include "network/twin.h"
#include "reversed.h"
#include "series.h"
#include "simddetect.h"
#include "support/device.h"
#include "tessdatamanager.h"

namespace tessocl {
namespace {

namespace tess = tesseract;
using Bits = std::vector<uint32_t>;

Bits BitsOfAll(const std::vector<float>& values) {
  Bits bits(values.size());
  // Adding zero turns the twin's negative zero into the zero that an integer has.
  std::transform(values.begin(), values.end(), bits.begin(),
                 [](float x) { return BitsOf(x + 0.0F); });
  return bits;
}

// Column by column, as the twin has them.
Bits BitsOfAll(const tess::NetworkIO& layer) {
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
  TessOclLine job() {
    return {pixGetData(pix()), levels_.data(), outputs_.data(), pixGetWidth(pix()), 0};
  }
  std::vector<float>& outputs() { return outputs_; }

 private:
  PixPtr pix_;
  glue::Levels levels_{};
  std::vector<float> outputs_;
};

void FinishSoftmax(const Model& model, Line& line) {
  for (size_t first = 0; model.habits().host_softmax && first < line.outputs().size();
       first += model.outputs()) {
    tess::SoftmaxInPlace(static_cast<int>(model.outputs()), &line.outputs()[first]);
  }
}

class NetworkBits : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    const std::string& name = GetParam();
    const std::string folder =
        name == "fra_best" ? Getenv("TEST_CORPUS") + "/models" : Getenv("TESSDATA_PREFIX");
    if (name == "random_integer" || name == "random_float") {
      recognizer_.Invent(name == "random_integer");
    } else if (!recognizer_.Read(folder + "/" + name + ".traineddata")) {
      GTEST_SKIP() << "needs " << name << ".traineddata";
    }
    layers_ = std::make_unique<glue::LayerList>(recognizer_);
    ASSERT_EQ(layers().obstacle(), "");
    if (sizeof(tess::TFloat) != sizeof(float)) {
      ASSERT_NE(glue::ExportObstacle(layers()), nullptr);
      GTEST_SKIP() << "needs single precision";
    }
    ASSERT_EQ(glue::ExportObstacle(layers()), nullptr);
    if (!layers().integer() && !tess::SIMDDetect::IsAVXAvailable()) {
      GTEST_SKIP() << "the kernels do not follow this host's sums";
    }
  }

  Recognizer& recognizer() { return recognizer_; }
  const glue::LayerList& layers() const { return *layers_; }

  void ExpectSameOnDevice(const std::vector<int>& widths) {
    const std::string device = Getenv("TEST_DEVICE");
    setenv("TESSERACT_OPENCL_DEVICE", device.empty() ? "1" : device.c_str(), 1);
    setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
    const TessOclTable* const table = glue::Table();
    ASSERT_NE(table, nullptr);
    ASSERT_TRUE(table->wants_network(layers().integer(), 1));
    const std::unique_ptr<TessOclModel, void (*)(TessOclModel*)> model(
        table->open_model(&glue::ModelExport(recognizer_, layers()).network()), table->close_model);
    ASSERT_TRUE(model && table->model_ready(model.get()));

    std::vector<Line> lines;
    std::vector<TessOclLine> jobs;
    lines.reserve(widths.size());
    jobs.reserve(widths.size());
    for (const int width : widths) {
      jobs.push_back(lines.emplace_back(layers(), width).job());
    }
    table->run_lines(model.get(), jobs.data(), static_cast<int32_t>(jobs.size()));
    for (size_t i = 0; i < lines.size(); ++i) {
      EXPECT_TRUE(jobs[i].done != 0 && BitsOfAll(lines[i].outputs()) ==
                                           recognizer_.Run(recognizer_.network(), lines[i].pix()))
          << "width " << widths[i] << ", done " << jobs[i].done;
    }
  }

 private:
  Recognizer recognizer_;
  std::unique_ptr<glue::LayerList> layers_;
};

TEST_P(NetworkBits, EachLayerOfTheTwin) {
  const glue::ModelExport exported(recognizer(), layers());
  const ModelPtr model = Model::FromNetwork(exported.network(), ProbeHost(exported.network()));
  for (const int width : {3, 5, 61}) {
    Line line(layers(), width);
    LayerTrace trace = RunLineOnHost(*model, line.job());
    FinishSoftmax(*model, line);
    trace.push_back(line.outputs());
    const std::vector<Bits> expected = recognizer().Trace(line.pix());
    ASSERT_EQ(trace.size(), expected.size());
    for (size_t layer = 0; layer < trace.size(); ++layer) {
      EXPECT_TRUE(BitsOfAll(trace[layer]) == expected[layer])
          << "width " << width << ", layer " << layer;
    }
  }
}

TEST_P(NetworkBits, EachInstructionSet) {
  const glue::ModelExport exported(recognizer(), layers());
  const ModelPtr model = Model::FromNetwork(exported.network(), ProbeHost(exported.network()));
  const bool longest = SlowTests() || GetParam() == "random_integer";
  std::vector<Line> lines;
  std::vector<Bits> expected;
  for (const int width : {4, 300, 3, 95, 96, longest ? TESSOCL_MAX_SIDE : 400, 97, 5, 33}) {
    expected.push_back(
        recognizer().Run(recognizer().network(), lines.emplace_back(layers(), width).pix()));
  }
  for (const native::InstructionSet& set : native::InstructionSets()) {
    std::vector<TessOclLine> jobs;
    for (Line& line : lines) {
      std::fill(line.outputs().begin(), line.outputs().end(), 0.0F);
      jobs.push_back(line.job());
    }
    native::Network(model, set).Run(jobs.data(), jobs.size());
    for (size_t i = 0; i < lines.size(); ++i) {
      FinishSoftmax(*model, lines[i]);
      EXPECT_TRUE(BitsOfAll(lines[i].outputs()) == expected[i])
          << set.name << ", width " << jobs[i].width;
    }
  }
}

TEST_P(NetworkBits, ACopyOfTheNetwork) {
  const Line line(layers(), 100);
  EXPECT_TRUE(recognizer().Run(*layers().CopyNetwork(), line.pix()) ==
              recognizer().Run(recognizer().network(), line.pix()));
}

TEST_P(NetworkBits, BatchesOfOneOnTheDevice) {
  ExpectSameOnDevice({3});
  ExpectSameOnDevice({130});
}

TEST_P(NetworkBits, MixedLengthsOnTheDevice) {
  const bool longest = SlowTests() || GetParam() == "random_integer";
  ExpectSameOnDevice({4, 300, 3, 95, 96, longest ? TESSOCL_MAX_SIDE : 700, 97, 5, 33});
}

INSTANTIATE_TEST_SUITE_P(Models, NetworkBits,
                         testing::Values("random_integer", "random_float", "eng", "chi_sim",
                                         "fra_best"),
                         [](const auto& model) { return model.param; });

TEST(LayerList, NamesALayerThatNoKernelComputes) {
  Recognizer recognizer;
  recognizer.Invent(false, tess::NT_RELU);
  EXPECT_NE(glue::LayerList(recognizer).obstacle().find("layers"), std::string::npos);
}

TEST(LayerList, NamesTraining) {
  Recognizer recognizer;
  recognizer.Invent(false);
  recognizer.network().SetEnableTraining(tess::TS_ENABLED);
  EXPECT_NE(glue::LayerList(recognizer).obstacle().find("training"), std::string::npos);
}

}  // namespace
}  // namespace tessocl
