// SPDX-License-Identifier: Apache-2.0

#include "tool/base/programs.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#ifndef _WIN32
extern "C" char** environ;
#endif

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

constexpr size_t kQuotedMessageBytes = 1000;

}  // namespace

std::vector<std::string> Environment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (changes.count(text.substr(0, text.find('='))) == 0) {
      entries.push_back(text);
    }
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) {
      entries.emplace_back(name).append("=").append(value);
    }
  }
  return entries;
}

Child::~Child() {
  if (!status_) {
    AskToEnd();
    Reap(/*wait=*/true);
  }
}

void Child::ThrowIfFailed() const {
  const int status = status_.value_or(0);
  if (status == 0) {
    return;
  }
  std::string messages = ReadFile(command_.messages);
  messages.erase(messages.find_last_not_of('\n') + 1);
  messages.erase(0, messages.size() - std::min(messages.size(), kQuotedMessageBytes));
  throw std::runtime_error(command_.arguments[0] + " ended with " + Describe(status) +
                           (messages.empty() ? "" : ":\n" + messages));
}

bool Child::Running() {
  if (!status_) {
    Reap(/*wait=*/false);
  }
  ThrowIfFailed();
  return !status_;
}

Usage Child::Wait() {
  if (!status_) {
    Reap(/*wait=*/true);
  }
  ThrowIfFailed();
  return usage_;
}

Usage Child::Stop() {
  if (!status_) {
    AskToEnd();
  }
  return Wait();
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace tessocl::os
