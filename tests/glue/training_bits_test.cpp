// SPDX-License-Identifier: Apache-2.0
//
// Training against the running libtesseract, as bits: each layer's errors in the twin, and each
// layer's weights, updates and squares on the device.

#include <gtest/gtest.h>

#include <set>

#include "glue/recognizer.h"
#include "network/host_rounding.h"
#include "simddetect.h"
#include "support/device.h"
#include "training/lstmf.h"
#include "training/module_trainer.h"
#include "training/probe.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl {
namespace {

class TrainingBits : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (sizeof(tess::TFloat) != sizeof(float) || !tess::SIMDDetect::IsAVXAvailable()) {
      GTEST_SKIP() << "the kernels do not follow this host's sums";
    }
  }

  static glue::LayerList Begin(Recognizer& recognizer, uint32_t flags) {
    recognizer.Invent(false);
    recognizer.BeginTraining(flags);
    return {recognizer.network(), false};
  }

  static void ExpectSameOnDevice(uint32_t flags) {
    Recognizer ours;
    Recognizer theirs;
    const glue::LayerList layers = Begin(ours, flags);
    Begin(theirs, flags);
    std::minstd_rand random(flags + 1);
    for (int turn = 1; turn <= 5; ++turn) {
      const glue::UpdateSettings settings = {2e-3F, turn == 2 ? -1 : 0.5F, 0.999F,
                                             turn == 5 ? 200000 : turn};
      const Line line(layers, 3 + static_cast<int>(random() % 200));
      tess::NetworkIO deltas;
      {
        glue::ModuleTrainer trainer(*TableOnTheTestDevice(), ours, ours.network());
        ASSERT_TRUE(trainer.is_open());
        ASSERT_TRUE(
            trainer.Forward(line.pix(), tess::NetworkAccess::SeededGenerator(ours), &deltas));
        std::for_each_n(deltas.f(0), deltas.Width() * deltas.NumFeatures(),
                        [&](float& delta) { delta = (random() % 50 == 0 ? 0.5F : 0) - delta; });
        EXPECT_TRUE(trainer.Backward(deltas, settings));
      }
      theirs.TraceBack(line.pix(),
                       {deltas.f(0), deltas.f(0) + deltas.Width() * deltas.NumFeatures()});
      theirs.network().Update(settings.rate, settings.momentum, settings.beta, settings.samples);
      EXPECT_TRUE(glue::LearntBits(ours.network()) == glue::LearntBits(theirs.network())) << turn;
    }
  }
};

// The errors of each layer's outputs that a job has left in its arena, from the top down.
std::vector<Bits> ErrorsOf(const training::Job& job, const std::vector<float>& arena,
                           const Model& model, int steps) {
  std::vector<Bits> all;
  const auto add = [&](training::Rows rows, int count, int features) {
    // A reversed layer counts from the end.
    rows = rows.stride > 0 ? rows : training::Rows{RowAt(rows, count - 1), -rows.stride};
    std::vector<float> errors;
    for (int row = 0; row < count; ++row) {
      errors.insert(errors.end(), &arena[RowAt(rows, row)], &arena[RowAt(rows, row) + features]);
    }
    all.push_back(BitsOfAll(errors));
  };
  for (const training::Wave& wave : job.waves) {
    const training::Step& step = wave.front();
    if (const auto* const lstm = std::get_if<training::Retrace>(&step)) {
      const size_t layer = model.layers().size() - 2 - all.size();
      const training::Rows rows = lstm->deltas;
      // The layer above wrote them in its own direction.
      const bool turned = model.layers()[layer + 1].kind == TESSOCL_REVERSED_LSTM;
      add(rows, steps, lstm->lstm.units);
      for (int row = 0; turned && row < steps / 2; ++row) {
        const auto at = [&](int which) { return all.back().begin() + which * lstm->lstm.units; };
        std::swap_ranges(at(row), at(row + 1), at(steps - 1 - row));
      }
    } else if (const auto* const pool = std::get_if<training::Unpool>(&step)) {
      add({pool->deltas, pool->pool.features}, steps * static_cast<int>(model.ColumnSteps()),
          model.layers()[0].rows);
    }
  }
  return all;
}

TEST_F(TrainingBits, EachLayersErrorsInTheTwin) {
  Recognizer recognizer;
  const glue::LayerList layers = Begin(recognizer, 0);
  const glue::ModelExport exported(recognizer, layers);
  const ModelPtr model = Model::FromNetwork(exported.network(), ProbeHost(exported.network()));
  const training::Plan plan(model, 0);
  for (const int width : {3, 8, 100}) {
    Line line(layers, width);
    training::Twin twin(model);
    twin.Load(BytesOf(plan.Pack(training::SampleState(*model).layers())));
    twin.Run(plan.Forward(line.job()));
    const std::vector<float> deltas = training::SampleDeltas(*model, width, width);
    training::Job job = plan.Backward(width, deltas.data(), training::SampleUpdates(*model, 0));
    job.output_count = job.floats;
    const std::vector<Bits> found = ErrorsOf(job, twin.Run(job), *model, width / layers.step());
    const std::vector<tess::NetworkIO> expected = recognizer.TraceBack(line.pix(), deltas);
    ASSERT_EQ(found.size(), 4U);
    for (size_t layer = 0; layer < found.size(); ++layer) {
      EXPECT_TRUE(found[layer] == BitsOfAll(expected[layer])) << width << ", " << layer;
    }
  }
}

TEST_F(TrainingBits, AdamOnTheDevice) {
  ExpectSameOnDevice(tess::NF_ADAM | tess::NF_LAYER_SPECIFIC_LR);
}

TEST_F(TrainingBits, MomentumOnTheDevice) {
  ExpectSameOnDevice(0);
}

TEST_F(TrainingBits, TheProbeNoticesOneBit) {
  Recognizer recognizer;
  const glue::LayerList layers = Begin(recognizer, tess::NF_ADAM);
  TessOclTable table = *TableOnTheTestDevice();
  EXPECT_EQ(glue::TrainsAlike(table, recognizer, layers), true);
  table.run = [](const TessOclCall* call) {
    if (std::string_view(call->stage) == "backward") {
      float& rate = static_cast<TessOclUpdate*>(const_cast<void*>(call->inputs[1].data))[3].rate;
      rate = std::nextafter(rate, 1.0F);
    }
    return glue::Table()->run(call);
  };
  EXPECT_EQ(glue::TrainsAlike(table, recognizer, layers), false);
}

TEST_F(TrainingBits, AFrozenLayerIsNamed) {
  Recognizer recognizer;
  Begin(recognizer, 0);
  EXPECT_EQ(glue::TrainingObstacle(recognizer.network()), nullptr);
  recognizer.GetLayer(":4:0")->SetEnableTraining(tess::TS_DISABLED);
  EXPECT_STREQ(glue::TrainingObstacle(recognizer.network()), "a layer of the network is frozen");
}

TEST(VariedLine, KeepsItsHeightAndTakesManyWidths) {
  for (const int height : {1, 15, 36, 48}) {
    const glue::PixPtr line(pixCreate(500, height, height == 36 ? 32 : 8));
    std::set<int> widths;
    for (uint32_t seed = 0; seed < 100; ++seed) {
      const glue::PixPtr varied = glue::Varied(line.get(), seed);
      ASSERT_EQ(pixGetHeight(varied.get()), height);
      widths.insert(pixGetWidth(varied.get()));
    }
    EXPECT_GT(widths.size(), 30U);
    EXPECT_GE(*widths.begin(), 450);
    EXPECT_LE(*widths.rbegin(), 550);
  }
}

}  // namespace
}  // namespace tessocl
