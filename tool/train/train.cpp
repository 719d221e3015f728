// SPDX-License-Identifier: Apache-2.0

#include "tool/train/train.h"

#include "tool/base/command.h"
#include "tool/base/errors.h"
#include "tool/base/process.h"
#include "tool/base/tesseract.h"
#include "tool/train/course.h"
#include "tool/train/summary.h"
#include "tool/train/unicode.h"

namespace tessocl::train {
namespace {

constexpr size_t kMostNamedLetters = 100;
constexpr int kLongTraining = 5000;
constexpr int kLeastSuggestedLines = 4;
constexpr int kMostSuggestedLines = 16;

void CheckCall(const Options& options) {
  if (options.base.empty() && options.net_spec.empty()) {
    throw WrongCall(
        "name a model to start from with --from, or a network to train from nothing, as in "
        "--net-spec '[1,36,0,1 Ct3,3,16 Mp3,3 Lfys48 Lfx96 Lrx96 Lfx192 O1c###]'");
  }
  if (const FileFacts facts = Examine(options.truth); facts.kind != FileFacts::Kind::kFolder) {
    throw WrongCall(
        options.truth + ": " +
        (facts.error != 0 ? std::generic_category().message(facts.error) : "it is no folder"));
  }
  if (ExtensionOf(options.output) != ".traineddata") {
    throw WrongCall("-o needs a name that ends in .traineddata, or Tesseract would not find it");
  }
  if (const FileFacts facts = Examine(options.keep);
      facts.error == 0 && facts.kind != FileFacts::Kind::kFolder) {
    throw WrongCall("--keep needs a folder, and " + options.keep + " is none");
  }
}

struct Start {
  Traineddata model;
  Alphabet alphabet;
  NetworkShape shape;
};

Start StartOf(const Options& options) {
  try {
    if (options.base.empty()) {
      const Traineddata empty = Alphabet::EmptyModel();
      return {empty, Alphabet(empty), NetworkShape(options.net_spec)};
    }
    std::string file;
    File(options.base, File::Mode::kRead).ReadAll(Into(file));
    const Traineddata model = Traineddata::Parse(file);
    const std::string& network = model.parts[Traineddata::kNetwork];
    const NetworkShape shape(SpecOf(network));
    if (IsInteger(network)) {
      throw BadFile(
          "it is an integer model, which cannot be trained; the float model of that name is at "
          "https://github.com/tesseract-ocr/tessdata_best");
    }
    return {model, Alphabet(model), shape};
  } catch (const BadFile& error) {
    throw WrongCall((options.base.empty() ? "--net-spec" : options.base) + ": " + error.what());
  }
}

void Announce(const Truth& truth, const Recipe& recipe, StatusLine& status) {
  status.Print(Counted(truth.training().size(), "line") + " to train on, " +
               std::to_string(truth.held_back().size()) + " held back");
  const std::u32string& added = recipe.alphabet().added();
  if (!added.empty() && !recipe.from_nothing()) {
    std::string text = "Adding " + Counted(added.size(), "character") + ':';
    for (const char32_t letter : added.substr(0, kMostNamedLetters)) {
      text += ' ' + Utf8Of(letter);
    }
    status.Print(text + (added.size() > kMostNamedLetters ? " ..." : ""));
  }
}

// Only a long training on several cores gains enough.
void SuggestSteps(const Options& options, const Recipe& recipe, StatusLine& status) {
  const int cores = std::min(UsualJobs(), kMostSuggestedLines);
  const bool is_long =
      options.iterations > 0 ? options.iterations >= kLongTraining : recipe.from_nothing();
  if (!recipe.in_steps() && is_long && cores >= kLeastSuggestedLines) {
    status.Print(
        Format("With --lines-per-step %d this would use as many cores, but give another model than "
               "stock's",
               cores));
  }
}

// A state that is past the lines asked for is of no use, but stays until the new model is written.
std::pair<StateFile, std::optional<State>> FindState(const Options& options, const Outputs& outputs,
                                                     uint64_t origin) {
  const StateFile file(outputs, origin);
  std::optional<State> state = file.Load();
  if (state && options.iterations > 0 && state->iterations() > options.iterations) {
    return FindState(options, outputs, Digest(Hexadecimal(origin)));
  }
  return {file, std::move(state)};
}

Readings ReadAll(Programs& programs, const std::string& model, const Lines& lines,
                 StatusLine& status) {
  return Judge(lines, programs.Read(model, lines, [&](int done, auto /*error*/) {
    status.Show(done / static_cast<double>(lines.size()), "reading with the new model");
  }));
}

int Train(const Options& options) {
  CheckCall(options);
  const Start start = StartOf(options);
  ProgramPaths paths{Beside(options.tesseract, "lstmtraining"),
                     Beside(options.tesseract, "lstmeval")};
  const batch::SupervisedFolder temporary;
  StatusLine status;

  const Truth truth(options.truth, start.alphabet, start.shape, temporary.folder(), status);
  for (const UnusedFile& file : truth.unused()) {
    status.Print("tesseract-opencl: " + file.path + " is left out: " + file.cause);
  }
  if (truth.all().size() < 2) {
    throw WrongCall(options.truth + " has " + Counted(truth.all().size(), "usable line") +
                    "; training needs at least two, each an image beside its NAME.gt.txt");
  }
  const Recipe recipe(options, start.model, truth);
  Outputs outputs(options, truth);
  const std::string chart = std::string(StemOf(options.output)) + ".svg";
  outputs.CheckFree(options.output);
  outputs.CheckFree(chart);
  for (const auto& [name, content] : options.keep.empty() ? Files() : recipe.KeptFiles(0)) {
    outputs.CheckFree(Join(options.keep, name));
  }
  Announce(truth, recipe, status);
  SuggestSteps(options, recipe, status);

  auto [file, saved] = FindState(options, outputs, recipe.Fingerprint());
  if (saved) {
    status.Print("Going on after " + Counted(saved->iterations(), "line"));
  } else if (file.HasRivals()) {
    status.Print("Starting anew, since the last training had other lines or other options");
  }
  Programs programs(std::move(paths), {recipe, truth, temporary.folder(), status});
  Course course(options.iterations, truth, programs, file, status);
  const Result result = course.Finish(
      saved ? std::move(*saved) : course.Begin(recipe.from_nothing() ? "" : recipe.base().Bytes()));

  const std::string model = programs.ModelOf(result.checkpoint, options.integer);
  Summary summary{options.output,
                  chart,
                  truth,
                  recipe.alphabet().added(),
                  result.curve,
                  result.iterations,
                  ReadAll(programs, model, truth.training(), status),
                  ReadAll(programs, model, truth.held_back(), status)};
  if (Point& last = summary.curve.back(); !last.held_back_error && options.iterations > 0) {
    last.held_back_error = ErrorRate(summary.held_back);
  }
  bool whole = truth.unused().empty();
  const auto is_written = [&](const std::vector<std::string>& reasons) {
    for (const std::string& reason : reasons) {
      status.Print("tesseract-opencl: " + reason);
    }
    whole = whole && reasons.empty();
    return reasons.empty();
  };
  if (is_written(outputs.Write({{options.output, Content(model)}}))) {
    file.RemoveRivals();
  } else {
    summary.model.clear();
  }
  if (!is_written(outputs.Write({{chart, Content(ChartOf(summary))}}))) {
    summary.chart.clear();
  }
  if (!options.keep.empty()) {
    is_written(outputs.Keep(recipe.KeptFiles(result.iterations)));
  }
  status.Clear();
  PrintSummary(summary, options.json);
  return whole ? 0 : kSomeFileFailed;
}

}  // namespace

int RunTrain(const Options& options) {
  return RunCommand([&] { return Train(options); });
}

}  // namespace tessocl::train
