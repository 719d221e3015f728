// SPDX-License-Identifier: Apache-2.0
//
// A cache in memory of shared values by name, up to a total size. Those used longest ago make room
// for a new one. A server keeps its models in such caches.

#ifndef TESSOCL_RUNTIME_RECENTLY_USED_H_
#define TESSOCL_RUNTIME_RECENTLY_USED_H_

#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace tessocl {

// Any thread may call any function.
template <typename Value>
class RecentlyUsed {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit RecentlyUsed(size_t capacity) : capacity_(capacity) {}

  // Null if it is not there.
  Pointer Find(const std::string& name) { return Add(name, nullptr, 0); }

  // Returns the one to use, which is another if that came first.
  Pointer Add(const std::string& name, Pointer value, size_t size) {
    const std::lock_guard lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->name == name) {
        entries_.splice(entries_.begin(), entries_, entry);
        return entry->value;
      }
    }
    if (value) {
      for (total_ += size; total_ > capacity_ && !entries_.empty(); entries_.pop_back()) {
        total_ -= entries_.back().size;
      }
      entries_.push_front({name, value, size});
    }
    return value;
  }

 private:
  struct Entry {
    std::string name;
    Pointer value;
    size_t size;
  };

  const size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The last used first.
  size_t total_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_RECENTLY_USED_H_
