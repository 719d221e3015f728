// SPDX-License-Identifier: Apache-2.0
//
// The exported model against the running libtesseract, as bits: each layer of the kernels' twin,
// the softmax on the device and in each instruction set of the native back end, and the copies that
// host threads use.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "functions.h"
#include "glue/recognizer.h"
#include "native/network.h"
#include "network/host_rounding.h"
#include "network/twin.h"
#include "simddetect.h"
#include "support/calls.h"
#include "support/device.h"

namespace tessocl {
namespace {

void FinishSoftmax(const Model& model, Line& line) {
  for (size_t first = 0; model.rounding().host_softmax && first < line.outputs().size();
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
    const TessOclTable* const table = TableOnTheTestDevice();
    ASSERT_NE(table, nullptr);
    ASSERT_EQ(table->expect_lines(layers().integer(), 1), TESSOCL_ON_DEVICE);
    const glue::ModelExport exported(recognizer_, layers());
    const std::unique_ptr<TessOclModel, int (*)(TessOclModel*)> model(
        table->open_model(&exported.network()), table->close_model);
    ASSERT_TRUE(model);

    std::vector<Line> lines;
    std::vector<NetworkLine> jobs;
    lines.reserve(widths.size());
    jobs.reserve(widths.size());
    // The widest lines bring their own noise.
    tess::TRand generator = tess::NetworkAccess::SeededGenerator(recognizer_);
    const std::vector<float> noise = glue::DrawNoise(generator, layers(), TESSOCL_MAX_SIDE);
    for (const int width : widths) {
      jobs.push_back(lines.emplace_back(layers(), width).job());
      jobs.back().noise = width > glue::kWidestUsualLine ? noise.data() : nullptr;
    }
    LineArrays arrays(Model::FromNetwork(exported.network(), {}), jobs);
    ASSERT_EQ(RunAsCaller(table->run, arrays.call, model.get()), TESSOCL_ON_DEVICE);
    for (size_t i = 0; i < lines.size(); ++i) {
      EXPECT_TRUE(arrays.done[i] != 0 && BitsOfAll(lines[i].outputs()) ==
                                             recognizer_.Run(recognizer_.network(), lines[i].pix()))
          << "width " << widths[i] << ", done " << arrays.done[i];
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
  const glue::ModelExport exported(recognizer(), layers(), TESSOCL_MAX_SIDE);
  const ModelPtr model = Model::FromNetwork(exported.network(), ProbeHost(exported.network()));
  const bool longest = SlowTests() || GetParam() == "random_integer";
  std::vector<Line> lines;
  std::vector<Bits> expected;
  for (const int width : {4, 300, 3, 95, 96, longest ? TESSOCL_MAX_SIDE : 400, 97, 5, 33}) {
    expected.push_back(
        recognizer().Run(recognizer().network(), lines.emplace_back(layers(), width).pix()));
  }
  for (const native::InstructionSet& set : native::InstructionSets()) {
    std::vector<NetworkLine> jobs;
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
