// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/progress.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "tool/base/text.h"

namespace tessocl::batch {
namespace {

// Pages are not counted before their file's turn, so the time left goes by the files' sizes. A
// small file costs more than its size says.
constexpr double kBytesPerFile = 500e3;

}  // namespace

Progress::Progress(uint64_t files, uint64_t bytes, bool json)
    : files_(files),
      work_(kBytesPerFile * static_cast<double>(files) + static_cast<double>(bytes)),
      json_(json) {}

void Progress::CountPage(double share, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  ++pages_;
  work_done_ += share * (kBytesPerFile + static_cast<double>(bytes));
}

void Progress::CountFile(const Outcome& outcome, double share, uint64_t bytes) {
  const std::string line = json_ ? JsonLine(outcome) + '\n' : "";
  if (!outcome.error.empty() || !outcome.warning.empty()) {
    Print("tesseract-opencl: " + outcome.input + ": " +
          (outcome.error.empty() ? "warning: " + outcome.warning : outcome.error));
  }
  const std::lock_guard lock(mutex_);
  ++(!outcome.error.empty() ? failed_ : outcome.unchanged ? unchanged_ : read_);
  if (!outcome.unchanged) {
    ++done_;
    pages_kept_ += outcome.error.empty() ? outcome.scores.pages : 0;
    work_done_ += share * (kBytesPerFile + static_cast<double>(bytes));
  }
  if (json_) {
    line_.Clear();
    if (std::fputs(line.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the JSON");
    }
  }
}

void Progress::Print(std::string_view line) {
  const std::lock_guard lock(mutex_);
  line_.Print(line);
}

std::string Progress::Status() const {
  const double seconds = line_.seconds();
  std::string text =
      std::to_string(done_) + '/' + Counted(files_, "file") + ", " + Counted(pages_, "page");
  if (pages_ > 0) {
    text += Format(", %.1f pages/s, ", static_cast<double>(pages_) / seconds) +
            Duration(seconds * std::max(work_ / work_done_ - 1, 0.0)) + " left";
  }
  return failed_ > 0 ? text + ", " + std::to_string(failed_) + " failed" : text;
}

void Progress::Show() {
  const std::lock_guard lock(mutex_);
  if (files_ > 0) {
    line_.Show(std::min(work_done_ / work_, 1.0), Status());
  }
}

void Progress::Summarize(uint64_t passed_over) {
  const std::lock_guard lock(mutex_);
  const double seconds = line_.seconds();
  std::string text = Counted(read_, "file") + " read";
  if (read_ > 0) {
    text += " (" + Counted(pages_kept_, "page") + " in " +
            (seconds < 60 ? Format("%.1f s", seconds) : Duration(seconds)) +
            Format(", %.1f pages/s)", static_cast<double>(pages_kept_) / seconds);
  }
  text += ", " + std::to_string(unchanged_) + " unchanged, " + std::to_string(failed_) +
          " failed, " + std::to_string(passed_over) + " passed over";
  if (const uint64_t left = files_ - done_; left > 0) {
    text += "; stopped with " + std::to_string(left) + " to go, which the same command will read";
  }
  line_.Print(text);
}

}  // namespace tessocl::batch
