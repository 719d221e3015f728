// SPDX-License-Identifier: Apache-2.0

#include "tool/train/programs.h"

#include <cstdlib>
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

void Programs::Run(const std::string& program, Invocation invocation, const Sink& listen,
                   const std::function<void()>& show) {
  invocation.arguments.insert(invocation.arguments.begin(), program);
  std::string failure;
  invocation.messages = [&](std::string_view line) {
    if (StartsWith(line, "tesseract-opencl: ")) {
      status_.Print(line);
    } else if (!StartsWith(line, "OCR  :") && TellsOfFailure(line)) {
      failure = failure.empty() ? line : failure;
    } else {
      listen(line);
    }
  };
  const Deadline none;
  Running running(std::move(invocation), none);
  while (running.Follow() && failure.empty()) {
    show();
  }
  if (failure.empty()) {
    const Ending ending = running.Finish();
    if (ending.failure.empty()) {
      return;
    }
    failure = ending.Cause();
  }
  temporary_.CheckRoom();
  // Tesseract knows a line by its rank.
  for (const Line* const line : truth_.all()) {
    if (Contains(failure, Hexadecimal(line->rank))) {
      throw BadFile(line->image_path + " does not suit the network: " + failure);
    }
  }
  throw BadFile("training cannot go on: " + failure);
}

std::optional<double> Programs::Train(std::string& checkpoint, int iterations, const Show& show) {
  const Folder work(temporary_ / "work");
  if (!checkpoint.empty()) {
    Save(work / Recipe::kCheckpoint, [&](const Sink& write) { write(checkpoint); });
  }
  bool restored = false;
  int rounds_without_steps = 0;
  bool in_steps = false;
  int done = 0;
  std::optional<double> error;
  const auto listen = [&](std::string_view line) {
    restored = restored || StartsWith(line, "Successfully restored");
    in_steps = in_steps || StartsWith(line, "Taking ");
    // "At iteration 93/100/100, ..., BCER train=4.5%, ..."
    if (StartsWith(line, "At iteration ")) {
      done = static_cast<int>(NumberAfter(line, "/").value_or(0));
      error = NumberAfter(line, "BCER train=");
      rounds_without_steps += std::exchange(in_steps, false) ? 0 : 1;
    }
  };
  const auto check_steps = [&] {
    if (recipe_.in_steps() && rounds_without_steps > 0) {
      throw BadFile(
          "--lines-per-step needs the patched lstmtraining, its module, and a network that the "
          "module trains; TESSERACT_OPENCL_LOG=info says what is lacking");
    }
  };
  std::map<std::string, std::string> variables = recipe_.Variables();
  // A device is fastest with all lines of a step at once.
  if (constexpr const char* kMemory = "TESSERACT_OPENCL_MEMORY";
      recipe_.in_steps() && Getenv(kMemory).empty()) {
    variables[kMemory] = "4095";
  }
  Run(paths_.trainer, {recipe_.Training(temporary_.path(), work.path(), iterations), variables},
      listen, [&] {
        check_steps();
        show(done, error);
      });
  check_steps();
  if (!checkpoint.empty() && !restored) {
    throw BadFile(paths_.trainer + " cannot read the checkpoint of an earlier run");
  }
  checkpoint = Load(work / Recipe::kCheckpoint);
  return error;
}

std::string Programs::ModelOf(const std::string& checkpoint, bool integer) {
  const Folder work(temporary_ / "work");
  Save(work / "checkpoint", [&](const Sink& write) { write(checkpoint); });
  Run(
      paths_.trainer,
      {Recipe::Conversion(temporary_.path(), work / "checkpoint", integer, work / "model")},
      [](std::string_view) {}, [] {});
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
    Run(paths_.tester,
        {{"--model", work / "model", "--eval_listfile", work / "list", "--verbosity", "2"}}, listen,
        [&] { show(static_cast<int>(readings.size()), {}); });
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
