// SPDX-License-Identifier: Apache-2.0
//
// The files that a training writes for the user, under the rules of `batch`.

#ifndef TESSOCL_TOOL_TRAIN_OUTPUTS_H_
#define TESSOCL_TOOL_TRAIN_OUTPUTS_H_

#include <functional>
#include <map>
#include <string>

#include "tool/batch/store/publisher.h"
#include "tool/batch/store/workspace.h"
#include "tool/train/train.h"
#include "tool/train/truth.h"

namespace tessocl::train {

// By their names or paths, each with a function that gives its bytes.
using Files = std::map<std::string, std::function<void(const Sink&)>>;

Files::mapped_type Content(std::string bytes);

class Outputs {
 public:
  Outputs(const Options& options, const Truth& truth);

  // Throws WrongCall if that file could not be replaced.
  void CheckFree(const std::string& path);
  // These return why some were not written.
  std::vector<std::string> Write(const Files& files) { return Write(files, readers_); }
  std::vector<std::string> Keep(const Files& files);

  std::string model_name() const { return batch::NameInJournal(options_.output, folder_); }
  std::string state_folder() const { return Join(folder_, batch::kStateFolder); }
  const Folder& drafts() const { return drafts_.folder(); }
  const batch::Readers& readers() const { return readers_; }

 private:
  batch::Readers ReadersIn(const std::string& folder) const;
  std::vector<std::string> Write(const Files& files, const batch::Readers& readers);

  const Options& options_;
  const Truth& truth_;
  const std::string folder_;
  const batch::Source source_;
  const batch::Readers readers_;
  batch::Journal journal_;
  const batch::Workspace drafts_;
  batch::Publisher publisher_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_OUTPUTS_H_
