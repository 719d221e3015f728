// SPDX-License-Identifier: Apache-2.0
//
// The register: an entry for each shortcut and phase of the series, and what the variables ask of
// them.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <memory>
#include <sstream>
#include <string>

#include "base/system.h"
#include "common/settings.h"
#include "register/shortcut.h"

// apply-series fills in the names.
#define TESSOCL_ENTRIES ""

namespace tessocl::glue {
namespace {

std::deque<std::string> Words(std::string text) {
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream stream(text);
  std::deque<std::string> words;
  for (std::string word; stream >> word;) {
    words.push_back(word);
  }
  return words;
}

bool IsIn(const Entry& entry, const std::string& part) {
  return std::string(entry.name).rfind(part + "/", 0) == 0;
}

class Register {
 public:
  // An atomic rather than a lock, which a fork could leave held. Threads may outlive exit(), so it
  // is never destroyed.
  static inline std::atomic<Register*> made{nullptr};

  static Register& Get() {
    if (Register* none = made; none == nullptr) {
      auto own = std::make_unique<Register>();
      if (made.compare_exchange_strong(none, own.get())) {
        std::fputs(own.release()->warnings_.c_str(), stderr);
      }
    }
    return *made;
  }

  Register() {
    for (const std::string& name : names_) {
      entries_.emplace_back().name = name.c_str();
    }
    Choose("TESSERACT_OPENCL_WITHOUT", [](Entry& entry) { entry.on = false; });
    Choose("TESSERACT_OPENCL_WATCH", [](Entry& entry) { entry.watched = true; });
  }

  Entry& Find(const std::string& name) {
    const auto found = std::find(names_.begin(), names_.end(), name);
    return found != names_.end() ? entries_[found - names_.begin()] : left_out_;
  }

  void Print() const {
    std::string text;
    for (const Entry& entry : entries_) {
      if (entry.watched) {
        text += std::string(R"(tesseract-opencl: {"name":")") + entry.name + R"(","on":)" +
                (entry.on ? "true" : "false") + R"(,"uses":)" + std::to_string(entry.uses) +
                R"(,"calls":)" + std::to_string(entry.calls) + R"(,"microseconds":)" +
                std::to_string(entry.nanoseconds / 1000) + R"(,"results":")" +
                std::to_string(entry.digests) + "\"}\n";
      }
    }
    std::fputs(text.c_str(), stderr);
  }

 private:
  void Choose(const char* variable, void (*change)(Entry&)) {
    for (const std::string& word : Words(Normalize(Getenv(variable)))) {
      bool known = false;
      for (Entry& entry : entries_) {
        if (word == "all" || word == entry.name || IsIn(entry, word)) {
          change(entry);
          entry.plain = false;
          known = true;
        }
      }
      if (!known) {
        warnings_ += std::string("tesseract-opencl: ") + variable +
                     ": this Tesseract has no shortcut '" + word + "'\n";
      }
    }
  }

  const std::deque<std::string> names_ = Words(TESSOCL_ENTRIES);
  std::deque<Entry> entries_;
  Entry left_out_;  // For a name that this Tesseract lacks.
  std::string warnings_;
};

const struct PrintAtEnd {
  ~PrintAtEnd() {
    if (const Register* const made = Register::made) {
      made->Print();
    }
  }
} kPrintAtEnd;

thread_local WatchedCall* innermost = nullptr;

}  // namespace

Entry& Shortcut::LookUp(bool (*agrees)()) {
  Entry& entry = Register::Get().Find(name_);
  if (agrees != nullptr && entry.on && !agrees()) {
    entry.on = entry.plain = false;
  }
  entry_ = &entry;
  return entry;
}

bool Shortcut::CountIfOn(Entry& entry) {
  if (entry.on) {
    ++entry.uses;
  }
  return entry.on;
}

void Shortcut::Set(bool on) {
  entry().plain = false;
  entry().on = on;
}

void WatchedCall::Begin(Entry& entry) {
  for (const WatchedCall* call = innermost; call != nullptr; call = call->outer_) {
    if (call->entry_ == &entry) {
      return;
    }
  }
  entry_ = &entry;
  outer_ = std::exchange(innermost, this);
  start_ = ThreadNanoseconds();
}

void WatchedCall::End() {
  const uint64_t time = ThreadNanoseconds() - start_;
  entry_->nanoseconds += time;
  ++entry_->calls;
  innermost = outer_;
  // A phase leaves out the phases within it.
  for (WatchedCall* call = outer_; call != nullptr && IsIn(*entry_, "phase"); call = call->outer_) {
    call->start_ += IsIn(*call->entry_, "phase") ? time : 0;
  }
}

}  // namespace tessocl::glue
