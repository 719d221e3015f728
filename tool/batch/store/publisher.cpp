// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/publisher.h"

#include <algorithm>

#include "runtime/paths.h"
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
                         uint64_t size, const Publisher::Rules& rules) {
  if (history.empty()) {
    return std::string(rules.command) + " has no record of writing it; --overwrite replaces it";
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
  if (written != history.end() || size == 0 || rules.replace_edited) {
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

Publisher::Occupant Publisher::Judge(const std::string& name, const std::string& path,
                                     const Source& source) {
  Occupant present{Examine(path)};
  const bool link = IsLink(path);
  const auto untouchable = [&](std::string obstacle) {
    return Occupant{present.facts, 0, {}, std::move(obstacle), true};
  };
  std::string reason = link ? "it is a link; --overwrite replaces it" : "";
  if (present.facts.kind == FileFacts::Kind::kFile) {
    if (rules_.is_input(present.facts)) {
      return untouchable(path + " was kept: it is an input");
    }
    if (published_.count(present.facts.identity) != 0) {
      return untouchable(path + " was kept: this run wrote it for another input");
    }
    present.content = DigestOfFile(path);
    present.history = journal_.History(name);
    if (present.history.empty() || present.history[0].content != present.content) {
      journal_.Refresh();
      present.history = journal_.History(name);
    }
    if (!link) {
      reason = ReasonToKeep(present.history, source, present.content, present.facts.size, rules_);
    }
  } else if (present.facts.error == 0 && !link) {
    return untouchable("cannot write " + path + ": what has that name is no file");
  }
  if (!reason.empty()) {
    present.obstacle = path + " was kept: " + reason;
  }
  return present;
}

std::string Publisher::Obstacle(const std::string& name, const std::string& path,
                                const Source& source) {
  const std::lock_guard among_threads(mutex_);
  const Occupant present = Judge(name, path, source);
  return present.untouchable || !rules_.replace_any ? present.obstacle : "";
}

std::string Publisher::PublishOne(const Output& output, const Source& source, Readers readers,
                                  const Scores& scores) {
  Draft& draft = output.draft;
  const std::string& path = draft.path();
  const Occupant present = Judge(draft.name(), path, source);
  if (present.untouchable) {
    return present.obstacle;
  }
  const auto record_of = [&](uint64_t content, uint64_t size) {
    return Journal::Record{Digest(draft.name()), source.input, source.origin, content,
                           static_cast<uint32_t>(size)};
  };
  if (present.facts.kind == FileFacts::Kind::kFile) {
    const bool stays = !output.due && source.IsCurrent(present.history, present.facts);
    const bool adopted = present.content == draft.content() ||
                         (!present.obstacle.empty() && ExtensionOf(path) == ".pdf" &&
                          rules_.same_pdf(path, draft.hidden_path()));
    if (adopted) {
      journal_.Finish(record_of(present.content, present.facts.size), scores);
    }
    if (adopted || stays) {
      Protect(path, readers);
      return "";
    }
    NarrowByFile(readers, path);
  }
  if (!present.obstacle.empty() && !rules_.replace_any) {
    return present.obstacle;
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

std::string NameInJournal(const std::string& path, const std::string& output_folder) {
  return AsGenericText(AsPath(Resolved(path)).lexically_proximate(AsPath(Resolved(output_folder))));
}

void Protect(const std::string& path, Readers readers) {
  if (!readers.anyone() && !IsLink(path)) {
    NarrowByFile(readers, path);
    readers.Impose(path, path);
  }
}

}  // namespace tessocl::batch
