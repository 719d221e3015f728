// SPDX-License-Identifier: Apache-2.0
//
// A path is a chain of nodes, one a time step. Paths compete within a beam: those that are equal in
// whether they follow the dictionary, in what may come next, and in how long their unfinished
// character is. Only the survivors of a step are kept.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>

#include "beam/beam_hook.h"
#include "beam/code_candidates.h"
#include "beam/code_tree.h"
#include "beam/small_heap.h"
#include "beam/word_tree.h"

namespace tessocl::glue {
namespace {

using tesseract::INVALID_UNICHAR_ID;
using tesseract::NC_ANYTHING;
using tesseract::NC_COUNT;
using tesseract::NC_NO_DUP;
using tesseract::NC_ONLY_DUP;
using tesseract::NO_PERM;
using tesseract::NodeContinuation;
using tesseract::TOP_CHOICE_PERM;
using tesseract::UNICHAR_SPACE;
using Stock = tesseract::RecodeBeamSearch;

static_assert(Stock::kNumBeams <= 64);

enum Mark : uint8_t { kBeginsLookup = 1, kBeginsWord = 2, kEndsWord = 4, kRepeats = 8 };

// What a time step adds to a path. It fits into two registers.
struct Move {
  float certainty;
  int place;  // In the CodeTree during a character, and in the WordTree at its end.
  int unichar;
  int16_t code;
  uint8_t permuter;
  uint8_t marks;
};

struct Node {
  Move move;
  uint64_t hash;  // Of the codes so far.
  float score;
  int before;
};

struct Survivor : Node {
  int last_letter;  // The node that began the path's last character, or -1.
  int beam;
};

struct Beam {
  SmallHeap heap;
  int vacant = 0;
  std::array<Node, SmallHeap::kMostEntries + 1> nodes;
};

class Search {
 public:
  Search(const BeamRules& rules, int codes)
      : rules_(rules),
        ratio_(static_cast<float>(rules.dictionary_ratio)),
        worst_in_word_(static_cast<float>(rules.worst_dictionary_certainty)),
        code_range_(rules.recoder.code_range()),
        codes_(rules.recoder, rules.null_code, codes),
        candidates_(codes, rules.null_code, rules.widths[0], rules.certainty_offset) {
    for (int index = 0; index < Stock::kNumBeams; ++index) {
      beams_[index].heap.limit = rules.widths[Stock::LengthFromBeamsIndex(index)];
    }
    if (rules.dictionary != nullptr) {
      words_.emplace(*rules.dictionary);
    }
  }

  bool Run(const tesseract::NetworkIO& outputs) {
    history_.reserve(size_t{24} * outputs.Width());
    const Node start = {{0, WordTree::kNowhere, INVALID_UNICHAR_ID, -1, 0, 0}, 0, 0, -1};
    for (int words = 0; words <= (words_ ? 1 : 0); ++words) {
      history_.push_back({start, -1, Stock::BeamIndex(words != 0, NC_ANYTHING, 0)});
      history_.back().move.permuter = words != 0 ? NO_PERM : TOP_CHOICE_PERM;
    }
    for (int time = 0; time < outputs.Width(); ++time) {
      Step(outputs.f(time), time == 0);
    }
    return !codes_.odd();
  }

  void HandOver(tesseract::RecodeHeap* beams, std::vector<tesseract::RecodeNode>* ancestors) const {
    std::vector<int> copy_of(history_.size(), -1);
    std::vector<int> wanted;
    for (size_t last = living_; last < history_.size(); ++last) {
      for (int at = history_[last].before; history_[at].before >= 0 && copy_of[at] < 0;
           at = history_[at].before) {
        copy_of[at] = static_cast<int>(wanted.size());
        wanted.push_back(at);
      }
    }
    ancestors->resize(wanted.size());
    const auto copy = [&](const Node& node) {
      const Move& move = node.move;
      const int before = copy_of[node.before];
      return tesseract::RecodeNode(
          move.code, move.unichar, static_cast<tesseract::PermuterType>(move.permuter),
          (move.marks & kBeginsLookup) != 0, (move.marks & kBeginsWord) != 0,
          (move.marks & kEndsWord) != 0, (move.marks & kRepeats) != 0, move.certainty, node.score,
          before < 0 ? nullptr : &(*ancestors)[before], nullptr, node.hash);
    };
    for (const int at : wanted) {
      (*ancestors)[copy_of[at]] = copy(history_[at]);
    }
    for (size_t last = history_.size(); last-- > living_;) {
      const Survivor& node = history_[last];
      beams[node.beam].heap().emplace_back(node.score, copy(node));
    }
  }

 private:
  // Follows RecodeBeamSearch::DecodeStep.
  void Step(const float* outputs, bool first) {
    has_opening_ = {};
    free_to_go_on_ = false;
    const size_t end = history_.size();
    for (round_ = 0; round_ < (first ? 1 : CodeCandidates::kRounds) && !free_to_go_on_; ++round_) {
      candidates_.Choose(outputs, round_);
      ++offer_;
      for (size_t at = living_; at < end; ++at) {
        from_ = &history_[at];
        Extend();
      }
    }
    for (int next = 0; next < NC_COUNT && !first; ++next) {
      if (has_opening_[next]) {
        from_ = &history_[openings_[next].before];
        Offer(Stock::BeamIndex(true, static_cast<NodeContinuation>(next), 0), openings_[next].move);
      }
    }
    living_ = end;
    KeepSurvivors();
  }

  // In the order in which the next step takes them.
  void KeepSurvivors() {
    for (; used_ != 0; used_ &= used_ - 1) {
      const auto index = static_cast<int>(std::bitset<64>(~used_ & (used_ - 1)).count());
      Beam& beam = beams_[index];
      for (int entry = beam.heap.size - 1; entry >= 0; --entry) {
        const Node& node = beam.nodes[beam.heap.entries[entry].item];
        const bool letter =
            node.move.unichar != INVALID_UNICHAR_ID && (node.move.marks & kRepeats) == 0;
        const int own = static_cast<int>(history_.size());
        Survivor& survivor = history_.emplace_back();
        static_cast<Node&>(survivor) = node;
        survivor.last_letter = letter ? own : history_[node.before].last_letter;
        survivor.beam = index;
      }
      beam.heap.size = 0;
      beam.vacant = 0;
    }
  }

  // Follows RecodeBeamSearch::ContinueContext.
  void Extend() {
    const Move last = from_->move;
    const int null_code = rules_.null_code;
    const int length = Stock::LengthFromBeamsIndex(from_->beam);
    const NodeContinuation allowed = Stock::ContinuationFromBeamsIndex(from_->beam);
    in_word_ = Stock::IsDawgFromBeamsIndex(from_->beam);
    if (!rules_.simple_text) {
      const Move repeat = {0, last.place, last.unichar, last.code, last.permuter, kRepeats};
      if (const CodeCandidates::Certainty* const again = candidates_.Find(last.code)) {
        if (allowed != NC_NO_DUP) {
          AddMoveInLetter(repeat, length, again->alone, NC_ANYTHING);
        }
        if (allowed == NC_ANYTHING && round_ == 0 && last.code != null_code) {
          AddMoveInLetter(repeat, length, again->or_null, NC_NO_DUP);
        }
      }
      if (allowed == NC_ONLY_DUP) {
        return;
      }
      if (length > 0 && last.code != null_code && round_ == 0) {
        AddMoveInLetter(
            {0, last.place, INVALID_UNICHAR_ID, static_cast<int16_t>(null_code), last.permuter, 0},
            length, candidates_.Find(null_code)->alone, NC_ANYTHING);
      }
    }
    const int prefix = length > 0 ? last.place : CodeTree::kRoot;
    for (const CodeTree::Branch& branch : codes_.Branches(prefix, candidates_.codes(), offer_)) {
      const auto code = static_cast<int16_t>(candidates_.codes()[branch.pick]);
      const CodeCandidates::Certainty& certainty = candidates_.at(branch.pick);
      if ((code == last.code && !rules_.simple_text) ||
          (branch.longer == CodeTree::kRoot && !MayEnd(code, branch.unichar, certainty.alone))) {
        continue;
      }
      const auto take = [&](float chosen, NodeContinuation next) {
        const Move letter = {chosen, WordTree::kNowhere, branch.unichar, code, NO_PERM, 0};
        if (branch.longer != CodeTree::kRoot) {
          AddMoveInLetter({0, branch.longer, INVALID_UNICHAR_ID, code, last.permuter, 0},
                          length + 1, chosen, next);
        } else if (!in_word_) {
          AddFreeLetter(letter, next);
        } else if (chosen > worst_in_word_) {
          AddLetterOfWord(letter, next);
        }
      };
      take(certainty.alone, NC_ANYTHING);
      if (round_ == 0 && code != null_code) {
        const bool rivals =
            allowed == NC_ANYTHING && last.code >= 0 && last.code == certainty.rival;
        take(rivals ? certainty.or_rival : certainty.or_null, NC_ONLY_DUP);
      }
    }
  }

  bool MayEnd(int code, int unichar, float certainty) const {
    return (certainty >= Stock::kMinCertainty || code == rules_.null_code) &&
           (unichar == INVALID_UNICHAR_ID || rules_.allowed == nullptr ||
            rules_.allowed->get_enabled(unichar));
  }

  // A move that ends no character. Follows RecodeBeamSearch::PushDupOrNoDawgIfBetter.
  void AddMoveInLetter(Move move, int length, float certainty, NodeContinuation next) {
    move.certainty = in_word_ ? certainty : certainty * ratio_;
    if (in_word_ ? move.certainty > worst_in_word_
                 : move.certainty >= Stock::kMinCertainty || move.code == rules_.null_code) {
      Offer(Stock::BeamIndex(in_word_, next, length), move);
    }
  }

  // Follows RecodeBeamSearch::ContinueUnichar.
  void AddFreeLetter(Move move, NodeContinuation next) {
    Move free = move;
    free.certainty *= ratio_;
    free.permuter = TOP_CHOICE_PERM;
    Offer(Stock::BeamIndex(false, next, 0), free);
    if (!words_ || move.unichar == INVALID_UNICHAR_ID) {
      return;
    }
    const bool space = move.unichar == UNICHAR_SPACE;
    if ((space && move.certainty > worst_in_word_) || !words_->NeedsSpaces(move.unichar)) {
      OfferOpening(space ? move : free, next);
    }
  }

  // Follows RecodeBeamSearch::ContinueDawg.
  void AddLetterOfWord(Move move, NodeContinuation next) {
    const int word_beam = Stock::BeamIndex(true, next, 0);
    const int free_beam = Stock::BeamIndex(false, next, 0);
    if (move.unichar == INVALID_UNICHAR_ID) {
      Offer(word_beam, move);
      return;
    }
    const float score = move.certainty + from_->score;
    if (!beams_[word_beam].heap.Admits(score) && !beams_[free_beam].heap.Admits(score)) {
      return;
    }
    const Move* const letter =
        from_->last_letter < 0 ? nullptr : &history_[from_->last_letter].move;
    if (move.unichar == UNICHAR_SPACE) {
      if (letter != nullptr && (letter->marks & kEndsWord) != 0) {
        move.permuter = letter->permuter;
        OfferOpening(move, next);
        Offer(free_beam, move);
      }
      return;
    }
    const bool opened = letter != nullptr && (letter->marks & kBeginsLookup) != 0;
    const int place = letter == nullptr ? WordTree::kStart : letter->place;
    if (place == WordTree::kNowhere ||
        (opened && letter->unichar != UNICHAR_SPACE && words_->NeedsSpaces(letter->unichar) &&
         words_->NeedsSpaces(move.unichar))) {
      return;
    }
    const WordTree::Answer& answer = words_->Follow(place, move.unichar);
    if (answer.permuter == NO_PERM) {
      return;
    }
    move.permuter = answer.permuter;
    move.marks =
        (opened || letter == nullptr ? kBeginsWord : 0) | (answer.whole_word ? kEndsWord : 0);
    Move inside = move;
    inside.place = answer.place;
    Offer(word_beam, inside);
    if (answer.whole_word && !rules_.words_need_spaces) {
      OfferOpening(move, next);
      Offer(free_beam, move);
    }
  }

  // Of the moves after which a new word may begin, only the best joins the dictionary's beam.
  void OfferOpening(Move move, NodeContinuation next) {
    const float score = move.certainty + from_->score;
    if (!has_opening_[next] || score > openings_[next].score) {
      has_opening_[next] = true;
      move.marks |= kBeginsLookup;
      move.place = WordTree::kStart;
      openings_[next] = {move, 0, score, static_cast<int>(from_ - history_.data())};
    }
  }

  void Offer(int index, Move move) {
    if (const float score = move.certainty + from_->score; beams_[index].heap.Admits(score)) {
      Admit(index, move, score);
    }
  }

  // Follows RecodeBeamSearch::PushHeapIfBetter and ComputeCodeHash.
  void Admit(int index, Move move, float score) {
    Beam& beam = beams_[index];
    SmallHeap& heap = beam.heap;
    uint64_t hash = from_->hash;
    if ((move.marks & kRepeats) == 0 && move.code != rules_.null_code) {
      hash = hash * code_range_ + ((hash >> 32) * code_range_ >> 32) + move.code;
    }
    const auto fill = [&](Node& node) {
      node.move = move;
      node.hash = hash;
      node.score = score;
      node.before = static_cast<int>(from_ - history_.data());
    };
    for (int entry = 0; entry < heap.size; ++entry) {
      Node& other = beam.nodes[heap.entries[entry].item];
      if (other.hash == hash && other.move.code == move.code &&
          other.move.permuter == move.permuter &&
          ((other.move.marks ^ move.marks) & kBeginsLookup) == 0) {
        if (score > other.score) {
          fill(other);
          heap.Raise(entry, score);
        }
        return;
      }
    }
    fill(beam.nodes[beam.vacant]);
    const int dropped = heap.Add({score, beam.vacant});
    beam.vacant = dropped < 0 ? heap.size : dropped;
    used_ |= uint64_t{1} << index;
    free_to_go_on_ |= Stock::ContinuationFromBeamsIndex(index) == NC_ANYTHING;
  }

  const BeamRules rules_;
  const float ratio_;
  const float worst_in_word_;
  const uint64_t code_range_;
  CodeTree codes_;
  CodeCandidates candidates_;
  std::optional<WordTree> words_;
  std::vector<Survivor> history_;
  size_t living_ = 0;  // The last step's survivors begin here.

  // The step in hand.
  std::array<Beam, Stock::kNumBeams> beams_;
  uint64_t used_ = 0;
  bool free_to_go_on_ = false;
  std::array<Node, NC_COUNT> openings_;
  std::array<bool, NC_COUNT> has_opening_{};
  int round_ = 0;
  int offer_ = 0;
  const Survivor* from_ = nullptr;
  bool in_word_ = false;
};

}  // namespace

bool SearchBeams(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                 tesseract::RecodeHeap* beams, std::vector<tesseract::RecodeNode>* ancestors) {
  const int codes = outputs.NumFeatures();
  const auto odd_width = [](int width) { return width < 2 || width > SmallHeap::kMostEntries; };
  if (outputs.Width() == 0 || codes <= 2 || codes > INT16_MAX || rules.null_code < 0 ||
      rules.null_code >= codes ||
      std::any_of(rules.widths, rules.widths + Stock::kNumLengths, odd_width) ||
      (rules.dictionary != nullptr && rules.dictionary->dawg_debug_level > 0)) {
    return false;
  }
  const auto search = std::make_unique<Search>(rules, codes);
  if (!search->Run(outputs)) {
    return false;
  }
  search->HandOver(beams, ancestors);
  return true;
}

}  // namespace tessocl::glue
