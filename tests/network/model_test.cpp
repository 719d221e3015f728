// SPDX-License-Identifier: Apache-2.0
//
// What the host does before a model reaches a device: its checks, and the probe of its arithmetic.

#include "network/model.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <random>

#include "network/arithmetic.h"
#include "network/host_rounding.h"
#include "network/samples.h"
#include "network/twin.h"
#include "network/weights.h"
#include "runtime/errors.h"
#include "support/device.h"

namespace tessocl {
namespace {

ModelPtr SmallModel(bool integer) {
  return SampleModel({integer, 6, 4, 5, {-3}, 7, {}, 9}, 1);
}

// A network to spoil.
struct Draft {
  explicit Draft(bool integer)
      : model(SmallModel(integer)), network(model->network()), layers(model->layers()) {
    network.layers = layers.data();
  }

  ModelPtr model;
  TessOclNetwork network;
  std::vector<TessOclLayer> layers;
  std::vector<float> numbers = std::vector<float>(TESSOCL_ACTIVATION_TABLE_SIZE);
};

std::string Refusal(bool integer, const std::function<void(Draft&)>& spoil) {
  Draft draft(integer);
  spoil(draft);
  try {
    Model::FromNetwork(draft.network, {});
  } catch (const Declined& error) {
    return error.what();
  }
  return "";
}

TEST(Model, NamesWhyANetworkIsRefused) {
  EXPECT_EQ(Refusal(true, [](Draft&) {}), "");
  EXPECT_EQ(Refusal(true, [](Draft& d) { d.network.height = Model::kMaxHeight + 1; }),
            "the network has an unsupported height");
  EXPECT_EQ(Refusal(true, [](Draft& d) { d.layers[0].x = 5; }),
            "the network's convolution is not 3 by 3");
  EXPECT_EQ(Refusal(true, [](Draft& d) { d.layers[1].y = 7; }),
            "the network's max-pool has an unsupported size");
  EXPECT_EQ(Refusal(true, [](Draft& d) { d.layers[3].kind = TESSOCL_COLUMN_LSTM; }),
            "the network's layers come in an unsupported order");
  EXPECT_EQ(Refusal(true, [](Draft& d) { ++d.layers[3].columns; }),
            "the network's layers do not fit together");
  EXPECT_EQ(Refusal(true,
                    [](Draft& d) {
                      d.numbers[1] = 1;
                      d.network.tanh_table = d.numbers.data();
                    }),
            "an activation table does not rise from 0 to 1");
  EXPECT_EQ(Refusal(true,
                    [](Draft& d) {
                      d.numbers[1] = 0.5;
                      d.network.noise = d.numbers.data();
                    }),
            "the network's noise is out of range");
  for (const bool integer : {true, false}) {
    EXPECT_EQ(Refusal(integer,
                      [](Draft& d) {
                        // One of its bytes is -128.
                        d.numbers[1] = HUGE_VALF;
                        d.layers[2].weights[3] = d.numbers.data();
                      }),
              "a weight of the network is out of range");
  }
}

TEST(Model, IdentityCoversAllThatDecidesTheBits) {
  const ModelPtr model = SmallModel(false);
  const auto identity = [&](HostRounding rounding) {
    return Model::FromNetwork(model->network(), rounding)->identity();
  };
  EXPECT_EQ(identity({}), model->identity());
  EXPECT_EQ(Model::FromBytes(model->bytes())->identity(), model->identity());
  EXPECT_NE(identity({DotOrder::kEightLanes, false}), model->identity());
  EXPECT_NE(identity({DotOrder::kSequential, true}), model->identity());
}

// With the sanitizers, this also shows that whatever is accepted can be run.
TEST(Model, DamagedBytesAreRefusedOrDifferent) {
  const ModelPtr model = SmallModel(true);
  EXPECT_THROW(Model::FromBytes(model->bytes() + "more"), Declined);
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = model->bytes();
    EXPECT_THROW(Model::FromBytes(bytes.substr(0, random() % bytes.size())), Declined);
    // The headers' numbers; a float could become a NaN, which the tests' traps would catch.
    bytes[random() % 128] ^= static_cast<char>(1 << random() % 8);
    try {
      const ModelPtr damaged = Model::FromBytes(bytes);
      ++accepted;
      EXPECT_NE(damaged->identity(), model->identity());
      EXPECT_FALSE(Pack(*damaged, 16).words.empty());
      if (damaged->Takes(8)) {
        RunLineOnHost(*damaged, SampleLines(*damaged, {8}, 1).lines()[0]);
      }
    } catch (const Declined&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 0);
}

// A caller with the kernels' own arithmetic.
TessOclNetwork Caller() {
  static const ModelPtr model = SmallModel(false);
  TessOclNetwork network = model->network();
  network.arithmetic = {
      [](float x) { return Tanh(model->network(), false, x); },
      [](float x) { return Logistic(model->network(), false, x); },
      [](float state, float forget, float input, float gate) {
        return state * forget + input * gate;
      },
      [](const float* u, const float* v, int n) { return Dot(DotOrder::kSequential, u, v, n); },
      [](int count, float* values) { Softmax(values, count); }};
  return network;
}

template <DotOrder kOrder>
DotOrder OrderFound() {
  TessOclNetwork network = Caller();
  network.arithmetic.dot = [](const float* u, const float* v, int n) {
    return Dot(kOrder, u, v, n);
  };
  return ProbeHost(network).dot_order;
}

TEST(MultiplyAdd, FusedRoundsOnce) {
  // Each product lies halfway between two floats, and the addend is too small for a double's sum.
  EXPECT_EQ(MultiplyAdd(true, 0x1.001p0F, 0x1.001p0F, 0x1p-80F), 0x1.002002p0F);
  EXPECT_EQ(MultiplyAdd(true, -0x1.001p0F, 0x1.001p0F, -0x1p-80F), -0x1.002002p0F);
  EXPECT_EQ(MultiplyAdd(true, 0x1.001p0F, 0x1.003p0F, -0x1p-80F), 0x1.004002p0F);
  EXPECT_EQ(MultiplyAdd(true, INFINITY, 1, 1), INFINITY);

  std::mt19937 random(1);
  const auto next = [&] {
    return std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random),
                      std::uniform_int_distribution(-140, 60)(random));
  };
  for (int trial = 0; trial < 1000000; ++trial) {
    const float a = next();
    const float b = next();
    const float c = next();
    ASSERT_EQ(BitsOf(MultiplyAdd(true, a, b, c)), BitsOf(std::fma(a, b, c)))
        << std::hexfloat << a << " " << b << " " << c;
  }
}

TEST(HostRounding, FollowsTheOrderOfSumming) {
  EXPECT_EQ(OrderFound<DotOrder::kSequential>(), DotOrder::kSequential);
  EXPECT_EQ(OrderFound<DotOrder::kEightLanes>(), DotOrder::kEightLanes);
  EXPECT_EQ(OrderFound<DotOrder::kSixteenFused>(), DotOrder::kSixteenFused);
  EXPECT_EQ(OrderFound<DotOrder::kSequentialFused>(), DotOrder::kSequentialFused);
  EXPECT_EQ(OrderFound<DotOrder::kEightFused>(), DotOrder::kEightFused);
  EXPECT_EQ(OrderFound<DotOrder::kEightFusedTail>(), DotOrder::kEightFusedTail);
  EXPECT_EQ(OrderFound<DotOrder::kEightPaired>(), DotOrder::kEightPaired);
  EXPECT_EQ(OrderFound<DotOrder::kSixteenPlainTail>(), DotOrder::kSixteenPlainTail);
  EXPECT_EQ(OrderFound<DotOrder::kFourPaired>(), DotOrder::kFourPaired);
}

TEST(HostRounding, AnotherOrderMattersOnlyToFloatModels) {
  TessOclNetwork network = Caller();
  network.arithmetic.dot = [](const float* u, const float* v, int count) {
    float sum = 0;
    while (count-- > 0) {
      sum += u[count] * v[count];
    }
    return sum;
  };
  EXPECT_THROW(ProbeHost(network), Declined);
  network.integer = 1;
  EXPECT_NO_THROW(ProbeHost(network));
}

float FusedTanh(float x) {
  const float* table = Caller().tanh_table;
  const float place = std::fabs(x) * 256;
  const auto index = static_cast<int>(place);
  return std::copysign(index >= TESSOCL_ACTIVATION_TABLE_SIZE - 1
                           ? 1
                           : std::fma(table[index + 1] - table[index],
                                      place - static_cast<float>(index), table[index]),
                       x);
}

TEST(HostRounding, FollowsACallerThatFuses) {
  static const TessOclNetwork tables = Caller();
  TessOclNetwork network = Caller();
  EXPECT_FALSE(ProbeHost(network).fused);
  network.arithmetic.tanh = FusedTanh;
  network.arithmetic.logistic = [](float x) { return Logistic(tables, true, x); };
  network.arithmetic.cell = [](float state, float forget, float input, float gate) {
    return std::fma(input, gate, state * forget);
  };
  EXPECT_TRUE(ProbeHost(network).fused);
}

TEST(HostRounding, RefusesACallerThatFusesOnlyAPart) {
  TessOclNetwork network = Caller();
  network.arithmetic.tanh = FusedTanh;
  EXPECT_THROW(ProbeHost(network), Declined);
  network = Caller();
  network.arithmetic.cell = [](float state, float forget, float input, float gate) {
    return std::fma(input, gate, state * forget);
  };
  EXPECT_THROW(ProbeHost(network), Declined);
}

TEST(HostRounding, LeavesTheSoftmaxToACallerWithAnotherExp) {
  TessOclNetwork network = Caller();
  EXPECT_FALSE(ProbeHost(network).host_softmax);
  network.arithmetic.softmax = [](int count, float* values) {
    Softmax(values, count, [](float x) { return static_cast<float>(std::exp(double{x})); });
  };
  EXPECT_TRUE(ProbeHost(network).host_softmax);
}

// Where the probe trusts the imitation, it must hold for every input; elsewhere it must be close.
TEST(HostRounding, ImitatedExpIsTheLibrarys) {
  TessOclNetwork network = Caller();
  network.arithmetic.softmax = [](int count, float* values) { Softmax(values, count, expf); };
  const uint32_t tolerance = ProbeHost(network).host_softmax ? 1 : 0;
  for (uint32_t bits = BitsOf(-0x1p-36F); bits <= BitsOf(-86); bits += SlowTests() ? 1 : 499) {
    float x = 0;
    std::memcpy(&x, &bits, sizeof x);
    if (BitsOf(ImitateExp(x)) - BitsOf(expf(x)) + tolerance > 2 * tolerance) {
      FAIL() << std::hexfloat << x;
    }
  }
  EXPECT_EQ(ImitateExp(0), 1);
}

}  // namespace
}  // namespace tessocl
