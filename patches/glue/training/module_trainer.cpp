// SPDX-License-Identifier: Apache-2.0

#include "training/module_trainer.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "lines/line_call.h"
#include "module/array_call.h"
#include "plumbing.h"

namespace tesseract {

struct NetworkAccess::Training {
  static std::vector<float>& Rates(Plumbing& layer) { return layer.learning_rates_; }

  // Empty for a layer without weights.
  static std::vector<WeightMatrix*> Matrices(Network& layer) {
    if (layer.type() == NT_LSTM || layer.type() == NT_LSTM_SUMMARY) {
      WeightMatrix* const gates = static_cast<LSTM&>(layer).gate_weights_;
      return {&gates[LSTM::CI], &gates[LSTM::GI], &gates[LSTM::GF1], &gates[LSTM::GO]};
    }
    if (layer.type() == NT_TANH || layer.type() == NT_SOFTMAX) {
      return {&static_cast<FullyConnected&>(layer).weights_};
    }
    return {};
  }

  static bool UsesAdam(const WeightMatrix& matrix) { return matrix.use_adam_; }

  // Its weights, its updates and, with Adam, its squares.
  static std::vector<GENERIC_2D_ARRAY<TFloat>*> Arrays(WeightMatrix& matrix) {
    if (matrix.use_adam_) {
      return {&matrix.wf_, &matrix.updates_, &matrix.dw_sq_sum_};
    }
    return {&matrix.wf_, &matrix.updates_};
  }

  static bool HasOldTranspose(const WeightMatrix& matrix) {
    const TransposedArray& turned = matrix.wf_t_;
    bool same = turned.dim1() == matrix.wf_.dim2() && turned.dim2() == matrix.wf_.dim1();
    for (int column = 0; same && column < turned.dim1(); ++column) {
      for (int row = 0; same && row < turned.dim2(); ++row) {
        same = turned[column][row] == matrix.wf_[row][column];
      }
    }
    return !same;
  }

  static void NoteNewWeights(WeightMatrix& matrix) { matrix.wf_t_.Transpose(matrix.wf_); }
};

}  // namespace tesseract

namespace tessocl::glue {
namespace {

using tesseract::Network;
using tesseract::WeightMatrix;
using Access = tesseract::NetworkAccess::Training;

constexpr size_t kPoolLayer = 1;
constexpr int kAnywhere = TESSOCL_ON_DEVICE | TESSOCL_NATIVE;

const std::vector<Network*>& Children(Network& layer) {
  static const std::vector<Network*> none;
  return layer.IsPlumbingType() ? static_cast<tesseract::Plumbing&>(layer).stack() : none;
}

// All but the input, which learns nothing. A parent comes before its children.
void AddLayers(Network& layer, std::vector<Network*>* layers) {  // NOLINT(misc-no-recursion)
  if (layer.type() != tesseract::NT_INPUT) {
    layers->push_back(&layer);
  }
  for (Network* const child : Children(layer)) {
    AddLayers(*child, layers);
  }
}

std::vector<Network*> AllLayers(Network& root) {
  std::vector<Network*> layers;
  AddLayers(root, &layers);
  return layers;
}

std::vector<WeightMatrix*> AllMatrices(Network& root) {
  std::vector<WeightMatrix*> all;
  for (Network* const layer : AllLayers(root)) {
    const std::vector<WeightMatrix*> own = Access::Matrices(*layer);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

// Follows Network::Backward: counts the layers with weights that it reaches, and returns whether it
// goes on below this one.
bool Descend(Network& layer, int* reached) {  // NOLINT(misc-no-recursion)
  const std::vector<Network*>& children = Children(layer);
  for (auto child = children.rbegin(); child != children.rend(); ++child) {
    if (!Descend(**child, reached)) {
      return false;
    }
  }
  const bool weighted = !Access::Matrices(layer).empty();
  *reached += weighted ? 1 : 0;
  return (!weighted && layer.type() != tesseract::NT_SERIES) || layer.needs_to_backprop();
}

// Follows WeightMatrix::Update.
TessOclUpdate UpdateOf(const WeightMatrix& matrix, UpdateSettings settings) {
  constexpr int kCorrectedSamples = 200000;
  if (!Access::UsesAdam(matrix) || !(settings.momentum > 0) || settings.samples <= 0) {
    return {0, settings.rate, settings.momentum, 0, 0};
  }
  if (settings.samples < kCorrectedSamples) {
    settings.rate = static_cast<float>(settings.rate *
                                       std::sqrt(1 - std::pow(settings.beta, settings.samples)));
    settings.rate =
        static_cast<float>(settings.rate / (1 - std::pow(settings.momentum, settings.samples)));
  }
  return {1, settings.rate * (1 - settings.momentum), settings.momentum, settings.beta,
          settings.rate * 1e-8F};
}

// A layer that has rates for its children repeats the last for those that have none yet, or else
// its own. With `record` it keeps them, as after Plumbing::Update.
// NOLINTNEXTLINE(misc-no-recursion)
void AddUpdates(Network& layer, UpdateSettings settings, bool record,
                std::vector<TessOclUpdate>* updates) {
  if (const std::vector<WeightMatrix*> own = Access::Matrices(layer); !own.empty()) {
    updates->push_back(UpdateOf(*own[0], settings));
  }
  const std::vector<Network*>& children = Children(layer);
  std::vector<float> rates(children.size(), settings.rate);
  if (!children.empty() && layer.TestFlag(tesseract::NF_LAYER_SPECIFIC_LR)) {
    std::vector<float>& kept = Access::Rates(static_cast<tesseract::Plumbing&>(layer));
    rates = kept;
    rates.resize(std::max(kept.size(), children.size()),
                 kept.empty() ? settings.rate : kept.back());
    kept = record ? rates : kept;
  }
  for (size_t index = 0; index < children.size(); ++index) {
    settings.rate = rates[index];
    AddUpdates(*children[index], settings, record, updates);
  }
}

TessOclInput NumberIn(const char* name, const int32_t& number) {
  return {name, TESSOCL_INTS, &number, sizeof number, 0};
}

TessOclInput DeltasIn(const tesseract::NetworkIO& deltas) {
  return {"deltas", TESSOCL_FLOATS, deltas.f(0),
          sizeof(float) * deltas.Width() * deltas.NumFeatures(), 0};
}

// Tesseract's own code would have run out before, and have ended the process too.
[[noreturn]] void RunOutOfMemory() {
  std::fputs("tesseract-opencl: out of memory in training\n", stderr);
  std::abort();
}

}  // namespace

const char* TrainingObstacle(Network& root) {
  for (Network* const layer : AllLayers(root)) {
    if (!layer->IsTraining()) {
      return "a layer of the network is frozen";
    }
    const std::vector<WeightMatrix*> matrices = Access::Matrices(*layer);
    for (WeightMatrix* const matrix : matrices) {
      const auto arrays = Access::Arrays(*matrix);
      if (Access::UsesAdam(*matrix) != Access::UsesAdam(*matrices[0]) ||
          std::any_of(arrays.begin(), arrays.end(), [&](const auto* array) {
            return array->dim1() != arrays[0]->dim1() || array->dim2() != arrays[0]->dim2();
          })) {
        return "the optimiser's state does not fit the weights";
      }
    }
  }
  int reached = 0;
  Descend(root, &reached);
  // The convolution's weights come first, and Tesseract has a message for errors that go past them.
  const std::vector<Network*> layers = AllLayers(root);
  const auto weighted = [](Network* layer) { return !Access::Matrices(*layer).empty(); };
  return reached == std::count_if(layers.begin(), layers.end(), weighted) &&
                 (*std::find_if(layers.begin(), layers.end(), weighted))->needs_to_backprop()
             ? "the network passes errors back to its input"
             : nullptr;
}

bool AwaitsUpdate(Network& root) {
  const std::vector<WeightMatrix*> matrices = AllMatrices(root);
  return !matrices.empty() && Access::HasOldTranspose(*matrices.back());
}

bool IsUsual(Network& root, const UpdateSettings& settings) {
  std::vector<TessOclUpdate> updates;
  AddUpdates(root, settings, /*record=*/false, &updates);
  return std::all_of(updates.begin(), updates.end(), [](const TessOclUpdate& update) {
    return update.rate >= 0 && update.rate <= 1 && update.momentum < 1 &&
           (update.adam == 0 || (update.epsilon > 0 && update.beta >= 0 && update.beta < 1));
  });
}

ModuleTrainer::ModuleTrainer(const TessOclTable& table, tesseract::LSTMRecognizer& recognizer,
                             Network& root)
    : table_(table), root_(root), layers_(root, /*integer=*/false) {
  std::vector<TessOclLayerState> states;
  for (Network* const layer : AllLayers(root)) {
    TessOclLayerState state{};
    size_t gate = 0;
    for (WeightMatrix* const matrix : Access::Matrices(*layer)) {
      const auto arrays = Access::Arrays(*matrix);
      // Only a build with single precision comes here.
      const auto floats = [&](size_t index) {
        return index < arrays.size() ? reinterpret_cast<float*>((*arrays[index])[0]) : nullptr;
      };
      state.weights[gate] = floats(0);
      state.updates[gate] = floats(1);
      state.squares[gate++] = floats(2);
    }
    if (gate > 0 || layer->type() == tesseract::NT_MAXPOOL) {
      states.push_back(state);
    }
  }
  int reached = 0;
  Descend(root, &reached);
  const int first_learner = static_cast<int>(states.size()) - reached;
  const ModelExport exported(recognizer, layers_, layers_.height());
  handle_ = table.open_training(&exported.network(), states.data(),
                                first_learner == kPoolLayer ? 0 : first_learner);
}

ModuleTrainer::~ModuleTrainer() {
  if (handle_ == nullptr) {
    return;
  }
  if (table_.close_model(handle_) == 0) {
    RunOutOfMemory();
  }
  for (WeightMatrix* const matrix : AllMatrices(root_)) {
    Access::NoteNewWeights(*matrix);
  }
}

bool ModuleTrainer::on_device() const {
  return table_.place_for_lines(handle_, kAnywhere, 0) == TESSOCL_ON_DEVICE;
}

void ModuleTrainer::Prepare(Pix* image, tesseract::TRand generator, Line* line) const {
  line->grey.reset(pixGetDepth(image) == 8 ? pixClone(image) : pixConvertTo8(image, 0));
  if (line->grey) {
    FindLevels(line->grey.get(), /*integer=*/false, &line->levels);
    line->noise = DrawNoise(generator, layers_, pixGetWidth(image));
  }
}

bool ModuleTrainer::Forward(Pix* image, const tesseract::TRand& generator,
                            tesseract::NetworkIO* outputs) {
  Line line;
  Prepare(image, generator, &line);
  if (!line.grey) {
    return false;
  }
  SizeOutputs(layers_, pixGetWidth(image), outputs);
  LineCall call;
  call.Add(line.grey.get(), line.levels, line.noise, outputs);
  return call.Run(table_, "forward", handle_, kAnywhere) != TESSOCL_LEFT;
}

std::vector<TessOclUpdate> ModuleTrainer::UpdatesFor(const UpdateSettings& settings,
                                                     float share_of_rate) {
  std::vector<TessOclUpdate> updates;
  AddUpdates(root_, settings, /*record=*/true, &updates);
  updates.insert(updates.begin() + kPoolLayer, TessOclUpdate{});
  for (TessOclUpdate& update : updates) {
    update.rate *= share_of_rate;
  }
  return updates;
}

bool ModuleTrainer::Insist(const char* stage, std::initializer_list<TessOclInput> inputs) {
  const TessOclCall call = {
      stage, nullptr,   handle_, inputs.begin(), static_cast<uint32_t>(inputs.size()), nullptr,
      0,     kAnywhere, 0};
  const int outcome = table_.run(&call);
  if (outcome == TESSOCL_LEFT) {
    RunOutOfMemory();
  }
  return outcome == TESSOCL_ON_DEVICE;
}

bool ModuleTrainer::Backward(const tesseract::NetworkIO& deltas, const UpdateSettings& settings) {
  return Insist("backward",
                {DeltasIn(deltas), ArrayIn("updates", TESSOCL_FLOATS, UpdatesFor(settings))});
}

int ModuleTrainer::RunLines(const char* stage, const std::vector<Line*>& lines,
                            std::initializer_list<TessOclInput> more) {
  LineCall call;
  for (Line* const line : lines) {
    line->summary.Resize2d(false, pixGetWidth(line->grey.get()) / layers_.step(), 2);
    call.Add(line->grey.get(), line->levels, line->noise, &line->summary);
    call.Add(ArrayIn("codes", TESSOCL_INTS, line->codes));
  }
  for (const TessOclInput& input : more) {
    call.Add(input);
  }
  const int outcome = call.Run(table_, stage, handle_, kAnywhere);
  if (outcome == TESSOCL_LEFT) {
    RunOutOfMemory();
  }
  for (size_t index = 0; index < lines.size(); ++index) {
    lines[index]->learnt = call.done(index);
  }
  return outcome;
}

bool ModuleTrainer::Step(const std::vector<Line*>& lines, const UpdateSettings& settings,
                         float share_of_rate) {
  const std::vector<TessOclUpdate> updates = UpdatesFor(settings, share_of_rate);
  return !lines.empty() && RunLines("step", lines, {ArrayIn("updates", TESSOCL_FLOATS, updates)}) ==
                               TESSOCL_ON_DEVICE;
}

void ModuleTrainer::AddToStep(Line* line, int32_t worker, int32_t place) {
  RunLines("team_line", {line}, {NumberIn("worker", worker), NumberIn("place", place)});
}

void ModuleTrainer::EndStep(const UpdateSettings& settings, float share_of_rate) {
  Insist("team_update", {ArrayIn("updates", TESSOCL_FLOATS, UpdatesFor(settings, share_of_rate))});
}

std::vector<uint32_t> LearntBits(Network& root) {
  std::vector<uint32_t> bits;
  for (WeightMatrix* const matrix : AllMatrices(root)) {
    for (const auto* const array : Access::Arrays(*matrix)) {
      const size_t count = array->num_elements();
      bits.resize(bits.size() + count);
      std::memcpy(&bits[bits.size() - count], (*array)[0], count * sizeof(uint32_t));
    }
  }
  return bits;
}

}  // namespace tessocl::glue
