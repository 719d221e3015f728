// SPDX-License-Identifier: Apache-2.0

#include "beam/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "network/ranks.h"
#include "runtime/errors.h"

namespace tessocl::beam {
namespace {

constexpr uint8_t kNoSource = 0;
// A softmax's outputs add up to less than this, whose logarithm is less than that.
constexpr float kMostProbability = 1.00001F;
constexpr double kMostLogarithm = 2e-5;
// With more, hardly a path is left out.
constexpr float kMostSlack = 100;

}  // namespace

Search::Search(const TessOclLanguage& language) : language_(language), moves_(language) {
  Require(std::all_of(language.widths, language.widths + kLengths,
                      [](int width) { return width >= 2 && width <= Beam::kMostPaths; }),
          "a beam's width is out of range");
  for (int index = 0; index < kBeams; ++index) {
    beams_[0].all[index] = beams_[1].all[index] = Beam(language.widths[index % kLengths]);
  }
}

void Search::Run(const TessOclSearchCall& given) {
  TessOclSearchCall call = given;
  Require(call.steps > 0 && call.free_ratio > 0, "the line is empty, or its rules are odd");
  if (call.ranks == nullptr) {
    ranks_.resize(call.steps);
    for (size_t step = 0; step < ranks_.size(); ++step) {
      ranks_[step] =
          RankOf(call.rows + step * language_.codes, language_.codes, language_.null_code);
    }
    call.ranks = ranks_.data();
  }
  bool bounded = call.free_ratio >= 1 && call.stretch_count == 0;
  float doubt = 0;
  std::for_each_n(call.ranks, call.steps, [&](const TessOclRank& rank) {
    Require(rank.best < language_.codes && rank.second < language_.codes,
            "two codes tie for second place");
    const bool null_is_ranked =
        rank.best == language_.null_code || rank.second == language_.null_code;
    bounded &= rank.best_probability + rank.second_probability +
                   (null_is_ranked ? 0 : rank.null_probability) <
               kMostProbability - 1e-6F;
    doubt += 1 - rank.best_probability -
             (rank.best == language_.null_code ? rank.second_probability : rank.null_probability);
  });
  // A guess at what the best path loses, fitted to real pages. Only the time depends on it.
  float slack = 1 + 5 * doubt + 0.01F * static_cast<float>(call.steps);
  Outcome outcome = Outcome::kSunk;
  for (; bounded && outcome == Outcome::kSunk && slack < kMostSlack; slack *= 2) {
    outcome = Pass(call, slack);
  }
  Require(outcome == Outcome::kFound || Pass(call, -kNever) == Outcome::kFound,
          "no path ends with the line");
}

Search::Outcome Search::Pass(const TessOclSearchCall& call, float slack) {
  free_ratio_ = call.free_ratio;
  least_in_words_ = call.least_in_words;
  floor_ = -slack;
  complete_ = floor_ == kNever;
  tied_ = false;
  const auto surest = static_cast<float>(call.offset + kMostLogarithm);
  const float most_gain = std::max(surest, surest * free_ratio_);

  Beams* past = &beams_[1];
  now_ = beams_.data();
  for (Beams& beams : beams_) {
    for (; beams.used != 0; beams.used &= beams.used - 1) {
      beams.all[__builtin_ctzll(beams.used)].Clear();
    }
  }
  nodes_.resize(std::max<size_t>(nodes_.size(), 1024));
  node_count_ = 1;
  spare_ = 0;
  best_ = 0;
  Node start = {{0, 0, 0, TESSOCL_NO_LETTER, -1, static_cast<uint8_t>(language_.free_source), 0},
                {0, kNoSource, Word::kFresh},
                0,
                kNoStem,
                0,
                false};
  nodes_[spare_] = start;
  Enter(0);
  if (language_.follow != nullptr) {
    start.step.source = kNoSource;
    nodes_[spare_] = start;
    Enter(kWordBeams);
  }

  int stretch = 0;
  for (int step = 0; step < call.steps; ++step) {
    std::swap(past, now_);
    if (const size_t most = node_count_ + kBeams * (Beam::kMostPaths + 1); nodes_.size() < most) {
      nodes_.resize(2 * most);
    }
    floor_ += most_gain;
    // Outside the dictionary certainties count more. The margin is for rounding, and for the step
    // ahead.
    const float room = floor_ - best_ - std::fabs(most_gain) - 0.01F + floor_ * 1e-6F;
    moves_.BeginStep(call.ranks[step], step + 1 < call.steps ? &call.ranks[step + 1] : nullptr,
                     call.offset, std::max(room, std::min(room / free_ratio_, least_in_words_)));
    best_ = tie_ = openings_[0].node.step.score = openings_[1].node.step.score = kNever;
    for (; past->used != 0; past->used &= past->used - 1) {
      const int index = __builtin_ctzll(past->used);
      index < kWordBeams ? Extend<false>(past->all[index], index)
                         : Extend<true>(past->all[index], index);
      past->all[index].Clear();
    }
    EndStep(step == 0);
    if (best_ <= floor_) {
      return tied_ ? Outcome::kTied : Outcome::kSunk;
    }
    for (; stretch < call.stretch_count && call.stretches[stretch].end == step + 1; ++stretch) {
      const Beam& beam = now_->all[0];
      call.stretches[stretch].paths = beam.size();
      for (int entry = 0; entry < beam.size(); ++entry) {
        Trace(&nodes_[beam[entry].node], stretch > 0 ? call.stretches[stretch - 1].end : 0,
              step + 1, call.path + ptrdiff_t{entry} * call.steps);
      }
    }
  }
  Require(stretch == call.stretch_count, "the stretches are out of order");
  return call.stretch_count > 0 ? Outcome::kFound : Deliver(call);
}

inline bool Search::Admits(int index, float score) {
  const float bar = now_->all[index].bar();
  tie_ = std::max(tie_, score == bar ? score : kNever);
  return score > std::max(bar, floor_);
}

inline Search::Node& Search::Draft(const Node& path, int index, float certainty) {
  Node& next = nodes_[spare_] = path;
  next.before = static_cast<uint32_t>(&path - nodes_.data());
  next.beam_before = static_cast<uint8_t>(index);
  next.step.score = certainty + path.step.score;
  next.step.certainty = certainty;
  return next;
}

inline Search::Node& Search::Draft(const Node& path, int index, float certainty, const Move& move,
                                   uint8_t source) {
  Node& next = Draft(path, index, certainty);
  const uint64_t hash = path.step.hash;
  const auto base = static_cast<uint64_t>(language_.hash_base);
  next.step.hash = move.code == language_.null_code
                       ? hash
                       : hash * base + ((hash >> 32) * base >> 32) + move.code;
  next.step.letter = move.edge.letter;
  next.step.code = move.code;
  next.step.source = move.edge.kind == Edge::kInside ? path.step.source : source;
  next.step.marks = 0;
  next.stem = move.edge.stem;
  return next;
}

template <bool kInWords>
void Search::Extend(const Beam& beam, int index) {
  constexpr int kFirst = kInWords ? kWordBeams : 0;
  const auto duty = static_cast<Duty>((index - kFirst) / kLengths);
  const bool repeats = language_.no_repeats == 0;
  const auto own_source = static_cast<uint8_t>(kInWords ? kNoSource : language_.free_source);
  const auto weighed = [this](float plain, int code, bool ends_letter) {
    const float certainty = kInWords ? plain : plain * free_ratio_;
    const bool likely = kInWords ? certainty > least_in_words_
                                 : certainty >= language_.least_certainty || ends_letter ||
                                       code == language_.null_code;
    return likely ? certainty : kNever;
  };
  for (int entry = beam.size() - 1; entry >= 0; --entry) {
    const Node& path = nodes_[beam[entry].node];
    const int last = repeats ? path.step.code : -1;
    const auto repeat = [&](float plain, Duty after) {
      const int target = index + (after - duty) * kLengths;
      const float certainty = weighed(plain, last, false);
      if (Admits(target, certainty + path.step.score)) {
        Draft(path, index, certainty).step.marks = TESSOCL_REPEATS;
        Enter(target);
      }
    };
    if (const Offer* const again = duty != kMustChange ? moves_.Find(last) : nullptr) {
      repeat(again->alone, kFree);
      if (duty == kFree) {
        repeat(again->with_null, kMustChange);
      }
    }
    if (duty == kMustRepeat && repeats) {
      continue;
    }
    for (const Move& move : moves_.From(path.stem)) {
      if (move.code == last) {
        continue;
      }
      const float plain = move.certainty[duty == kFree && path.step.code == move.rival ? 1 : 0];
      const float certainty = weighed(plain, move.code, move.edge.kind != Edge::kInside);
      const float score = certainty + path.step.score;
      const int target = kFirst + move.duty * kLengths + move.edge.length;
      if (kInWords && move.edge.letter >= 0) {
        if (score > floor_) {
          ExtendWord(path, index, certainty, move);
        }
      } else if (Admits(target, score)) {
        Draft(path, index, certainty, move, own_source);
        Enter(target);
      }
      if (kInWords || language_.follow == nullptr) {
        continue;
      }
      if (move.edge.kind == Edge::kSpace && plain > least_in_words_) {
        Open(Draft(path, index, plain, move, kNoSource), move.duty, Word::kClosed);
      } else if (!move.edge.spaced) {
        Open(Draft(path, index, certainty, move, own_source), move.duty, 0);
      }
    }
  }
}

// The third table of docs/beam-search.md.
void Search::ExtendWord(const Node& path, int index, float certainty, const Move& move) {
  const int free_beam = move.duty * kLengths;
  const float score = certainty + path.step.score;
  const Word word = path.word;
  const bool space = move.edge.kind == Edge::kSpace;
  if (space ? (word.flags & Word::kWhole) == 0
            : (word.flags & Word::kGlued) != 0 && move.edge.spaced) {
    return;
  }
  Word next = {0, word.source, Word::kClosed};
  uint8_t marks = 0;
  if (!space) {
    const TessOclWordPlace found = moves_.lexicon().Follow(word.place, move.edge.letter);
    if (found.source == kNoSource) {
      return;
    }
    next = {found.place, static_cast<uint8_t>(found.source),
            static_cast<uint8_t>(found.whole != 0 ? Word::kWhole | Word::kClosed : 0)};
    marks = ((word.flags & Word::kFresh) != 0 ? TESSOCL_BEGINS_WORD : 0) |
            (found.whole != 0 ? TESSOCL_ENDS_WORD : 0);
  }
  const auto draft = [&]() -> Node& {
    Node& node = Draft(path, index, certainty, move, next.source);
    node.step.marks = marks;
    node.word = next;
    return node;
  };
  if (!space && Admits(kWordBeams + free_beam, score)) {
    draft();
    Enter(kWordBeams + free_beam);
  }
  if (space || (next.flags != 0 && language_.spaced == 0)) {
    Open(draft(), move.duty, next.flags | (!space && move.edge.spaced ? Word::kGlued : 0));
    if (Admits(free_beam, score)) {
      Enter(free_beam);
    }
  }
}

void Search::Open(const Node& node, Duty duty, uint8_t flags) {
  Opening& best = openings_[duty];
  if (node.step.score > std::max(best.node.step.score, floor_)) {
    best = {node, false};
    best.node.step.marks |= TESSOCL_OPENS;
    best.node.word = {0, node.step.source, static_cast<uint8_t>(flags | Word::kFresh)};
  } else if (node.step.score == best.node.step.score) {
    best.tied |= node.beam_before == best.node.beam_before;
  }
}

void Search::Enter(int index) {
  Beam& beam = now_->all[index];
  const Node& node = nodes_[spare_];
  const TessOclPathStep& step = node.step;
  best_ = std::max(best_, step.score);
  for (int entry = 0; entry < beam.size(); ++entry) {
    Node& twin = nodes_[beam[entry].node];
    if (twin.step.hash != step.hash || twin.step.code != step.code ||
        twin.step.source != step.source || ((twin.step.marks ^ step.marks) & TESSOCL_OPENS) != 0) {
      continue;
    }
    if (step.score > twin.step.score) {
      beam.Improve(entry, {step.score, std::exchange(spare_, beam[entry].node)});
    } else if (step.score == twin.step.score && node.beam_before == twin.beam_before) {
      twin.doubtful = true;
      const bool same_future = index < kWordBeams || (twin.word.place == node.word.place &&
                                                      twin.word.flags == node.word.flags &&
                                                      twin.word.source == node.word.source);
      tie_ = same_future && twin.stem == node.stem ? tie_ : std::max(tie_, step.score);
    }
    return;
  }
  now_->used |= uint64_t{1} << index;
  const Beam::Entry* const out = beam.Add({step.score, spare_});
  spare_ = out != nullptr ? out->node : node_count_++;
  if (out != nullptr && out->score == beam.bar()) {
    tie_ = std::max(tie_, out->score);
  }
}

void Search::EndStep(bool first) {
  for (const Duty duty : {kFree, kMustRepeat}) {
    if (const Opening& best = openings_[duty]; best.node.step.score != kNever && !first) {
      if (const int index = kWordBeams + duty * kLengths; Admits(index, best.node.step.score)) {
        nodes_[spare_] = best.node;
        Enter(index);
      }
      tie_ = best.tied ? std::max(tie_, best.node.step.score) : tie_;
    }
  }
  if (!complete_ && tie_ > floor_) {
    floor_ = tie_;
    tied_ = true;
  }
}

Search::Outcome Search::Deliver(const TessOclSearchCall& call) const {
  const Node* best = nullptr;
  bool tied = false;
  for (const int index :
       {0, kWordBeams, kMustChange * kLengths, kWordBeams + kMustChange * kLengths}) {
    const Beam& beam = now_->all[index];
    bool leads = false;
    for (int entry = 0; entry < beam.size(); ++entry) {
      const Node& node = nodes_[beam[entry].node];
      if (index >= kWordBeams && (node.word.flags & Word::kClosed) == 0) {
        continue;
      }
      if (best == nullptr || node.step.score > best->step.score) {
        best = &node;
        leads = true;
        tied = false;
      } else {
        tied |= leads && node.step.score == best->step.score;
      }
    }
  }
  if (best == nullptr || best->step.score <= floor_) {
    return tied_ ? Outcome::kTied : Outcome::kSunk;
  }
  if (!complete_ && (tied || best->doubtful)) {
    return Outcome::kTied;
  }
  Trace(best, 0, call.steps, call.path);
  return Outcome::kFound;
}

void Search::Trace(const Node* node, int first, int end, TessOclPathStep* path) const {
  for (int step = end - 1; step >= first; --step, node = &nodes_[node->before]) {
    path[step] = node->step;
  }
}

}  // namespace tessocl::beam
