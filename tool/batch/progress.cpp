// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/progress.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "common/settings.h"
#include "tool/base/letters.h"
#include "tool/base/system.h"

namespace tessocl::batch {
namespace {

// A log gets its first line soon, and then fewer and fewer.
constexpr double kFirstLineSeconds = 5;
constexpr double kMostSecondsBetweenLines = 60;

// Pages are not counted before their file's turn, so the time left goes by the files' sizes. A
// small file costs more than its size says.
constexpr double kBytesPerFile = 500e3;

constexpr size_t kLeastBarCells = 10;
constexpr size_t kMostBarCells = 40;

std::string Duration(double seconds) {
  const auto whole = static_cast<long>(std::min(seconds + 0.5, 1e9));
  return whole >= 3600 ? Format("%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60)
                       : Format("%ld:%02ld", whole / 60, whole % 60);
}

void Say(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

}  // namespace

Progress::Progress(uint64_t files, uint64_t bytes, bool json)
    : files_(files),
      work_(kBytesPerFile * static_cast<double>(files) + static_cast<double>(bytes)),
      json_(json),
      next_line_seconds_(kFirstLineSeconds) {}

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
    ClearBar();
    if (std::fputs(line.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the JSON");
    }
  }
}

void Progress::Print(std::string_view line) {
  const std::lock_guard lock(mutex_);
  ClearBar();
  Say(Shown(line) + '\n');
}

void Progress::ClearBar() {
  if (bar_length_ > 0) {
    Say('\r' + std::string(std::exchange(bar_length_, 0), ' ') + '\r');
  }
}

std::string Progress::Status() const {
  const double seconds = stopwatch_.Milliseconds() / 1000;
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
  if (files_ == 0) {
    return;
  }
  const double done = std::min(work_done_ / work_, 1.0);
  std::string line = Format("%3d%% ", static_cast<int>(100 * done)) + Status();
  const auto width = static_cast<size_t>(Getenv("TERM") == "dumb" ? 0 : os::TerminalWidth());
  if (width == 0) {
    if (const double seconds = stopwatch_.Milliseconds() / 1000; seconds >= next_line_seconds_) {
      next_line_seconds_ = seconds + std::min(seconds, kMostSecondsBetweenLines);
      Say(line + '\n');
    }
    return;
  }
  // The status needs about this much, and the bar should not change its length.
  constexpr size_t kStatusColumns = 64;
  if (width >= kStatusColumns + kLeastBarCells) {
    std::string bar(std::min(width - kStatusColumns, kMostBarCells), '-');
    std::fill_n(bar.begin(), static_cast<size_t>(done * static_cast<double>(bar.size())), '#');
    line = '[' + bar + "] " + line;
  }
  // The last column would wrap.
  line.resize(std::min(std::max(line.size(), bar_length_), width - 1), ' ');
  bar_length_ = line.size();
  Say('\r' + line);
}

void Progress::Summarize(uint64_t passed_over) {
  const std::lock_guard lock(mutex_);
  ClearBar();
  const double seconds = stopwatch_.Milliseconds() / 1000;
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
  Say(text + '\n');
}

}  // namespace tessocl::batch
