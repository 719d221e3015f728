// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/publisher.h"

#include <algorithm>

#include "tool/base/system.h"

namespace tessocl::batch {
namespace {

using Match = Source::Match;
using History = std::vector<Journal::Record>;

class HeldLock {
 public:
  explicit HeldLock(const File& file) : file_(file) { os::LockFile(file.descriptor(), true); }
  ~HeldLock() { os::UnlockFile(file_.descriptor()); }
  HeldLock(const HeldLock&) = delete;
  HeldLock& operator=(const HeldLock&) = delete;

 private:
  const File& file_;
};

void NarrowByFile(Readers& readers, const std::string& path) {
  const std::string resolved = Resolved(path);
  readers.Narrow(resolved, resolved);
}

// Why a file with that content must stay. Empty if it is ours to replace.
std::string ReasonToKeep(const History& history, const Source& source, uint64_t content,
                         uint64_t size, bool replace_edited) {
  if (history.empty()) {
    return "batch has no record of writing it; --overwrite replaces it";
  }
  const auto written = std::find_if(history.begin(), history.end(), [&](const auto& record) {
    return record.input != 0 && record.content == content;
  });
  const Journal::Record& record = written != history.end() ? *written : history[0];
  const bool version_1 = record.input == 0;
  if (source.Compare(record) == Match::kOtherInput && !(version_1 && size == 0)) {
    return version_1 ? "release 1.1.0 wrote it, perhaps from another input, and it may have been "
                       "edited; --overwrite replaces it"
                     : "it is the output of another input; --overwrite replaces it";
  }
  if (written != history.end() || size == 0 || replace_edited) {
    return "";
  }
  return version_1 ? "release 1.1.0 wrote it, and it may have been edited; --force replaces it"
                   : "it has been edited; --force replaces it";
}

}  // namespace

Match Source::Compare(const Journal::Record& record) const {
  if (record.input == 0) {
    return match_version_1 ? match_version_1(record.origin) : Match::kOtherInput;
  }
  return record.input != input     ? Match::kOtherInput
         : record.origin != origin ? Match::kSameInput
                                   : Match::kSame;
}

bool Source::IsCurrent(const History& history, const FileFacts& file) const {
  return file.kind == FileFacts::Kind::kFile && !history.empty() &&
         (file.size != 0 || history[0].size == 0) && Compare(history[0]) == Match::kSame;
}

Publisher::Publisher(const std::string& output_folder, Journal& journal, Rules rules)
    : journal_(journal), rules_(std::move(rules)) {
  const std::string path = Join(output_folder, kStateFolder) + "/lock";
  try {
    lock_.emplace(path, File::Mode::kOpenOrCreate);
  } catch (const std::system_error&) {
    // It may be another user's.
    if (Examine(path).error != 0) {
      throw;
    }
    lock_.emplace(path, File::Mode::kRead);
  }
}

std::vector<std::string> Publisher::Publish(const std::vector<Output>& outputs,
                                            const Source& source, const Readers& readers,
                                            const Scores& scores) {
  for (const Output& output : outputs) {
    output.draft.Close();
  }
  std::vector<std::string> reasons(outputs.size());
  const std::lock_guard among_threads(mutex_);
  const HeldLock among_runs(*lock_);
  for (size_t index = 0; index < outputs.size(); ++index) {
    try {
      reasons[index] = PublishOne(outputs[index], source, readers, scores);
    } catch (const std::system_error& error) {
      if (MeansFullDisk(error.code())) {
        throw;
      }
      reasons[index] = error.what();
    }
  }
  return reasons;
}

std::string Publisher::PublishOne(const Output& output, const Source& source, Readers readers,
                                  const Scores& scores) {
  Draft& draft = output.draft;
  const std::string& path = draft.path();
  const FileFacts present = Examine(path);
  const bool link = IsLink(path);
  const auto record_of = [&](uint64_t content, uint64_t size) {
    return Journal::Record{Digest(draft.name()), source.input, source.origin, content,
                           static_cast<uint32_t>(size)};
  };
  std::string reason = link ? "it is a link; --overwrite replaces it" : "";
  if (present.kind == FileFacts::Kind::kFile) {
    if (rules_.is_input(present)) {
      return path + " was kept: it is an input";
    }
    if (published_.count(present.identity) != 0) {
      return path + " was kept: this run wrote it for another input";
    }
    const uint64_t content = DigestOfFile(path);
    History history = journal_.History(draft.name());
    if (history.empty() || history[0].content != content) {
      journal_.Refresh();
      history = journal_.History(draft.name());
    }
    if (!link) {
      reason = ReasonToKeep(history, source, content, present.size, rules_.replace_edited);
    }
    const bool stays = !output.due && source.IsCurrent(history, present);
    const bool adopted =
        content == draft.content() || (!reason.empty() && ExtensionOf(path) == ".pdf" &&
                                       rules_.same_pdf(path, draft.hidden_path()));
    if (adopted) {
      journal_.Finish(record_of(content, present.size), scores);
    }
    if (adopted || stays) {
      Protect(path, readers);
      return "";
    }
    NarrowByFile(readers, path);
  } else if (present.error == 0 && !link) {
    return "cannot write " + path + ": what has that name is no file";
  }
  if (!reason.empty() && !rules_.replace_any) {
    return path + " was kept: " + reason;
  }
  const Journal::Record record = record_of(draft.content(), draft.size());
  journal_.Begin(record);
  draft.TakeName(readers);
  journal_.Finish(record, scores);
  if (rules_.replace_any) {
    published_.insert(Examine(path).identity);
  }
  return "";
}

void Protect(const std::string& path, Readers readers) {
  if (!readers.anyone() && !IsLink(path)) {
    NarrowByFile(readers, path);
    readers.Impose(path, path);
  }
}

}  // namespace tessocl::batch
