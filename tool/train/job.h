// SPDX-License-Identifier: Apache-2.0
//
// One run of `lstmtraining` or `lstmeval`. These programs go on after many kinds of failure, so
// their messages are watched. Whatever fails throws BadFile.

#ifndef TESSOCL_TOOL_TRAIN_JOB_H_
#define TESSOCL_TOOL_TRAIN_JOB_H_

#include <functional>
#include <optional>
#include <string>

#include "tool/base/run.h"
#include "tool/train/recipe.h"

namespace tessocl::train {

// What all runs of one training share.
struct Context {
  const Recipe& recipe;
  const Truth& truth;
  const Folder& temporary;
  StatusLine& status;
};

// Called several times a second, with the lines done and the error on the latest.
using ShowProgress = std::function<void(int, std::optional<double>)>;

// For the files that the programs read and write.
void Save(const std::string& path, const Files::mapped_type& content);
std::string Load(const std::string& path);

class Job {
 public:
  // `listen` gets the ordinary messages. A program that `may_pause` gets a pipe to say so.
  Job(const Context& context, const std::string& program, Invocation invocation, Sink listen,
      bool may_pause = false);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // Waits until it ends, or pauses for a request. Returns whether it pauses.
  bool Follow(const std::function<void()>& show = [] {});
  Process& process() { return running_->process(); }

 private:
  [[noreturn]] void Fail() const;

  const Context context_;
  const Sink listen_;
  const Deadline no_deadline_;
  std::string failure_;
  bool paused_ = false;
  std::optional<Running> running_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_JOB_H_
