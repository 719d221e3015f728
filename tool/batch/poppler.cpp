// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/poppler.h"

#include <algorithm>

#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

// Poppler draws what it can of a damaged page and reports success, and it complains about many
// sound files too. These words mark a page, an image or a stream that it could not read.
bool MeansLoss(std::string_view line) {
  const auto words = {"XObject",      "page contents", "Kid object",   "create page",
                      "Pages object", "Page count",    "Bad image",    "JPEG",
                      "jpeg",         "JPX",           "JBIG2",        "CCITTFax",
                      "flate stream", "LZW",           "Bogus memory", "Out of memory"};
  return !StartsWith(line, "Syntax Warning") &&
         std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return Contains(line, word); });
}

}  // namespace

// Poppler would take some relative paths for options or addresses.
Poppler::Poppler(const std::string& path, const Deadline& deadline)
    : path_(path[0] == '-' || StartsWith(path, "fd:") ? "./" + path : path), deadline_(deadline) {}

void Poppler::Call(std::vector<std::string> command, PageRange pages, const Sink& lines,
                   const std::string& target) {
  const std::string program = command.at(0);
  command.insert(command.end(),
                 {"-f", std::to_string(pages.first), "-l", std::to_string(pages.last), path_});
  if (!target.empty()) {
    command.push_back(target);
  }
  std::string loss;
  Invocation invocation{std::move(command), {{"LC_ALL", "C"}}, lines ? ByLine(lines) : nullptr};
  invocation.messages = [&](std::string_view line) {
    if (loss.empty() && MeansLoss(line)) {
      loss = line;
    }
    const std::lock_guard lock(mutex_);
    if (warning_.empty() && StartsWith(line, "Syntax Error")) {
      warning_ = line;
    }
  };
  Ending ending;
  try {
    ending = Run(std::move(invocation), deadline_);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) {
      throw;
    }
    throw BadFile("a PDF needs Poppler's " + program + "; on Debian, install poppler-utils");
  }
  if (Contains(ending.messages, "Incorrect password")) {
    throw BadFile("the PDF is encrypted");
  }
  if (!ending.failure.empty()) {
    throw BadFile("the PDF cannot be read: " + ending.Cause());
  }
  if (!loss.empty()) {
    throw BadFile("the PDF is damaged: " + loss);
  }
}

}  // namespace tessocl::batch
