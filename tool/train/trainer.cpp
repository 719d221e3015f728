// SPDX-License-Identifier: Apache-2.0

#include "tool/train/trainer.h"

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "common/settings.h"
#include "runtime/paths.h"
#include "tool/base/errors.h"

namespace tessocl::train {
namespace {

std::optional<double> NumberAfter(std::string_view line, std::string_view mark) {
  const size_t place = line.find(mark);
  return place == line.npos ? std::nullopt
                            : std::optional(std::strtod(
                                  std::string(line.substr(place + mark.size())).c_str(), nullptr));
}

}  // namespace

// A running program, and what it has said so far.
struct Trainer::Training {
  explicit Training(std::string path) : work(std::move(path)) {}

  void Listen(std::string_view line) {
    restored = restored || StartsWith(line, "Successfully restored");
    in_steps = in_steps || StartsWith(line, "Taking ");
    // "At iteration 93/100/100, ..., BCER train=4.5%, ..."
    if (StartsWith(line, "At iteration ")) {
      done = static_cast<int>(NumberAfter(line, "/").value_or(0));
      error = NumberAfter(line, "BCER train=");
      rounds_without_steps += std::exchange(in_steps, false) ? 0 : 1;
    }
  }

  const Folder work;
  int asked = 0;
  bool restored = false;
  bool in_steps = false;
  int rounds_without_steps = 0;
  int done = 0;
  std::optional<double> error;
  std::optional<Job> job;
};

Trainer::Trainer(std::string program, const Context& context)
    : program_(std::move(program)), context_(context) {}

Trainer::~Trainer() = default;

void Trainer::Start(const std::string& checkpoint, int iterations) {
  training_ = std::make_unique<Training>(context_.temporary / "training");
  const Folder& work = training_->work;
  training_->asked = iterations;
  training_->restored = checkpoint.empty();
  if (!checkpoint.empty()) {
    Save(work / Recipe::kCheckpoint, [&](const Sink& write) { write(checkpoint); });
  }
  std::map<std::string, std::string> variables = context_.recipe.Variables();
  variables["TESSERACT_OPENCL_RESIDENT"] = work / Recipe::kOutput;
  // A device is fastest with all lines of a step at once.
  if (constexpr const char* kMemory = "TESSERACT_OPENCL_MEMORY";
      context_.recipe.in_steps() && Getenv(kMemory).empty()) {
    variables[kMemory] = "4095";
  }
  training_->job.emplace(
      context_, program_,
      Invocation{context_.recipe.Training(context_.temporary.path(), work.path(), iterations),
                 variables},
      [this](std::string_view line) { training_->Listen(line); }, /*may_pause=*/true);
}

void Trainer::TrainAhead(int iterations) {
  if (training_ && std::exchange(training_->asked, iterations) != iterations) {
    training_->job->process().Send(std::to_string(iterations) + '\0');
  }
}

std::optional<double> Trainer::Train(std::string& checkpoint, int iterations,
                                     const ShowProgress& show) {
  training_ ? TrainAhead(iterations) : Start(checkpoint, iterations);
  const auto check = [&] {
    if (context_.recipe.in_steps() && training_->rounds_without_steps > 0) {
      throw BadFile(
          "--lines-per-step needs the patched lstmtraining, its module, and a network that the "
          "module trains; TESSERACT_OPENCL_LOG=info says what is lacking");
    }
    show(training_->done, training_->error);
  };
  const bool stays = training_->job->Follow(check);
  check();
  if (!training_->restored) {
    throw BadFile(program_ + " cannot read the checkpoint of an earlier run");
  }
  checkpoint = Load(training_->work / Recipe::kCheckpoint);
  const std::optional<double> error = training_->error;
  // It also writes each of its best models, and reads none of them again.
  for (const auto& file : std::filesystem::directory_iterator(AsPath(training_->work.path()))) {
    std::filesystem::remove(file);
  }
  if (!stays) {
    training_.reset();
  }
  return error;
}

void Trainer::End() {
  if (training_) {
    training_->job->process().HangUp();
    training_->job->Follow();
    training_.reset();
  }
}

}  // namespace tessocl::train
