// SPDX-License-Identifier: Apache-2.0
//
// The best few of many scores. Entries lie where Tesseract's GenericHeap would have them, since
// that decides ties.

#ifndef TESSOCL_GLUE_BEAM_SMALL_HEAP_H_
#define TESSOCL_GLUE_BEAM_SMALL_HEAP_H_

#include <array>

namespace tessocl::glue {

struct SmallHeap {
  static constexpr int kMostEntries = 16;

  struct Entry {
    float score;
    int item;
  };

  bool Admits(float score) const { return size < limit || score > entries[0].score; }

  // Returns the item that had to go, or -1.
  int Add(Entry entry) {
    Rise(size++, entry);
    return size > limit ? TakeWorst() : -1;
  }

  int TakeWorst() {
    const int worst = entries[0].item;
    const Entry last = entries[--size];
    entries[Sink(0, last.score)] = last;
    return worst;
  }

  void Raise(int at, float score) {
    const Entry raised = {score, entries[at].item};
    Rise(Sink(at, score), raised);
  }

  int size = 0;
  int limit = 0;
  std::array<Entry, kMostEntries + 1> entries;

 private:
  void Rise(int gap, Entry entry) {
    while (gap > 0 && entry.score < entries[(gap - 1) / 2].score) {
      entries[gap] = entries[(gap - 1) / 2];
      gap = (gap - 1) / 2;
    }
    entries[gap] = entry;
  }

  int Sink(int gap, float score) {
    for (int low = 2 * gap + 1; low < size; low = 2 * gap + 1) {
      low += low + 1 < size && entries[low + 1].score < entries[low].score ? 1 : 0;
      if (!(entries[low].score < score)) {
        break;
      }
      entries[gap] = entries[low];
      gap = low;
    }
    return gap;
  }
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_SMALL_HEAP_H_
