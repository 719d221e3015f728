// SPDX-License-Identifier: Apache-2.0

#include "network/batch.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "runtime/stretches.h"

namespace tessocl {
namespace {

constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kRankWords = sizeof(TessOclRank) / kWord;
constexpr size_t kMaxGroupSize = 512;
// Kernels count some offsets in 32 bits.
constexpr size_t kMaxSlotBytes = (size_t{1} << 31) - 1;
// What an LSTM's step costs besides its products, in multiply-adds.
constexpr double kStepOverhead = 1e5;
constexpr double kExpCost = 100;

constexpr Slot kLinesSlot = SmallSlot(0);
// Layers write to these in turn.
constexpr std::array<Slot, 2> kRowSlots = {SmallSlot(1), SmallSlot(2)};
constexpr Slot kCellsSlot = SmallSlot(3);
constexpr Slot kSumsSlot = kLargeSlot;

// Line in oclkernels/convolution.cl.
struct LineRecord {
  uint32_t width;
  uint32_t data;
  uint32_t first_step;
  uint32_t steps;
  uint32_t noise;
  int32_t null_code;
};

size_t NoiseBytes(const Model& model, const NetworkLine& line) {
  return line.noise == nullptr ? 0 : NoiseCount(line.width, model.network().height) * sizeof(float);
}

using SlotBytes = std::array<size_t, kSlotCount>;

// What one line adds to each slot.
SlotBytes BytesFor(const LoadedModel& loaded, const NetworkLine& line) {
  const Model& model = *loaded.model;
  const size_t steps = model.Steps(line.width);
  SlotBytes bytes{};
  const auto need = [&](Slot slot, size_t words) {
    bytes[slot] = std::max(bytes[slot], words * kWord);
  };
  bytes[kLinesSlot] = sizeof(LineRecord) + kGreyLevels * sizeof(float) +
                      model.PixelBytes(line.width) + NoiseBytes(model, line);
  need(kSumsSlot, line.maker != nullptr ? model.PixelBytes(line.width) : 0);
  for (size_t index = 1; index < model.layers().size(); ++index) {
    const int32_t kind = model.layers()[index].kind;
    const LayerLayout& layer = loaded.layout.layers[index];
    const size_t units = layer.blocks * loaded.kernels.variant.lanes;
    if (kind == TESSOCL_SOFTMAX) {
      need(kSumsSlot, steps * (layer.output_stride +
                               (line.ranks != nullptr ? kRankWords : layer.output_words)));
    } else if (kind == TESSOCL_MAXPOOL) {
      need(kRowSlots[index % 2], steps * model.ColumnSteps() * layer.output_stride);
    } else {
      const bool column = kind == TESSOCL_COLUMN_LSTM;
      need(kRowSlots[index % 2], steps * layer.output_stride);
      need(kCellsSlot, (column ? steps : 1) * units);
      need(kSumsSlot, model.integer() && !column ? steps * 4 * units : 0);
    }
  }
  return bytes;
}

void Add(SlotBytes& total, const SlotBytes& more) {
  std::transform(total.begin(), total.end(), more.begin(), total.begin(), std::plus<>());
}

class Batch {
 public:
  Batch(Lane& lane, const LoadedModel& loaded, const NetworkLine* lines, size_t count)
      : lane_(lane), loaded_(loaded), model_(*loaded.model), lines_(lines, lines + count) {
    SlotBytes bytes{};
    for (const NetworkLine& line : lines_) {
      Add(bytes, BytesFor(loaded, line));
      line_steps_.push_back(model_.Steps(line.width));
      steps_ += line_steps_.back();
    }
    for (size_t slot = 0; slot < bytes.size(); ++slot) {
      slots_[slot] = lane.Scratch(static_cast<Slot>(slot), bytes[slot]);
    }
  }

  void Run(LayerTrace* trace) {
    Upload();
    const size_t last = model_.layers().size() - 1;
    for (size_t index = 1; index < last; ++index) {
      if (index == 1) {
        Convolve();
      } else {
        RunLstm(index);
      }
      if (trace != nullptr) {
        trace->push_back(ReadRows(index));
      }
    }
    Classify(last);
  }

 private:
  KernelName Kernel(std::string name) const { return {loaded_.kernels.program, std::move(name)}; }
  const Buffer& RowsOf(size_t index) const { return slots_[kRowSlots[index % 2]]; }
  size_t lanes() const { return loaded_.kernels.variant.lanes; }

  size_t GroupSize(const LayerLayout& layer) const {
    return lanes() > 1 ? 1 : std::min(RoundUp(layer.blocks, 32), kMaxGroupSize);
  }

  double ProductCost(const LayerLayout& layer, size_t words) const {
    return static_cast<double>(layer.blocks * lanes() * 4 * words * (model_.integer() ? 4 : 1));
  }

  void Upload() {
    std::vector<LineRecord> records(lines_.size());
    std::vector<Bytes> pieces = {BytesOf(records)};
    size_t data = pieces[0].size / kWord;
    std::vector<LineMaker::Order> orders;
    size_t first_step = 0;
    for (size_t i = 0; i < lines_.size(); ++i) {
      const NetworkLine& line = lines_[i];
      records[i] = {static_cast<uint32_t>(line.width),
                    static_cast<uint32_t>(data),
                    static_cast<uint32_t>(first_step),
                    static_cast<uint32_t>(line_steps_[i]),
                    0,
                    line.null_code};
      if (line.maker != nullptr) {
        orders.push_back({line.maker, data});
      } else {
        pieces.push_back({line.levels, kGreyLevels * sizeof(float)});
        pieces.push_back({line.pixels, model_.PixelBytes(line.width)});
      }
      data += kGreyLevels + model_.PixelBytes(line.width) / kWord;
      if (line.noise != nullptr) {
        records[i].noise = static_cast<uint32_t>(data);
        pieces.push_back({line.noise, NoiseBytes(model_, line)});
        data += pieces.back().size / kWord;
      }
      first_step += line_steps_[i];
    }
    lane_.Upload(slots_[kLinesSlot], pieces);
    if (!orders.empty()) {
      orders[0].maker->MakeAll(lane_, orders, model_.integer(), slots_[kLinesSlot]);
    }
  }

  void Convolve() {
    const TessOclLayer& pool = model_.layers()[1];
    const size_t features = RoundUp(model_.layers()[0].rows, kUnitPadding);
    lane_.RunItems(Kernel("convolve"), steps_ * model_.ColumnSteps(),
                   static_cast<double>(features * pool.x * pool.y * 12),
                   {loaded_.buffer, loaded_.layout.layers[0].offset, loaded_.layout.noise_offset,
                    slots_[kLinesSlot], lines_.size(), model_.network().height, pool.x, pool.y,
                    features, RowsOf(1)});
  }

  // The layer's inputs times their weights, for all steps at once.
  void Multiply(size_t index, bool finish) {
    const LayerLayout& layer = loaded_.layout.layers[index];
    lane_.Run(
        Kernel("multiply"), {steps_, GroupSize(layer), ProductCost(layer, layer.input_words + 4)},
        {loaded_.buffer, layer.offset, layer.blocks, RowsOf(index - 1), layer.input_stride,
         layer.input_words, slots_[kSumsSlot], finish, LocalMemory{layer.input_stride * kWord}});
  }

  void RunLstm(size_t index) {
    const int32_t kind = model_.layers()[index].kind;
    const LayerLayout& layer = loaded_.layout.layers[index];
    const bool column = kind == TESSOCL_COLUMN_LSTM;
    const bool projected = model_.integer() && !column;
    const size_t own_inputs = projected ? 0 : layer.input_words;
    const size_t units = layer.blocks * lanes();
    const int direction = kind == TESSOCL_REVERSED_LSTM ? -1 : 1;
    const double cost = kStepOverhead + ProductCost(layer, own_inputs + layer.output_words);
    if (projected) {
      Multiply(index, false);
    }
    const KernelName resident = Kernel("line_lstm_" + std::to_string(units));
    if (projected && loaded_.kernels.variant.resident &&
        std::count(kResidentUnits.begin(), kResidentUnits.end(), units) != 0 &&
        lane_.GroupSize(resident, units) == units) {
      RunInStretches(
          lane_, resident, units, cost, line_steps_,
          [&](const Groups& groups, size_t from, size_t to) {
            lane_.Run(resident, groups,
                      {loaded_.buffer, layer.offset, layer.input_words, slots_[kSumsSlot],
                       RowsOf(index), slots_[kCellsSlot], slots_[kLinesSlot], direction, from, to});
          });
      return;
    }
    const KernelName kernel = Kernel(column ? "column_lstm" : "line_lstm");
    const int shape = column ? static_cast<int>(model_.ColumnSteps()) : direction;
    RunInStretches(
        lane_, kernel, GroupSize(layer), cost,
        column ? std::vector<size_t>(steps_, model_.ColumnSteps()) : line_steps_,
        [&](const Groups& groups, size_t from, size_t to) {
          lane_.Run(kernel, groups,
                    {loaded_.buffer, layer.offset, layer.blocks, layer.input_stride,
                     layer.input_words, layer.output_stride, layer.output_words, RowsOf(index - 1),
                     slots_[kSumsSlot], RowsOf(index), slots_[kCellsSlot], slots_[kLinesSlot],
                     shape, from, to, LocalMemory{2 * (own_inputs + layer.output_stride) * kWord},
                     LocalMemory{units * kWord}});
        });
  }

  void Classify(size_t index) {
    const LayerLayout& layer = loaded_.layout.layers[index];
    const size_t first_output = steps_ * layer.output_stride;
    Multiply(index, true);
    const double cost = kExpCost * static_cast<double>(layer.output_words);
    const bool ranked = lines_[0].ranks != nullptr;
    if (ranked) {
      lane_.RunItems(Kernel("rank_steps"), steps_, cost,
                     {loaded_.buffer, slots_[kSumsSlot], layer.output_stride, layer.output_words,
                      first_output, slots_[kLinesSlot], lines_.size()});
    } else {
      lane_.RunItems(Kernel("softmax"), steps_, cost,
                     {loaded_.buffer, slots_[kSumsSlot], layer.output_stride, layer.output_words,
                      first_output, !model_.rounding().host_softmax});
    }
    std::vector<MutableBytes> pieces;
    for (const NetworkLine& line : lines_) {
      pieces.push_back(
          ranked ? MutableBytes{line.ranks, model_.Steps(line.width) * sizeof(TessOclRank)}
                 : MutableBytes{line.outputs, model_.OutputBytes(line.width)});
    }
    lane_.Download(slots_[kSumsSlot], first_output * kWord, pieces);
  }

  // What a layer handed on, without the padding.
  std::vector<float> ReadRows(size_t index) {
    const size_t rows = steps_ * (index == 1 ? model_.ColumnSteps() : 1);
    const auto units = static_cast<size_t>(model_.layers()[index == 1 ? 0 : index].rows);
    const size_t stride = RoundUp(units, kUnitPadding);
    const auto read = [&](auto padded) {
      lane_.Download(RowsOf(index), 0, {MutableBytesOf(padded)});
      std::vector<float> values;
      for (size_t row = 0; row < rows; ++row) {
        values.insert(values.end(), &padded[row * stride], &padded[row * stride] + units);
      }
      return values;
    };
    return model_.integer() ? read(std::vector<int8_t>(rows * stride))
                            : read(std::vector<float>(rows * stride));
  }

  Lane& lane_;
  const LoadedModel& loaded_;
  const Model& model_;
  std::vector<NetworkLine> lines_;
  std::vector<size_t> line_steps_;
  size_t steps_ = 0;
  std::array<Buffer, kSlotCount> slots_;
};

}  // namespace

LoadedModel::LoadedModel(Lane& lane, NetworkKernels for_kernels, ModelPtr source)
    : kernels(std::move(for_kernels)), model(std::move(source)) {
  PackedModel packed = Pack(*model, kernels.variant.lanes);
  layout = std::move(packed.layout);
  bytes = BytesOf(packed.words).size;
  buffer = lane.Constant(BytesOf(packed.words));
}

size_t LinesThatFit(const Lane& lane, const LoadedModel& loaded, const NetworkLine* lines,
                    size_t count) {
  SlotBytes bytes{};
  for (size_t taken = 0; taken < count; ++taken) {
    if (FormOf(lines[taken]) != FormOf(lines[0])) {
      return taken;
    }
    Add(bytes, BytesFor(loaded, lines[taken]));
    for (size_t slot = 0; slot < bytes.size(); ++slot) {
      if (bytes[slot] > std::min(lane.Capacity(static_cast<Slot>(slot)), kMaxSlotBytes)) {
        return taken;
      }
    }
  }
  return count;
}

void RunBatch(Lane& lane, const LoadedModel& loaded, const NetworkLine* lines, size_t count,
              LayerTrace* trace) {
  Batch(lane, loaded, lines, count).Run(trace);
}

}  // namespace tessocl
