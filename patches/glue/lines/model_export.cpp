// SPDX-License-Identifier: Apache-2.0

#include "lines/model_export.h"

#include <algorithm>
#include <type_traits>

#include "functions.h"
#include "intsimdmatrix.h"
#include "lines/network_access.h"
#include "networkio.h"
#include "simddetect.h"

namespace tessocl::glue {
namespace {

using tesseract::IntSimdMatrix;
using tesseract::NetworkAccess;
using tesseract::TFloat;

constexpr bool kSinglePrecision = std::is_same_v<TFloat, float>;

// Only a build with single precision calls what needs these two.
const TFloat* AsOwn(const float* values) {
  return reinterpret_cast<const TFloat*>(values);
}
const float* AsFloats(const TFloat* values) {
  return reinterpret_cast<const float*>(values);
}

float Cell(float state, float forget_gate, float input, float input_gate) {
  // LSTM::Forward multiplies in one loop and accumulates in the next. The volatile keeps the two
  // apart here as well, so that the compiler can fuse only what it can fuse there.
  const volatile TFloat kept = state * forget_gate;
  const TFloat u = input;
  const TFloat v = input_gate;
  TFloat sum = kept;
  tesseract::MultiplyAccumulate(1, &u, &v, &sum);
  return static_cast<float>(sum);
}

TessOclArithmetic OwnArithmetic() {
  TessOclArithmetic arithmetic{};
  arithmetic.tanh = [](float x) -> float { return tesseract::Tanh(x); };
  arithmetic.logistic = [](float x) -> float { return tesseract::Logistic(x); };
  arithmetic.cell = Cell;
  arithmetic.dot = [](const float* u, const float* v, int count) -> float {
    return tesseract::DotProduct(AsOwn(u), AsOwn(v), count);
  };
  arithmetic.softmax = [](int count, float* values) { tesseract::SoftmaxInPlace(count, values); };
  return arithmetic;
}

// Integer weights are laid out at loading. If other routines were chosen after that, they read them
// in the wrong order, and only the host gives that result.
bool LaidOutForChosenRoutines(const tesseract::WeightMatrix& matrix) {
  if (IntSimdMatrix::intSimdMatrix == nullptr) {
    return true;
  }
  std::vector<int8_t> shaped;
  int32_t rounded_rows = 0;
  IntSimdMatrix::intSimdMatrix->Init(NetworkAccess::Integers(matrix), shaped, rounded_rows);
  return shaped == NetworkAccess::Shaped(matrix);
}

void CopyFirstStep(const tesseract::NetworkIO& values, float* copy) {
  if (values.int_mode()) {
    std::copy_n(values.i(0), values.NumFeatures(), copy);
  } else {
    std::copy_n(values.f(0), values.NumFeatures(), copy);
  }
}

}  // namespace

const char* ExportObstacle(const LayerList& layers) {
  if (!kSinglePrecision) {
    return "this Tesseract computes in double precision";
  }
  if (tesseract::kTableSize != TESSOCL_ACTIVATION_TABLE_SIZE) {
    return "this Tesseract has activation tables of another size";
  }
  if (layers.integer() && !LaidOutForChosenRoutines(layers.last_matrix())) {
    return "the dot product was changed after the model was loaded";
  }
  return nullptr;
}

std::array<const void*, 2> ChosenRoutines() {
  return {reinterpret_cast<const void*>(tesseract::DotProduct), IntSimdMatrix::intSimdMatrix};
}

ModelExport::ModelExport(tesseract::LSTMRecognizer& recognizer, const LayerList& layers, int widest)
    : noise_(DrawNoise(NetworkAccess::SeededGenerator(recognizer), layers, widest)) {
  network_.integer = layers.integer() ? 1 : 0;
  network_.height = layers.height();
  network_.layer_count = static_cast<int32_t>(layers.layers().size());
  network_.layers = layers.layers().data();
  network_.noise_count = static_cast<int32_t>(noise_.size());
  network_.noise = noise_.data();
  network_.tanh_table = AsFloats(tesseract::TanhTable);
  network_.logistic_table = AsFloats(tesseract::LogisticTable);
  network_.arithmetic = OwnArithmetic();
}

std::vector<float> DrawNoise(tesseract::TRand& generator, const LayerList& layers, int width) {
  // The taps of a 3 by 3 window that fall outside the line.
  const int draws = 6 * width + 6 * layers.height() - 4;
  tesseract::NetworkIO drawn;
  drawn.Resize2d(layers.integer(), 1, draws);
  drawn.Randomize(0, 0, draws, &generator);
  std::vector<float> noise(draws);
  CopyFirstStep(drawn, noise.data());
  return noise;
}

void SizeOutputs(const LayerList& layers, int width, tesseract::NetworkIO* outputs) {
  tesseract::StrideMap shape;
  shape.SetStride({{1, width / layers.step()}});
  outputs->ResizeToMap(false, shape, layers.outputs());
}

void FindLevels(Pix* line, bool integer, Levels* levels) {
  float black = 0;
  float white = 0;
  tesseract::FindBlackAndWhite(line, &black, &white);
  // As NetworkIO::FromPixes has it.
  const float contrast = white > black ? (white - black) / 2 : 1;
  const auto greys = static_cast<int>(levels->size());
  tesseract::NetworkIO inputs;
  inputs.Resize2d(integer, 1, greys);
  for (int grey = 0; grey < greys; ++grey) {
    inputs.SetPixel(0, grey, grey, black, contrast);
  }
  CopyFirstStep(inputs, levels->data());
}

}  // namespace tessocl::glue
