// SPDX-License-Identifier: Apache-2.0

#include "page_log.h"

#include <allheaders.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "page_hooks.h"
#include "tprintf.h"

namespace tessocl::glue {
namespace {

thread_local PageLog* current = nullptr;

}  // namespace

PageLog::Recording::Recording(PageLog* log) : outer_(std::exchange(current, log)) {}

PageLog::Recording::~Recording() {
  current = outer_;
}

void PageLog::IncludeLeptonica() {
  leptSetStderrHandler([](const char* message) {
    if (current != nullptr) {
      current->Add(Channel::kLeptonica, message);
    } else {
      std::fputs(message, stderr);
    }
  });
}

void PageLog::Add(Channel channel, std::string text) {
  bytes_ += sizeof(Entry) + text.size();
  entries_.push_back({channel, std::move(text)});
}

void PageLog::Replay(const std::function<void(const std::string&)>& write) const {
  for (const Entry& entry : entries_) {
    switch (entry.channel) {
      case Channel::kTesseract:
        tesseract::tprintf("%s", entry.text.c_str());
        break;
      case Channel::kLeptonica:
        lept_stderr("%s", entry.text.c_str());
        break;
      case Channel::kOutput:
        write(entry.text);
        break;
    }
  }
}

bool KeepMessage(const char* format, va_list arguments) {
  if (current == nullptr) {
    return false;
  }
  va_list copy;
  va_copy(copy, arguments);
  std::string text(std::max(0, std::vsnprintf(nullptr, 0, format, copy)), '\0');
  va_end(copy);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  current->Add(PageLog::Channel::kTesseract, std::move(text));
  return true;
}

bool KeepOutput(const char* data, int size) {
  if (current != nullptr) {
    current->Add(PageLog::Channel::kOutput, std::string(data, size));
  }
  return current != nullptr;
}

}  // namespace tessocl::glue
