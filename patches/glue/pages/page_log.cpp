// SPDX-License-Identifier: Apache-2.0

#include "pages/page_log.h"

#include <allheaders.h>

#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/exit_permit.h"
#include "pages/page_hooks.h"
#include "tprintf.h"

namespace tessocl::glue {
namespace {

thread_local PageLog* current = nullptr;

}  // namespace

PageLog::Recording::Recording(PageLog* log) : outer_(std::exchange(current, log)) {}

PageLog::Recording::~Recording() {
  if (PageLog* const log = std::exchange(current, outer_)) {
    log->Collect();
  }
}

PageLog* PageLog::OfThisThread() {
  return current;
}

void PageLog::IncludeLeptonica() {
  // Once, since later calls may come while other threads have messages.
  static std::atomic<bool> included{false};
  if (included.exchange(true)) {
    return;
  }
  leptSetStderrHandler([](const char* message) {
    if (current != nullptr) {
      current->Add(Channel::kLeptonica, message);
    } else {
      std::fputs(message, stderr);
    }
  });
}

void PageLog::Add(Channel channel, std::string text) {
  Collect();
  bytes_ += sizeof(Entry) + text.size();
  entries_.push_back({channel, std::move(text)});
}

FILE* PageLog::Stream() {
  if (stream_ == nullptr) {
#ifdef _WIN32
    stream_ = std::tmpfile();
#else
    stream_ = open_memstream(&stream_text_, &stream_size_);
#endif
  }
  return stream_ != nullptr ? stream_ : throw std::bad_alloc();
}

void PageLog::Collect() {
  FILE* const stream = std::exchange(stream_, nullptr);
  if (stream == nullptr) {
    return;
  }
#ifdef _WIN32
  std::string text(std::ftell(stream), '\0');
  std::rewind(stream);
  text.resize(std::fread(text.data(), 1, text.size(), stream));
  std::fclose(stream);
#else
  std::fclose(stream);
  std::string text(stream_text_, stream_size_);
  std::free(stream_text_);
#endif
  Add(Channel::kTesseract, std::move(text));
}

void PageLog::Replay(const std::function<void(const std::string&)>& write) {
  Collect();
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

FILE* KeptMessages() {
  return current != nullptr ? current->Stream() : nullptr;
}

void AwaitTurnToAbort() {
  ExitPermit::Await();
}

}  // namespace tessocl::glue
