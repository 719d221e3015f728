// SPDX-License-Identifier: Apache-2.0
//
// One beam of the beam search: the best few paths of one kind at one time step. It is a binary heap
// with the worst path on top, which a better one pushes out when the beam is full.

#ifndef TESSOCL_BEAM_BEAM_H_
#define TESSOCL_BEAM_BEAM_H_

#include <array>
#include <cstdint>
#include <limits>

namespace tessocl::beam {

constexpr float kNever = -std::numeric_limits<float>::infinity();

class Beam {
 public:
  static constexpr int kMostPaths = 16;

  struct Entry {
    float score;
    uint32_t node;
  };

  explicit Beam(int width = kMostPaths) : width_(width) {}

  int size() const { return size_; }
  const Entry& operator[](int index) const { return entries_[index + 1]; }
  // What a path must exceed to get in.
  float bar() const { return bar_; }

  void Clear() {
    size_ = 0;
    bar_ = kNever;
  }

  // Returns the entry that this one has pushed out, or null.
  const Entry* Add(Entry entry) {
    int at = ++size_;
    for (; entry.score < entries_[at / 2].score; at /= 2) {
      entries_[at] = entries_[at / 2];
    }
    entries_[at] = entry;
    const bool overfull = size_ > width_;
    if (overfull) {
      const Entry worst = entries_[1];
      Sink(1, entries_[size_--]);
      entries_[size_ + 1] = worst;
    }
    bar_ = size_ == width_ ? entries_[1].score : kNever;
    return overfull ? &entries_[size_ + 1] : nullptr;
  }

  void Improve(int index, Entry better) {
    Sink(index + 1, better);
    bar_ = bar_ == kNever ? kNever : entries_[1].score;
  }

 private:
  void Sink(int at, Entry entry) {
    while (2 * at <= size_) {
      const int lesser =
          2 * at + (2 * at < size_ && entries_[2 * at + 1].score < entries_[2 * at].score ? 1 : 0);
      if (entries_[lesser].score >= entry.score) {
        break;
      }
      entries_[at] = entries_[lesser];
      at = lesser;
    }
    entries_[at] = entry;
  }

  int width_;
  int size_ = 0;
  float bar_ = kNever;
  std::array<Entry, kMostPaths + 2> entries_ = {{{kNever, 0}}};  // The top is at 1.
};

}  // namespace tessocl::beam

#endif  // TESSOCL_BEAM_BEAM_H_
