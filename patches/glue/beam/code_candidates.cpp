// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "beam/code_candidates.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "beam/small_heap.h"
#include "networkio.h"

namespace tessocl::glue {

CodeCandidates::CodeCandidates(int codes, int null_code, int leaders, double certainty_offset)
    : count_(codes),
      null_code_(null_code),
      leader_count_(leaders),
      offset_(certainty_offset),
      certainties_(codes),
      by_code_(codes + 1) {}

// Fails unless they are clear of each other and of the rest, since a heap's order decides ties.
bool CodeCandidates::FindTwoBest([[maybe_unused]] const float* outputs) {
#ifdef __GNUC__
  using Floats [[gnu::vector_size(16)]] = float;
  using Ints [[gnu::vector_size(16)]] = int32_t;
  const auto higher = [](Floats a, Floats b) { return a > b ? a : b; };
  const auto lower = [](Floats a, Floats b) { return a < b ? a : b; };
  const auto load = [outputs](int at) {
    Floats four;
    std::memcpy(&four, outputs + at, sizeof four);
    return four;
  };
  // A tally holds how many reach a score in its upper bits, and the sum of their codes below.
  constexpr int kOne = 1 << 15;
  if (count_ > kOne / 2) {
    return false;
  }
  const int whole = count_ & ~3;
  Floats firsts = {};
  Floats seconds = {};
  for (int at = 0; at < whole; at += 4) {
    seconds = higher(seconds, lower(firsts, load(at)));
    firsts = higher(firsts, load(at));
  }
  float first = 0;
  float second = 0;
  const auto meet = [&](float score) {
    second = std::max(second, std::min(first, score));
    first = std::max(first, score);
  };
  for (int lane = 0; lane < 4; ++lane) {
    meet(firsts[lane]);
    meet(seconds[lane]);
  }
  std::for_each(outputs + whole, outputs + count_, meet);

  Ints marks = {kOne, kOne + 1, kOne + 2, kOne + 3};
  Ints reach_first = {};
  Ints reach_second = {};
  for (int at = 0; at < whole; at += 4, marks += 4) {
    reach_first += marks & ~(load(at) < first);
    reach_second += marks & ~(load(at) < second);
  }
  int best = reach_first[0] + reach_first[1] + reach_first[2] + reach_first[3];
  int both = reach_second[0] + reach_second[1] + reach_second[2] + reach_second[3];
  for (int at = whole; at < count_; ++at) {
    best += outputs[at] < first ? 0 : kOne + at;
    both += outputs[at] < second ? 0 : kOne + at;
  }
  leaders_.resize(2);
  leaders_[0] = best - kOne;
  leaders_[1] = both - best - kOne;
  return best / kOne == 1 && both / kOne == 2;
#else
  return false;
#endif
}

// Follows RecodeBeamSearch::ComputeTopN.
void CodeCandidates::FindLeaders(const float* outputs) {
  SmallHeap heap;
  heap.limit = leader_count_;
  for (int code = 0; code < count_; ++code) {
    if (heap.Admits(outputs[code])) {
      heap.Add({outputs[code], code});
    }
  }
  leaders_.resize(heap.size);
  std::generate(leaders_.rbegin(), leaders_.rend(), [&] { return heap.TakeWorst(); });
}

float CodeCandidates::CertaintyOf(float probability) const {
  return static_cast<float>(tesseract::NetworkIO::ProbToCertainty(probability) + offset_);
}

void CodeCandidates::Choose(const float* outputs, int round) {
  for (const int code : codes_) {
    by_code_[code + 1] = nullptr;
  }
  codes_.clear();
  const auto add = [&](int code, int rival) {
    Certainty& certainty = certainties_[codes_.size()];
    certainty = {CertaintyOf(outputs[code]), 0, 0, rival == null_code_ ? -1 : rival};
    if (round == 0 && code != null_code_) {
      const float or_null = outputs[code] + outputs[null_code_];
      certainty.or_null = CertaintyOf(or_null);
      certainty.or_rival = certainty.rival < 0 ? 0 : CertaintyOf(or_null + outputs[rival]);
    }
    by_code_[code + 1] = &certainty;
    codes_.push_back(code);
  };
  if (round == 1 || (round == 0 && !FindTwoBest(outputs))) {
    FindLeaders(outputs);
  }
  if (round == 0) {
    for (const int place : {0, 1}) {
      if (leaders_[place] != null_code_) {
        add(leaders_[place], leaders_[1 - place]);
      }
    }
    add(null_code_, -1);
    return;
  }
  for (int code = 0; code < count_; ++code) {
    const auto place = std::find(leaders_.begin(), leaders_.end(), code);
    if (code != null_code_ && place >= leaders_.begin() + 2 &&
        (place == leaders_.end()) == (round == 2)) {
      add(code, -1);
    }
  }
}

}  // namespace tessocl::glue
