// SPDX-License-Identifier: Apache-2.0

#include "tool/train/job.h"

#include <utility>

#include "tool/base/errors.h"

namespace tessocl::train {
namespace {

// After these the programs go on, perhaps for ever, and end with status 0.
bool TellsOfFailure(std::string_view line) {
  return StartsWith(line, "Can't encode") || StartsWith(line, "Compute ") ||
         (StartsWith(line, "Image ") && Contains(line, " not trainable")) ||
         StartsWith(line, "Logistic outputs") || StartsWith(line, "Deserialize ") ||
         StartsWith(line, "Failed to write") || Contains(line, " failed to write checkpoint");
}

}  // namespace

void Save(const std::string& path, const Files::mapped_type& content) {
  const File file(path, File::Mode::kCreateNew);
  content([&](std::string_view bytes) { file.Write(bytes); });
}

std::string Load(const std::string& path) {
  std::string bytes;
  File(path, File::Mode::kRead).ReadAll(Into(bytes));
  return bytes;
}

Job::Job(const Context& context, const std::string& program, Invocation invocation, Sink listen,
         bool may_pause)
    : context_(context), listen_(std::move(listen)) {
  invocation.arguments.insert(invocation.arguments.begin(), program);
  invocation.messages = [this](std::string_view line) {
    if (StartsWith(line, "tesseract-opencl: ")) {
      context_.status.Print(line);
    } else if (!StartsWith(line, "OCR  :") && TellsOfFailure(line)) {
      failure_ = failure_.empty() ? line : failure_;
    } else {
      listen_(line);
    }
  };
  if (may_pause) {
    invocation.replies = [this](std::string_view /*bytes*/) { paused_ = true; };
  }
  running_.emplace(std::move(invocation), no_deadline_);
}

bool Job::Follow(const std::function<void()>& show) {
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

void Job::Fail() const {
  context_.temporary.CheckRoom();
  // Tesseract knows a line by its rank.
  for (const Line* const line : context_.truth.all()) {
    if (Contains(failure_, Hexadecimal(line->rank))) {
      throw BadFile(line->image_path + " does not suit the network: " + failure_);
    }
  }
  throw BadFile("training cannot go on: " + failure_);
}

}  // namespace tessocl::train
