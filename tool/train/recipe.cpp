// SPDX-License-Identifier: Apache-2.0

#include "tool/train/recipe.h"

#include <algorithm>
#include <cmath>

#include "tool/train/lstmf.h"

namespace tessocl::train {
namespace {

// tesstrain's.
constexpr double kRateFromNothing = 0.002;
constexpr double kRateFromModel = 0.0001;

// `name` is "train" or "eval".
void AddLines(const std::string& name, const Lines& lines, const std::string& inputs,
              Files& files) {
  std::string list;
  size_t count = 0;
  for (const Lines& part : DealtIntoFiles(lines)) {
    const std::string file = Format("%s-%zu.lstmf", name.c_str(), ++count);
    files[file] = [part](const Sink& write) { WriteLstmf(part, write); };
    list += Join(inputs, file) + '\n';
  }
  files["list." + name] = Content(list);
}

// "$work" stays a variable.
std::string ShellLine(const Arguments& arguments) {
  std::string line = "lstmtraining";
  for (const std::string& word : arguments) {
    const bool option = StartsWith(word, "--");
    line += option ? " \\\n  " : " ";
    if (option || StartsWith(word, "\"$work\"")) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) {
      line += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    line += '\'';
  }
  return line + '\n';
}

}  // namespace

Recipe::Recipe(const Options& options, Traineddata base, const Truth& truth)
    : options_(options), truth_(truth), base_(std::move(base)), alphabet_(base_), starter_(base_) {
  for (const Line* const line : truth.all()) {
    alphabet_.Cover(line->labels);
  }
  alphabet_.WriteInto(starter_);
  starter_.parts[Traineddata::kNetwork].clear();
  if (from_nothing()) {
    starter_.parts[Traineddata::kVersion] = "tesseract-opencl:" + options.net_spec;
  }
}

Files Recipe::InputFiles(const std::string& inputs) const {
  Files files = {{"starter.traineddata", Content(starter_.Bytes())}};
  if (!from_nothing()) {
    files["base.lstm"] = Content(base_.parts[Traineddata::kNetwork]);
    files["base.traineddata"] = Content(base_.Bytes());
  }
  AddLines("train", truth_.training(), inputs, files);
  return files;
}

Files Recipe::KeptFiles(int iterations) const {
  Files files = InputFiles("");
  AddLines("eval", truth_.held_back(), "", files);
  files["train.sh"] = Content(Script(iterations));
  return files;
}

// docs/benchmarks.md has the experiment.
std::string Recipe::LearningRate() const {
  const int lines = options_.lines_per_step;
  return Format("%.3g", from_nothing()
                            ? kRateFromNothing * std::pow(lines, 0.25)
                            : std::min(kRateFromModel * std::pow(lines, 0.75), kRateFromNothing));
}

std::map<std::string, std::string> Recipe::Variables() const {
  return {{"TESSERACT_OPENCL_LINES_PER_STEP",
           in_steps() ? std::to_string(options_.lines_per_step) : ""}};
}

Arguments Recipe::Training(const std::string& inputs, const std::string& work,
                           int iterations) const {
  Arguments arguments = {"--traineddata",       Join(inputs, "starter.traineddata"),
                         "--train_listfile",    Join(inputs, "list.train"),
                         "--model_output",      Join(work, kOutput),
                         "--max_iterations",    std::to_string(iterations),
                         "--target_error_rate", "-1"};
  if (from_nothing()) {
    // tesstrain's mark for the number of outputs.
    std::string spec = options_.net_spec;
    if (const size_t mark = spec.find("###"); mark != spec.npos) {
      spec.replace(mark, 3, std::to_string(alphabet_.codes()));
    }
    arguments.insert(arguments.end(), {"--net_spec", spec, "--learning_rate", LearningRate()});
    return arguments;
  }
  arguments.insert(arguments.end(), {"--continue_from", Join(inputs, "base.lstm"),
                                     "--reset_learning_rate", "--learning_rate", LearningRate()});
  if (!alphabet_.added().empty()) {
    arguments.insert(arguments.end(), {"--old_traineddata", Join(inputs, "base.traineddata")});
  }
  return arguments;
}

Arguments Recipe::Conversion(const std::string& inputs, const std::string& checkpoint, bool integer,
                             const std::string& model) {
  Arguments arguments = {"--stop_training",
                         "--traineddata",
                         Join(inputs, "starter.traineddata"),
                         "--continue_from",
                         checkpoint,
                         "--model_output",
                         model};
  if (integer) {
    arguments.emplace_back("--convert_to_int");
  }
  return arguments;
}

std::string Recipe::Script(int iterations) const {
  const std::string work = "\"$work\"";
  std::string variables;
  for (const auto& [name, value] : Variables()) {
    variables += value.empty() ? "" : Format("%s=%s ", name.c_str(), value.c_str());
  }
  return "# Usage: sh train.sh\n#\n"
         "# Trains the model again with the lstmtraining in PATH, and writes again.traineddata.\n\n"
         "set -e\ncd \"$(dirname \"$0\")\"\nwork=$(mktemp -d)\ntrap 'rm -r \"$work\"' EXIT\n\n" +
         variables + ShellLine(Training("", work, iterations)) +
         ShellLine(Conversion("", Join(work, kCheckpoint), options_.integer, "again.traineddata"));
}

uint64_t Recipe::Fingerprint() const {
  std::string facts = Hexadecimal(Digest(base_.Bytes())) + Hexadecimal(truth_.Fingerprint());
  for (const std::string& word : Training("", "", 0)) {
    facts += '\n' + word;
  }
  return Digest(facts + '\n' + std::to_string(options_.lines_per_step));
}

}  // namespace tessocl::train
