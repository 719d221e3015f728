// SPDX-License-Identifier: Apache-2.0
//
// Gives finished outputs their real names, and enters them in the journal. Every output passes
// through here, so this is the one place that could replace a file of the user's.
//
// Unless its Rules allow more, it replaces only a file that it wrote itself, from the same input,
// and that has not changed since.

#ifndef TESSOCL_TOOL_BATCH_STORE_PUBLISHER_H_
#define TESSOCL_TOOL_BATCH_STORE_PUBLISHER_H_

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/batch/store/draft.h"
#include "tool/batch/store/journal.h"

namespace tessocl::batch {

// What an output is made from.
struct Source {
  enum class Match { kOtherInput, kSameInput, kSame };

  uint64_t input = 0;
  uint64_t origin = 0;
  // Judges the origin in a journal of version 1. It may be empty.
  std::function<Match(uint64_t)> match_version_1 = {};

  Match Compare(const Journal::Record& record) const;
  // Whether a file with that history needs no new reading, even if it has been corrected.
  bool IsCurrent(const std::vector<Journal::Record>& history, const FileFacts& file) const;
};

class Publisher {
 public:
  struct Rules {
    const char* command;
    bool replace_edited = false;
    bool replace_any = false;
    std::function<bool(const FileFacts&)> is_input;
    // Whether two files differ only in what changes at each writing.
    std::function<bool(const std::string&, const std::string&)> same_pdf;
  };

  struct Output {
    Draft& draft;
    // One that is not due is replaced only if another run has meanwhile used other options.
    bool due;
  };

  Publisher(const std::string& output_folder, Journal& journal, Rules rules);

  // No other thread or run publishes meanwhile. For each output it returns why it was not written,
  // or an empty text. Throws std::system_error for a full disk.
  std::vector<std::string> Publish(const std::vector<Output>& outputs, const Source& source,
                                   const Readers& readers, const Scores& scores);

  // Why a new content would not take that name now, or an empty text. It spares a long job.
  std::string Obstacle(const std::string& name, const std::string& path, const Source& source);

 private:
  // What has an output's name.
  struct Occupant {
    FileFacts facts;
    uint64_t content = 0;
    std::vector<Journal::Record> history = {};
    std::string obstacle = {};  // Whatever `replace_any` says.
    bool untouchable = false;   // It is not even adopted.
  };

  Occupant Judge(const std::string& name, const std::string& path, const Source& source);
  std::string PublishOne(const Output& output, const Source& source, Readers readers,
                         const Scores& scores);

  Journal& journal_;
  const Rules rules_;
  std::mutex mutex_;
  std::optional<File> lock_;
  std::set<uint64_t> published_;  // By identity, and only under `replace_any`.
};

// For an output that need not lie in the output folder.
std::string NameInJournal(const std::string& path, const std::string& output_folder);

// For an output that stays as it is, whose input may have become more private.
void Protect(const std::string& path, Readers readers);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_PUBLISHER_H_
