// SPDX-License-Identifier: Apache-2.0

#include "tool/base/status_line.h"

#include <algorithm>
#include <cstdio>

#include "common/settings.h"
#include "tool/base/letters.h"
#include "tool/base/system.h"

namespace tessocl {
namespace {

// A log gets its first line soon, and then fewer and fewer.
constexpr double kFirstLineSeconds = 5;
constexpr double kMostSecondsBetweenLines = 60;

constexpr size_t kLeastBarCells = 10;
constexpr size_t kMostBarCells = 40;

void Say(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

}  // namespace

std::string Duration(double seconds) {
  const auto whole = static_cast<long>(std::min(seconds + 0.5, 1e9));
  return whole >= 3600 ? Format("%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60)
                       : Format("%ld:%02ld", whole / 60, whole % 60);
}

StatusLine::StatusLine() : next_line_seconds_(kFirstLineSeconds) {}

void StatusLine::Show(double done, const std::string& status) {
  std::string line = Format("%3d%% ", static_cast<int>(100 * done)) + status;
  const auto width = static_cast<size_t>(Getenv("TERM") == "dumb" ? 0 : os::TerminalWidth());
  if (width == 0) {
    if (const double now = seconds(); now >= next_line_seconds_) {
      next_line_seconds_ = now + std::min(now, kMostSecondsBetweenLines);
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

void StatusLine::Print(std::string_view line) {
  Clear();
  Say(Shown(line) + '\n');
}

void StatusLine::Clear() {
  if (bar_length_ > 0) {
    Say('\r' + std::string(std::exchange(bar_length_, 0), ' ') + '\r');
  }
}

}  // namespace tessocl
