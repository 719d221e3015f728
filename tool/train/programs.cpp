// SPDX-License-Identifier: Apache-2.0

#include "tool/train/programs.h"

#include <unordered_map>

#include "tool/base/errors.h"
#include "tool/train/lstmf.h"

namespace tessocl::train {

Programs::Programs(ProgramPaths paths, const Context& context)
    : paths_(std::move(paths)), context_(context), trainer_(paths_.trainer, context) {
  for (const auto& [name, content] : context.recipe.InputFiles(context.temporary.path())) {
    Save(context.temporary / name, content);
  }
}

std::string Programs::ModelOf(const std::string& checkpoint, bool integer) {
  const Folder work(context_.temporary / "work");
  Save(work / "checkpoint", [&](const Sink& write) { write(checkpoint); });
  Job(context_, paths_.trainer,
      {Recipe::Conversion(context_.temporary.path(), work / "checkpoint", integer, work / "model")},
      [](std::string_view) {})
      .Follow();
  return Load(work / "model");
}

// The tester passes over a line whose truth the model cannot spell. So it is given one that any
// model can, and the readings are judged here.
std::vector<std::string> Programs::Read(const std::string& model, const Lines& lines,
                                        const ShowProgress& show) {
  constexpr std::string_view kMark = "OCR  :";
  std::unordered_map<const Line*, std::string> readings;
  for (const Lines& part : DealtIntoFiles(lines)) {
    const Folder work(context_.temporary / "work");
    Save(work / "model", [&](const Sink& write) { write(model); });
    Save(work / "lines", [&](const Sink& write) {
      WriteLstmf(part, write, context_.recipe.alphabet().AnyCharacter());
    });
    Save(work / "list", Content(work / "lines\n"));
    size_t count = 0;
    const auto listen = [&](std::string_view line) {
      if (StartsWith(line, kMark) && count++ < part.size()) {
        readings[part[count - 1]] = line.substr(kMark.size());
      }
    };
    Job(context_, paths_.tester,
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
