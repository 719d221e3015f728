// SPDX-License-Identifier: Apache-2.0
//
// The native back end on one core: the whole network on a page's lines, its products alone, oneDNN
// on the same shapes, and the core's peak. Set OMP_NUM_THREADS=1 for oneDNN.

#include <benchmark/benchmark.h>

#include "native/network.h"
#include "native/packing.h"
#include "network/samples.h"

#if __has_include(<dnnl.hpp>)
#include <dnnl.hpp>
#endif

namespace tessocl::native {
namespace {

void CountProducts(benchmark::State& state, double products) {
  state.counters["MAC/s"] = {products, benchmark::Counter::kIsIterationInvariantRate};
}

double ProductsOfAStep(const Model& model) {
  double products = 0;
  for (const TessOclLayer& layer : model.layers()) {
    const TessOclLayer& pool = model.layers()[1];
    const size_t times = layer.kind == TESSOCL_CONVOLUTION   ? model.ColumnSteps() * pool.x * pool.y
                         : layer.kind == TESSOCL_COLUMN_LSTM ? model.ColumnSteps()
                                                             : 1;
    products += static_cast<double>(times) * MatrixCount(layer.kind) * layer.rows * layer.columns;
  }
  return products;
}

// 18,000 steps, the longest line 600.
void RunPage(benchmark::State& state, const InstructionSet& set, const ModelPtr& model) {
  std::vector<int> widths;
  size_t steps = 0;
  for (int width = 300; width <= 1800; width += 30) {
    widths.push_back(width);
    steps += model->Steps(width);
  }
  SampleLines lines(*model, widths, 1);
  const Network network(model, set);
  while (state.KeepRunning()) {
    network.Run(lines.lines().data(), widths.size());
  }
  CountProducts(state, ProductsOfAStep(*model) * static_cast<double>(steps));
}

// One step of kRows sequences.
void RunProduct(benchmark::State& state, const InstructionSet& set, const ModelPtr& model,
                size_t index) {
  const TessOclLayer& layer = model->layers()[index];
  const Matrix matrix = PackMatrix(*model, layer, set.routines);
  const size_t stride = matrix.words * 4;
  // As small as a real network's values mostly are.
  const std::vector<uint8_t> inputs(kRows * stride, model->integer() ? 16 : 0x3f);
  std::vector<Stretch> stretches(matrix.words / kStretchWords);
  const Rows rows = {inputs.data(), stride, kRows, stretches.data()};
  std::array<Floats, 4 * kRows> sums;
  const auto multiply =
      model->integer() ? set.routines.multiply_bytes : set.routines.multiply_floats;
  while (state.KeepRunning()) {
    if (!matrix.limits.empty()) {
      set.routines.survey(rows, matrix.words, stretches.data());
    }
    for (size_t block = 0; block < matrix.blocks; ++block) {
      multiply(matrix, block, rows, sums.data(), 4);
    }
  }
  CountProducts(state, 4.0 * kRows * layer.rows * layer.columns);
}

#if __has_include(<dnnl.hpp>)
// It may lay the weights out and sum as it likes. DNNL_MAX_CPU_ISA limits its instructions.
void RunOneDnn(benchmark::State& state, const ModelPtr& model, size_t index) {
  using dnnl::memory;
  const TessOclLayer& layer = model->layers()[index];
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  const auto describe = [&](memory::dim rows, memory::dim columns, memory::data_type if_integer) {
    return memory::desc({rows, columns}, model->integer() ? if_integer : memory::data_type::f32,
                        memory::format_tag::any);
  };
  const auto inputs = describe(kRows, layer.columns, memory::data_type::u8);
  const auto weights = describe(4 * layer.rows, layer.columns, memory::data_type::s8);
  const auto sums = describe(kRows, 4 * layer.rows, memory::data_type::f32);
  constexpr auto kKind = dnnl::prop_kind::forward_inference;
#if DNNL_VERSION_MAJOR < 3
  const dnnl::inner_product_forward::primitive_desc plan({kKind, inputs, weights, sums}, engine);
#else
  const dnnl::inner_product_forward::primitive_desc plan(engine, kKind, inputs, weights, sums);
#endif
  const std::unordered_map<int, memory> arguments = {
      {DNNL_ARG_SRC, {plan.src_desc(), engine}},
      {DNNL_ARG_WEIGHTS, {plan.weights_desc(), engine}},
      {DNNL_ARG_DST, {plan.dst_desc(), engine}}};
  for (const auto& [number, argument] : arguments) {
    std::fill_n(static_cast<char*>(argument.get_data_handle()), argument.get_desc().get_size(),
                0x3f);
  }
  const dnnl::inner_product_forward product(plan);
  while (state.KeepRunning()) {
    product.execute(stream, arguments);
  }
  CountProducts(state, 4.0 * kRows * layer.rows * layer.columns);
}
#endif

#ifdef TESSOCL_NATIVE_X86
// Twelve independent chains of an instruction, with no loads.
#define PEAK(instruction, vector, products)                                                      \
  [](benchmark::State& state) {                                                                  \
    while (state.KeepRunning()) {                                                                \
      asm volatile("vzeroall\n.rept 100\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction         \
                   " %%" vector "14, %%" vector "15, %%" vector "\\n\n.endr\n.endr" ::           \
                       : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", \
                         "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");          \
    }                                                                                            \
    CountProducts(state, 1200 * (products));                                                     \
  }

void RegisterPeaks(const std::string& set) {
  if (set == "avx512-vnni") {
    benchmark::RegisterBenchmark("peak/avx512-vnni/integer", PEAK("vpdpbusd", "zmm", 64));
    benchmark::RegisterBenchmark("peak/avx512-vnni/float", PEAK("vfmadd231ps", "zmm", 16));
  } else if (set == "avx2") {
    benchmark::RegisterBenchmark("peak/avx2/integer", PEAK("vpmaddwd", "ymm", 16));
    benchmark::RegisterBenchmark("peak/avx2/float", PEAK("vfmadd231ps", "ymm", 8));
  }
}
#else
void RegisterPeaks(const std::string& /*set*/) {}
#endif

void Register(const std::string& name, bool integer, DotOrder order) {
  SampleShape shape;
  shape.integer = integer;
  shape.rounding.dot_order = order;
  const ModelPtr model = SampleModel(shape, 1);
  for (const InstructionSet& set : InstructionSets()) {
    benchmark::RegisterBenchmark(("page/" + name + "/" + set.name).c_str(), RunPage, set, model)
        ->Unit(benchmark::kMillisecond);
  }
  for (const size_t index : {2, 4, 5}) {
    const TessOclLayer& layer = model->layers()[index];
    const std::string product = "product/" + name + "/" + std::to_string(4 * layer.rows) + "x" +
                                std::to_string(layer.columns) + "/";
    for (const InstructionSet& set : InstructionSets()) {
      benchmark::RegisterBenchmark((product + set.name).c_str(), RunProduct, set, model, index);
    }
#if __has_include(<dnnl.hpp>)
    benchmark::RegisterBenchmark((product + "onednn").c_str(), RunOneDnn, model, index);
#endif
  }
}

}  // namespace
}  // namespace tessocl::native

int main(int argc, char** argv) {
  using tessocl::DotOrder;
  for (const auto& set : tessocl::native::InstructionSets()) {
    tessocl::native::RegisterPeaks(set.name);
  }
  tessocl::native::Register("integer", true, DotOrder::kSequential);
  tessocl::native::Register("float16", false, DotOrder::kSixteenFused);
  tessocl::native::Register("float8", false, DotOrder::kEightLanes);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
