// SPDX-License-Identifier: Apache-2.0

#include "lines/line_reader.h"

#include <allheaders.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/parallel_for.h"
#include "beam/searched_line.h"
#include "common/settings.h"
#include "input.h"
#include "lines/box_call.h"
#include "lines/line_call.h"
#include "module/loader.h"
#include "module/stage_call.h"
#include "networkscratch.h"
#include "recodebeam.h"
#include "register/shortcut.h"

namespace tessocl::glue {

using tesseract::NetworkAccess;
using State = TextLine::State;

namespace {

// What the outputs of a group may take, unless it is a single line.
constexpr size_t kGroupBytes = size_t{4} << 20;

// Lines of like lengths for the native back end, the longest first so that the threads end
// together.
std::vector<std::vector<TextLine*>> Groups(std::vector<TextLine*> lines, size_t outputs) {
  const auto longer = [](const TextLine* a, const TextLine* b) {
    return a->likely_steps > b->likely_steps;
  };
  std::stable_sort(lines.begin(), lines.end(), longer);
  size_t most_steps = kGroupBytes / sizeof(float) / outputs;
  if (const size_t threads = PageThreads(); threads > 1) {
    size_t steps = 0;
    for (const TextLine* const line : lines) {
      steps += line->likely_steps;
    }
    most_steps = std::min(most_steps, steps / threads);
  }
  std::vector<std::vector<TextLine*>> groups;
  size_t steps = 0;
  for (TextLine* const line : lines) {
    steps += line->likely_steps;
    if (groups.empty() || groups.back().size() == TESSOCL_NATIVE_LINES || steps > most_steps) {
      groups.emplace_back();
      steps = line->likely_steps;
    }
    groups.back().push_back(line);
  }
  return groups;
}

double MillisecondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace

struct LineReader::Worker {
  bool copies_network = false;
  std::unique_ptr<tesseract::Network> network;
  tesseract::TRand generator;
  tesseract::NetworkScratch scratch;
  std::unique_ptr<tesseract::RecodeBeamSearch> search;
};

// One pass of a line through the network in the module.
struct LineReader::Attempt {
  TextLine* line = nullptr;
  PixPtr grey;
  Levels levels{};
  std::vector<float> noise;
  Outputs outputs;
  int outcome = TESSOCL_LEFT;
};

void CountLine(const TextLine* line) {
  const TessOclTable* const table = Table();
  if (table == nullptr) {
    return;
  }
  if (line == nullptr) {
    table->count_line(0, 0, 0);
  } else if (line->host_work > 0) {
    table->count_line(0, line->host_work, line->host_milliseconds);
  } else {
    table->count_line(1, line->device_work, 0);
  }
}

LineReader::LineReader(tesseract::LSTMRecognizer& recognizer, LayerList layers)
    : recognizer_(recognizer),
      layers_(std::move(layers)),
      seeded_(NetworkAccess::SeededGenerator(recognizer)),
      times_floats_(Settings::FromEnvironment().time_floats),
      table_(Table()) {
  workers_.push_back(std::make_unique<Worker>());
  if (table_ != nullptr && !layers_.obstacle().empty()) {
    table_->log_reason("network", layers_.obstacle().c_str());
  }
}

LineReader::~LineReader() = default;

LineReader::Model LineReader::Open(const LayerList& layers) const {
  return {table_->open_model(&ModelExport(recognizer_, layers).network()), table_->close_model};
}

bool LineReader::Expect(double work) {
  places_ = TESSOCL_LEFT;
  if (table_ == nullptr) {
    return false;
  }
  if (routines_ != ChosenRoutines()) {
    routines_ = ChosenRoutines();
    model_.reset();
    const char* const obstacle = ExportObstacle(layers_);
    exportable_ = obstacle == nullptr;
    if (!exportable_) {
      table_->log_reason("network", obstacle);
    }
  }
  if (!exportable_ || (model_ && !*model_)) {
    return false;
  }
  const int best = table_->expect_lines(layers_.integer() ? 1 : 0, work);
  if (best != TESSOCL_LEFT && !model_) {
    model_ = Open(layers_);
  }
  places_ = best != TESSOCL_LEFT && *model_ ? best | TESSOCL_NATIVE : TESSOCL_LEFT;
  return (places_ & TESSOCL_ON_DEVICE) != 0;
}

int LineReader::Place() const {
  return places_ == TESSOCL_LEFT
             ? TESSOCL_LEFT
             : table_->place_for_lines(model_->get(), places_, ThreadHasDeadline());
}

void LineReader::Read(const std::vector<TextLine*>& lines, int place, const ReadingRules& rules) {
  const auto watch = TESSOCL_SHORTCUT("hooks/line-boxes").Watch([&lines] {
    uint64_t sum = 0;
    for (const TextLine* const line : lines) {
      sum += line->digest;
    }
    return sum;
  });
  watched_ = static_cast<bool>(watch);
  if (place == TESSOCL_ON_DEVICE) {
    return ReadInModule(lines, nullptr, rules);
  }
  if (place == TESSOCL_NATIVE) {
    const auto groups = Groups(lines, layers_.outputs());
    return ForEach(groups.size(), rules, [&](size_t index, Worker& worker) {
      ReadInModule(groups[index], &worker, rules);
    });
  }
  ForEach(lines.size(), rules, [&](size_t index, Worker& worker) {
    TextLine& line = *lines[index];
    Prepare(line, rules);
    if (times_floats_ && line.state == State::kPending && workers_.size() == 1) {
      TimeWithFloats(line);
    }
    while (line.state == State::kPending) {
      Judge(line, RunOnHost(line, worker), rules);
    }
    Decode(line, worker, rules);
  });
}

void LineReader::ReadInModule(const std::vector<TextLine*>& lines, Worker* worker,
                              const ReadingRules& rules) {
  const auto each = [&](size_t count, const std::function<void(size_t, Worker&)>& body) {
    if (worker == nullptr) {
      return ForEach(count, rules, body);
    }
    for (size_t index = 0; index < count; ++index) {
      body(index, *worker);
    }
  };
  const bool searches = worker != nullptr || !rules.defer_search;
  ReadBoxes(lines, worker == nullptr ? TESSOCL_ON_DEVICE : TESSOCL_NATIVE, rules);
  std::vector<Attempt> attempts(lines.size());
  each(lines.size(), [&](size_t index, Worker& own) {
    if (searches) {
      Decode(*lines[index], own, rules);
    }
    attempts[index].line = lines[index];
    Prepare(*lines[index], rules);
    BeginAttempt(*lines[index], attempts[index]);
  });
  // The second round is that of the inverted lines.
  for (auto batch = Pending(attempts); !batch.empty(); batch = Pending(attempts)) {
    if (times_floats_ && worker != nullptr && workers_.size() == 1) {
      TimeWithFloats(batch);
    }
    const auto start = std::chrono::steady_clock::now();
    RunInModule(model_->get(), worker == nullptr ? places_ : TESSOCL_NATIVE, batch);
    const double share = MillisecondsSince(start) / static_cast<double>(batch.size());
    each(batch.size(), [&](size_t index, Worker& own) {
      Attempt& attempt = *batch[index];
      TextLine& line = *attempt.line;
      if (attempt.outcome != TESSOCL_LEFT) {
        line.CountWork(attempt.outcome, layers_.weights() * attempt.outputs->Width(), share);
      }
      EndAttempt(attempt, own, rules);
      if (searches) {
        Decode(line, own, rules);
      }
    });
  }
}

void LineReader::ReadBoxes(const std::vector<TextLine*>& lines, int place,
                           const ReadingRules& rules) {
  if (!rules.search || rules.choice_mode != 0 || times_floats_ || !searches_ranks_ ||
      !TESSOCL_SHORTCUT("hooks/beam").On()) {
    return;
  }
  TESSOCL_SHORTCUT("hooks/line-boxes").Try([&] {
    BoxCall call(layers_, rules);
    return std::all_of(lines.begin(), lines.end(),
                       [&](TextLine* line) { return call.Add(*line); }) &&
           call.Run(*table_, model_->get(), recognizer_.null_char(), place);
  });
  for (TextLine* const line : lines) {
    NoteScores(*line);
  }
}

void LineReader::Search(const std::vector<TextLine*>& lines, const ReadingRules& rules) {
  ForEach(lines.size(), rules,
          [&](size_t index, Worker& worker) { Decode(*lines[index], worker, rules); });
}

void LineReader::DismissHelpers() {
  workers_.resize(1);
  helpers_memory_.Release();
}

void LineReader::ForEach(size_t count, const ReadingRules& rules,
                         const std::function<void(size_t, Worker&)>& body) {
  const int wanted = static_cast<int>(std::min<size_t>(count, PageThreads()));
  const auto helpers = [this] { return static_cast<int>(workers_.size()) - 1; };
  if (wanted > std::max(helpers(), 1)) {
    const auto network_bytes = static_cast<uint64_t>(2 * sizeof(float) * layers_.weights());
    // A group's outputs, and the values between the layers.
    const uint64_t group_bytes = places_ != TESSOCL_LEFT ? 3 * kGroupBytes : 0;
    for (int more = helpers_memory_.Add(wanted - helpers(),
                                        network_bytes + group_bytes + rules.line_bytes);
         more > 0; --more) {
      workers_.emplace_back(std::make_unique<Worker>())->copies_network = true;
    }
  }
  const int threads = std::min(wanted, helpers());
  const size_t first = threads > 1 ? 1 : 0;
  ParallelFor(count, threads,
              [&](size_t index, int worker) { body(index, *workers_[first + worker]); });
}

void LineReader::Prepare(TextLine& line, const ReadingRules& rules) const {
  if (line.state != State::kNew) {
    return;
  }
  line.state = State::kLeft;
  std::unique_ptr<tesseract::ImageData> cutting = rules.cut(&line);
  // Leptonica complains if scaling leaves no column. Two are still fewer than a network takes.
  if (!cutting || line.box.width() * layers_.height() < 2 * line.box.height()) {
    return;
  }
  PixPtr image(cutting->PreScale(layers_.height(), layers_.height(), &line.scale, nullptr, nullptr,
                                 nullptr));
  if (image && pixGetWidth(image.get()) >= layers_.step() &&
      pixGetHeight(image.get()) == layers_.height()) {
    line.image = std::move(image);
    line.scale = static_cast<float>(layers_.step()) / line.scale;
    line.state = State::kPending;
    line.cutting = rules.keep_cuttings ? std::move(cutting) : nullptr;
  }
}

void LineReader::BeginAttempt(const TextLine& line, Attempt& attempt) const {
  if (line.state != State::kPending) {
    return;
  }
  // Colour is kept for the second round: inverting and converting to grey do not commute.
  Pix* const image = line.image.get();
  attempt.grey.reset(pixGetDepth(image) == 8 ? pixClone(image) : pixConvertTo8(image, 0));
  FindLevels(attempt.grey.get(), layers_.integer(), &attempt.levels);
  attempt.outputs = std::make_unique<tesseract::NetworkIO>();
  SizeOutputs(layers_, pixGetWidth(image), attempt.outputs.get());
  if (line.generator || pixGetWidth(image) > kWidestUsualLine) {
    tesseract::TRand generator = line.generator.value_or(seeded_);
    attempt.noise = DrawNoise(generator, layers_, pixGetWidth(image));
  }
}

std::vector<LineReader::Attempt*> LineReader::Pending(std::vector<Attempt>& attempts) {
  std::vector<Attempt*> pending;
  for (Attempt& attempt : attempts) {
    if (attempt.line->state == State::kPending) {
      pending.push_back(&attempt);
    }
  }
  return pending;
}

void LineReader::RunInModule(TessOclModel* model, int places,
                             const std::vector<Attempt*>& attempts) const {
  LineCall call;
  for (Attempt* const attempt : attempts) {
    call.Add(attempt->grey.get(), attempt->levels, attempt->noise, attempt->outputs.get());
  }
  const int outcome = call.Run(*table_, "network", model, places);
  for (size_t index = 0; index < attempts.size(); ++index) {
    attempts[index]->outcome = call.done(index) ? outcome : TESSOCL_LEFT;
  }
}

void LineReader::EndAttempt(Attempt& attempt, Worker& worker, const ReadingRules& rules) const {
  TextLine& line = *attempt.line;
  attempt.grey.reset();
  if (attempt.outcome == TESSOCL_LEFT) {
    attempt.outputs = RunOnHost(line, worker);
  }
  Judge(line, std::move(attempt.outputs), rules);
  BeginAttempt(line, attempt);
}

// Few systems have a float model installed, so `tesseract-opencl profile` asks what this one would
// cost with float weights.
void LineReader::TimeWithFloats(const std::vector<Attempt*>& attempts) const {
  tesseract::TRand generator;
  const std::unique_ptr<tesseract::Network> network = layers_.CopyWithFloats(&generator);
  const Model model = Open(LayerList(*network, /*integer=*/false));
  if (!model) {
    TimeWithFloats(*attempts[0]->line);
    return;
  }
  double steps = 0;
  for (const Attempt* const attempt : attempts) {
    steps += attempt->outputs->Width();
  }
  HostTimer timer;
  timer.Start("float_network", layers_.weights() * steps);
  RunInModule(model.get(), TESSOCL_NATIVE, attempts);
}

void LineReader::TimeWithFloats(const TextLine& line) const {
  tesseract::TRand generator;
  const std::unique_ptr<tesseract::Network> network = layers_.CopyWithFloats(&generator);
  tesseract::NetworkScratch scratch;
  tesseract::NetworkIO outputs;
  const auto run = [&] {
    tesseract::NetworkIO inputs;
    tesseract::Input::PreparePixInput(network->InputShape(), line.image.get(), &generator, &inputs);
    network->Forward(false, inputs, nullptr, &scratch, &outputs);
  };
  run();  // It allocates what later lines would find.
  HostTimer timer;
  timer.Start("float_network", layers_.weights() * outputs.Width());
  run();
}

LineReader::Outputs LineReader::RunOnHost(TextLine& line, Worker& worker) const {
  if (worker.copies_network && !worker.network) {
    worker.network = layers_.CopyNetwork();
    worker.network->SetRandomizer(&worker.generator);
  }
  tesseract::Network& network = worker.network ? *worker.network : NetworkAccess::Root(recognizer_);
  tesseract::TRand& generator =
      worker.network ? worker.generator : NetworkAccess::SeededGenerator(recognizer_);
  generator = line.generator.value_or(seeded_);

  const auto start = std::chrono::steady_clock::now();
  tesseract::NetworkIO inputs;
  inputs.set_int_mode(layers_.integer());
  tesseract::Input::PreparePixInput(network.InputShape(), line.image.get(), &generator, &inputs);
  auto outputs = std::make_unique<tesseract::NetworkIO>();
  network.Forward(false, inputs, nullptr, &worker.scratch, outputs.get());
  line.CountWork(TESSOCL_LEFT, layers_.weights() * outputs->Width(), MillisecondsSince(start));
  return outputs;
}

// Follows LSTMRecognizer::RecognizeLine: a line in doubt is tried inverted, and the better is kept.
void LineReader::Judge(TextLine& line, Outputs outputs, const ReadingRules& rules) const {
  const bool inverted = line.outputs != nullptr;
  float confidence = 0;
  if (rules.invert_threshold > 0) {
    float least = 0;
    float deviation = 0;
    recognizer_.OutputStats(*outputs, &least, &confidence, &deviation);
  }
  if (!inverted || confidence > line.confidence) {
    line.outputs = std::move(outputs);
    line.confidence = confidence;
  }
  if (!inverted && rules.invert_threshold > 0 && confidence < rules.invert_threshold) {
    pixInvert(line.image.get(), line.image.get());
  } else {
    line.image.reset();
    line.state = State::kScored;
    NoteScores(line);
  }
}

void LineReader::NoteScores(TextLine& line) const {
  if (!watched_ || line.state != State::kScored) {
    return;
  }
  Digest digest;
  digest.Add(line.scale, line.box.left(), line.box.bottom(), line.box.right(), line.box.top());
  for (const TessOclRank& rank : line.ranks) {
    digest.Add(int{rank.best}, rank.best_probability, rank.null_probability);
  }
  for (int step = 0; line.outputs && step < line.outputs->Width(); ++step) {
    const int best = line.outputs->BestLabel(step, nullptr);
    digest.Add(best, line.outputs->f(step)[best], line.outputs->f(step)[recognizer_.null_char()]);
  }
  line.digest = digest.value();
}

void LineReader::Decode(TextLine& line, Worker& worker, const ReadingRules& rules) const {
  if (line.state != State::kScored || !rules.search) {
    return;
  }
  if (!worker.search) {
    worker.search = std::make_unique<tesseract::RecodeBeamSearch>(
        recognizer_.GetRecoder(), recognizer_.null_char(), recognizer_.SimpleTextOutput(),
        recognizer_.GetDict());
  }
  const SearchedLine::Ranked ranked(line.ranks);
  if (!line.ranks.empty()) {
    line.outputs = std::make_unique<tesseract::NetworkIO>();
    SizeOutputs(layers_, layers_.step(), line.outputs.get());
    line.outputs->Zero();
  }
  recognizer_.DecodeLine(worker.search.get(), *line.outputs, line.scale, false,
                         rules.worst_dictionary_certainty, line.box, &line.words, rules.choice_mode,
                         rules.choice_iterations);
  line.outputs.reset();
  line.state = State::kRead;
  if (SearchedLine::OfThisThread().ranks != nullptr) {
    searches_ranks_ = false;
    line.words.clear();
    line.state = State::kLeft;
  }
  line.ranks = {};
}

}  // namespace tessocl::glue
