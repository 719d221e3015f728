// SPDX-License-Identifier: Apache-2.0

#include "tool/train/programs.h"

#include <cstdlib>
#include <filesystem>
#include <unordered_map>

#include "common/settings.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"
#include "tool/train/lstmf.h"

namespace tessocl::train {
namespace {

void Save(const std::string& path, const Files::mapped_type& content) {
  const File file(path, File::Mode::kCreateNew);
  content([&](std::string_view bytes) { file.Write(bytes); });
}

std::string Load(const std::string& path) {
  std::string bytes;
  File(path, File::Mode::kRead).ReadAll(Into(bytes));
  return bytes;
}

std::optional<double> NumberAfter(std::string_view line, std::string_view mark) {
  const size_t place = line.find(mark);
  return place == line.npos ? std::nullopt
                            : std::optional(std::strtod(
                                  std::string(line.substr(place + mark.size())).c_str(), nullptr));
}

// After these the programs go on, perhaps for ever, and end with status 0.
bool TellsOfFailure(std::string_view line) {
  return StartsWith(line, "Can't encode") || StartsWith(line, "Compute ") ||
         (StartsWith(line, "Image ") && Contains(line, " not trainable")) ||
         StartsWith(line, "Logistic outputs") || StartsWith(line, "Deserialize ") ||
         StartsWith(line, "Failed to write") || Contains(line, " failed to write checkpoint");
}

}  // namespace

Programs::Programs(ProgramPaths paths, const Recipe& recipe, const Truth& truth,
                   const Folder& temporary, StatusLine& status)
    : paths_(std::move(paths)),
      recipe_(recipe),
      truth_(truth),
      temporary_(temporary),
      status_(status) {
  for (const auto& [name, content] : recipe.InputFiles(temporary.path())) {
    Save(temporary / name, content);
  }
}

Programs::~Programs() = default;

// One run of a program. `listen` gets its ordinary messages.
class Programs::Job {
 public:
  Job(const Programs& all, const std::string& program, Invocation invocation, Sink listen)
      : all_(all), listen_(std::move(listen)) {
    invocation.arguments.insert(invocation.arguments.begin(), program);
    invocation.messages = [this](std::string_view line) {
      if (StartsWith(line, "tesseract-opencl: ")) {
        all_.status_.Print(line);
      } else if (!StartsWith(line, "OCR  :") && TellsOfFailure(line)) {
        failure_ = failure_.empty() ? line : failure_;
      } else {
        listen_(line);
      }
    };
    invocation.replies = [this](std::string_view /*bytes*/) { paused_ = true; };
    running_.emplace(std::move(invocation), no_deadline_);
  }

  // Waits until it ends, or pauses for a request. Returns whether it pauses.
  bool Follow(const std::function<void()>& show = [] {}) {
    while (running_->Follow() && failure_.empty() && !paused_) {
      show();
    }
    const bool paused = std::exchange(paused_, false);
    if (paused) {
      process().Drain();
    } else if (failure_.empty()) {
      const Ending ending = running_->Finish();
      failure_ = ending.failure.empty() ? "" : ending.Cause();
    }
    if (!failure_.empty()) {
      Fail();
    }
    return paused;
  }

  Process& process() { return running_->process(); }

 private:
  [[noreturn]] void Fail() const {
    all_.temporary_.CheckRoom();
    // Tesseract knows a line by its rank.
    for (const Line* const line : all_.truth_.all()) {
      if (Contains(failure_, Hexadecimal(line->rank))) {
        throw BadFile(line->image_path + " does not suit the network: " + failure_);
      }
    }
    throw BadFile("training cannot go on: " + failure_);
  }

  const Programs& all_;
  const Sink listen_;
  const Deadline no_deadline_;
  std::string failure_;
  bool paused_ = false;
  std::optional<Running> running_;
};

// A trainer, and what it has said so far.
struct Programs::Training {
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

void Programs::StartTraining(const std::string& checkpoint, int iterations) {
  training_ = std::make_unique<Training>(temporary_ / "training");
  const Folder& work = training_->work;
  training_->asked = iterations;
  training_->restored = checkpoint.empty();
  if (!checkpoint.empty()) {
    Save(work / Recipe::kCheckpoint, [&](const Sink& write) { write(checkpoint); });
  }
  std::map<std::string, std::string> variables = recipe_.Variables();
  variables["TESSERACT_OPENCL_RESIDENT"] = work / Recipe::kOutput;
  // A device is fastest with all lines of a step at once.
  if (constexpr const char* kMemory = "TESSERACT_OPENCL_MEMORY";
      recipe_.in_steps() && Getenv(kMemory).empty()) {
    variables[kMemory] = "4095";
  }
  training_->job.emplace(
      *this, paths_.trainer,
      Invocation{recipe_.Training(temporary_.path(), work.path(), iterations), variables},
      [this](std::string_view line) { training_->Listen(line); });
}

void Programs::TrainAhead(int iterations) {
  if (training_ && std::exchange(training_->asked, iterations) != iterations) {
    training_->job->process().Send(std::to_string(iterations) + '\0');
  }
}

std::optional<double> Programs::Train(std::string& checkpoint, int iterations, const Show& show) {
  training_ ? TrainAhead(iterations) : StartTraining(checkpoint, iterations);
  const auto check = [&] {
    if (recipe_.in_steps() && training_->rounds_without_steps > 0) {
      throw BadFile(
          "--lines-per-step needs the patched lstmtraining, its module, and a network that the "
          "module trains; TESSERACT_OPENCL_LOG=info says what is lacking");
    }
    show(training_->done, training_->error);
  };
  const bool stays = training_->job->Follow(check);
  check();
  if (!training_->restored) {
    throw BadFile(paths_.trainer + " cannot read the checkpoint of an earlier run");
  }
  checkpoint = Load(training_->work / Recipe::kCheckpoint);
  const std::optional<double> error = training_->error;
  // It also writes each of its best models, and reads none of them again.
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::u8path(training_->work.path()))) {
    std::filesystem::remove(file);
  }
  if (!stays) {
    training_.reset();
  }
  return error;
}

void Programs::EndTraining() {
  if (training_) {
    training_->job->process().HangUp();
    training_->job->Follow();
    training_.reset();
  }
}

std::string Programs::ModelOf(const std::string& checkpoint, bool integer) {
  const Folder work(temporary_ / "work");
  Save(work / "checkpoint", [&](const Sink& write) { write(checkpoint); });
  Job(*this, paths_.trainer,
      {Recipe::Conversion(temporary_.path(), work / "checkpoint", integer, work / "model")},
      [](std::string_view) {})
      .Follow();
  return Load(work / "model");
}

// The tester passes over a line whose truth the model cannot spell. So it is given one that any
// model can, and the readings are judged here.
std::vector<std::string> Programs::Read(const std::string& model, const Lines& lines,
                                        const Show& show) {
  constexpr std::string_view kMark = "OCR  :";
  std::unordered_map<const Line*, std::string> readings;
  for (const Lines& part : DealtIntoFiles(lines)) {
    const Folder work(temporary_ / "work");
    Save(work / "model", [&](const Sink& write) { write(model); });
    Save(work / "lines",
         [&](const Sink& write) { WriteLstmf(part, write, recipe_.alphabet().AnyCharacter()); });
    Save(work / "list", Content(work / "lines\n"));
    size_t count = 0;
    const auto listen = [&](std::string_view line) {
      if (StartsWith(line, kMark) && count++ < part.size()) {
        readings[part[count - 1]] = line.substr(kMark.size());
      }
    };
    Job(*this, paths_.tester,
        {{"--model", work / "model", "--eval_listfile", work / "list", "--verbosity", "2"}}, listen)
        .Follow([&] { show(static_cast<int>(readings.size()), {}); });
    if (count != part.size()) {
      throw BadFile(Format("lstmeval read %zu lines of %zu", count, part.size()));
    }
  }
  std::vector<std::string> ordered;
  for (const Line* const line : lines) {
    ordered.push_back(std::move(readings[line]));
  }
  return ordered;
}

}  // namespace tessocl::train
