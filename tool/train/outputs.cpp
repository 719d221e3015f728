// SPDX-License-Identifier: Apache-2.0

#include "tool/train/outputs.h"

#include <algorithm>
#include <deque>

#include "runtime/paths.h"
#include "tool/base/errors.h"

namespace tessocl::train {
namespace {

std::string FolderOf(const std::string& file) {
  const std::string folder = AsText(AsPath(file).parent_path());
  return folder.empty() ? "." : folder;
}

// The input is the folder of lines, whatever it holds by now.
batch::Source SourceOf(const Options& options) {
  const uint64_t input = Digest(Resolved(options.truth)) | 1;
  return {input, input};
}

batch::Publisher::Rules RulesOf(const Options& options, const Truth& truth) {
  const auto is_input = [&truth, base = Examine(options.base).identity](const FileFacts& file) {
    return file.identity == base ||
           std::count(truth.files().begin(), truth.files().end(), file.identity) > 0;
  };
  return {"train", options.force, options.overwrite, is_input, nullptr};
}

}  // namespace

Files::mapped_type Content(std::string bytes) {
  return [bytes = std::move(bytes)](const Sink& write) { write(bytes); };
}

Outputs::Outputs(const Options& options, const Truth& truth)
    : options_(options),
      truth_(truth),
      folder_(FolderOf(options.output)),
      source_(SourceOf(options)),
      readers_(ReadersIn(folder_)),
      journal_(folder_),
      drafts_(state_folder(), "drafts-" + Hexadecimal(Digest(model_name()))),
      publisher_(folder_, journal_, RulesOf(options, truth)) {}

batch::Readers Outputs::ReadersIn(const std::string& folder) const {
  const std::string resolved = Resolved(folder);
  batch::Readers readers;
  if (!options_.base.empty()) {
    readers.Narrow(Resolved(options_.base), resolved);
  }
  for (const Line* const line : truth_.all()) {
    readers.Narrow(Resolved(line->image_path), resolved);
    readers.Narrow(Resolved(line->text_path), resolved);
  }
  return readers;
}

void Outputs::CheckFree(const std::string& path) {
  const std::string obstacle =
      publisher_.Obstacle(batch::NameInJournal(path, folder_), path, source_);
  if (!obstacle.empty()) {
    throw WrongCall(obstacle);
  }
}

std::vector<std::string> Outputs::Write(const Files& files, const batch::Readers& readers) {
  std::deque<batch::Draft> drafts;
  std::vector<batch::Publisher::Output> outputs;
  for (const auto& [path, content] : files) {
    batch::Draft& draft =
        drafts.emplace_back(drafts_.folder(), batch::NameInJournal(path, folder_), path);
    content([&](std::string_view bytes) { draft.Write(bytes); });
    outputs.push_back({draft, true});
  }
  std::vector<std::string> reasons = publisher_.Publish(outputs, source_, readers, {});
  reasons.erase(std::remove(reasons.begin(), reasons.end(), ""), reasons.end());
  return reasons;
}

std::vector<std::string> Outputs::Keep(const Files& files) {
  Files placed;
  for (const auto& [name, content] : files) {
    placed[Join(options_.keep, name)] = content;
  }
  return Write(placed, ReadersIn(options_.keep));
}

}  // namespace tessocl::train
