// SPDX-License-Identifier: Apache-2.0
//
// The network alone, copies included, on a batch the size of a usual page. It is for tuning
// kernels, and follows TESSERACT_OPENCL_VARIANT.

#include <benchmark/benchmark.h>

#include "common/settings.h"
#include "network/runner.h"
#include "network/samples.h"
#include "support/device.h"

namespace tessocl {
namespace {

void RunPage(benchmark::State& state, const SampleShape& shape) {
  if (TestDeviceInfo() == nullptr) {
    state.SkipWithError("no device");
    return;
  }
  static auto& runner = *new NetworkRunner(TestDevice(), GetSettings().variant);
  const ModelPtr model = SampleModel(shape, 1);
  // 18,000 steps, the longest line 600.
  std::vector<int> widths;
  for (int width = 300; width <= 1800; width += 30) {
    widths.push_back(width);
  }
  SampleLines lines(*model, widths, 1);
  runner.Run(model, lines.lines().data(), widths.size());
  while (state.KeepRunning()) {
    runner.Run(model, lines.lines().data(), widths.size());
  }
}

void Register(const char* name, const SampleShape& shape) {
  benchmark::RegisterBenchmark(name, RunPage, shape)
      ->Unit(benchmark::kMillisecond)
      ->MeasureProcessCPUTime()
      ->UseRealTime();
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  using tessocl::DotOrder;
  tessocl::Register("integer_192", {});
  tessocl::Register("integer_512", {true, 48, 16, 64, {96, -96, 512}, 224, {}});
  tessocl::Register("float8_192",
                    {false, 36, 16, 48, {96, -96, 192}, 142, {DotOrder::kEightLanes}});
  tessocl::Register("float16_192",
                    {false, 36, 16, 48, {96, -96, 192}, 142, {DotOrder::kSixteenFused}});
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
