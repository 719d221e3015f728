// SPDX-License-Identifier: Apache-2.0
//
// A shortcut is a patch that stands in for some of Tesseract's code, or skips it. The register is
// the list of all shortcuts, through which each can be turned off, counted, timed, and compared
// with Tesseract's own code. A patch reaches its entry with TESSOCL_SHORTCUT. See "The register" in
// docs/patches.md.

#ifndef TESSOCL_GLUE_REGISTER_SHORTCUT_H_
#define TESSOCL_GLUE_REGISTER_SHORTCUT_H_

#include <tesseract/export.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tesseract {
class NetworkIO;
}

// The shortcut of that name, or the phase: a part of Tesseract's work that is only counted and
// timed. Only the first use in each place looks the name up.
#define TESSOCL_SHORTCUT(name)                       \
  ([]() -> ::tessocl::glue::Shortcut& {              \
    static ::tessocl::glue::Shortcut shortcut{name}; \
    return shortcut;                                 \
  }())

namespace tessocl::glue {

// A hash of what a function has computed.
class TESS_API Digest {
 public:
  // Each is a number, an object that results.cpp knows, or a function that returns one of those.
  template <typename... Results>
  void Add(Results&&... results) {
    (AddOne(results), ...);
  }
  void AddBytes(const void* bytes, size_t count);
  uint64_t value() const { return value_; }

 private:
  template <typename T>
  void AddOne(const T& result) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      AddBytes(&result, sizeof result);
    } else if constexpr (std::is_invocable_v<const T&>) {
      Add(result());
    } else {
      AddObject(const_cast<T&>(result));  // Tesseract's lists have no iterators for reading alone.
    }
  }
  template <typename T>
  void AddObject(T& object);
  void AddObject(
      tesseract::NetworkIO& values);  // Unlike a template, the training tools can link it.

  uint64_t value_ = 0xcbf29ce484222325;
};

// A line of the register.
struct Entry {
  const char* name = "";
  std::atomic<bool> plain{true};  // On, and not watched.
  std::atomic<bool> on{true};
  bool watched = false;
  std::atomic<uint64_t> uses{0};
  std::atomic<uint64_t> calls{0};
  std::atomic<uint64_t> nanoseconds{0};
  std::atomic<uint64_t> digests{0};  // A sum, so that the order of threads does not matter.
};

// One call of a watched function. A call within another for the same entry is part of that one.
class TESS_API WatchedCall {
 public:
  WatchedCall(const WatchedCall&) = delete;
  WatchedCall& operator=(const WatchedCall&) = delete;
  explicit operator bool() const { return entry_ != nullptr; }

 protected:
  WatchedCall() = default;
  ~WatchedCall() = default;
  void Begin(Entry& entry);
  void End();

  Entry* entry_ = nullptr;

 private:
  WatchedCall* outer_ = nullptr;
  uint64_t start_ = 0;
};

class TESS_API Shortcut {
 public:
  template <typename... Results>
  class Call : public WatchedCall {
   public:
    explicit Call(Entry& entry, Results&&... results)
        : results_(std::forward<Results>(results)...) {
      if (entry.watched) {
        Begin(entry);
      }
    }
    ~Call() {
      if (entry_ != nullptr) {
        End();
        std::apply([this](auto&... results) { digest_.Add(results...); }, results_);
        entry_->digests += digest_.value();
      }
    }

    // For a function that calls itself once more to show its value.
    template <typename Value>
    Value Returns(Value value) {
      digest_.Add(value);
      return value;
    }

   private:
    std::tuple<Results...> results_;
    Digest digest_;
  };

  constexpr explicit Shortcut(const char* name) : name_(name) {}

  // `agrees` is asked once whether the running Leptonica computes what the shortcut does, which is
  // turned off if not.
  bool On(bool (*agrees)() = nullptr) { return entry(agrees).on.load(std::memory_order_relaxed); }
  // The same, and counts a use.
  bool Take(bool (*agrees)() = nullptr) {
    Entry& own = entry(agrees);
    return own.plain.load(std::memory_order_relaxed) || CountIfOn(own);
  }
  // Makes the attempt if the shortcut is on, and counts a use if its result is true.
  template <typename Attempt>
  auto Try(const Attempt& attempt) {
    auto result = On() ? attempt() : decltype(attempt()){};
    if (result) {
      Take();
    }
    return result;
  }
  void Set(bool on);

  // Whether the shortcut is on or off, this times the rest of the caller's scope, and hashes the
  // results as they are at its end. It does nothing unless the user watches the shortcut.
  template <typename... Results>
  Call<Results...> Watch(Results&&... results) {
    return Call<Results...>(entry(), std::forward<Results>(results)...);
  }

 private:
  Entry& entry(bool (*agrees)() = nullptr) {
    Entry* const known = entry_.load(std::memory_order_acquire);
    return known != nullptr ? *known : LookUp(agrees);
  }
  Entry& LookUp(bool (*agrees)());
  static bool CountIfOn(Entry& entry);

  const char* const name_;
  std::atomic<Entry*> entry_{nullptr};
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_REGISTER_SHORTCUT_H_
