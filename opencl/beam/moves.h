// SPDX-License-Identifier: Apache-2.0
//
// The moves that one time step offers, each with its certainty: the first two tables of
// docs/beam-search.md. They are worked out once for all paths that have the same stem.

#ifndef TESSOCL_BEAM_MOVES_H_
#define TESSOCL_BEAM_MOVES_H_

#include <array>
#include <vector>

#include "beam/beam.h"
#include "beam/lexicon.h"

namespace tessocl::beam {

// What a path owes for having counted the null's probability with its last code.
enum Duty : uint8_t { kFree, kMustRepeat, kMustChange, kDuties };

// No path ends in it.
constexpr int16_t kNoCode = -2;

// A code with its certainties. kNever stands for one that is too low to matter.
struct Offer {
  int16_t code = kNoCode;
  int16_t rival = kNoCode;  // The other of the two best codes, unless that is the null.
  float alone = kNever;
  float with_null = kNever;
  float with_rival = kNever;  // And the null.
};

struct Move {
  Edge edge;
  int16_t code;
  Duty duty;
  int16_t rival;  // A path that ends in this code and owes nothing gets the second certainty.
  std::array<float, 2> certainty;
};

struct MoveList {
  const Move* begin() const { return moves.data(); }
  const Move* end() const { return moves.data() + count; }

  uint64_t step = 0;
  int count = 0;
  std::array<Move, 10> moves;
};

class Moves {
 public:
  explicit Moves(const TessOclLanguage& language) : language_(language), lexicon_(language) {}

  Lexicon& lexicon() { return lexicon_; }

  // Moves under `least` may be left out, and so may all that lead to kMustRepeat if the `next` step
  // offers their codes only under that. It is null for the last step.
  void BeginStep(const TessOclRank& rank, const TessOclRank* next, double offset, float least);

  // Null unless that code is offered.
  const Offer* Find(int code) const {
    return code == offers_[2].code   ? &offers_[2]
           : code == offers_[0].code ? &offers_[0]
           : code == offers_[1].code ? &offers_[1]
                                     : nullptr;
  }

  // Those that take a new code, in the order of their edges.
  const MoveList& From(int32_t stem) {
    return lists_[stem].step == step_ ? lists_[stem] : List(stem);
  }

 private:
  const MoveList& List(int32_t stem);

  const TessOclLanguage language_;
  Lexicon lexicon_;
  uint64_t step_ = 0;
  std::array<Offer, 3> offers_;  // The null is last.
  bool promising_ = true;
  std::vector<MoveList> lists_ = std::vector<MoveList>(1);
};

}  // namespace tessocl::beam

#endif  // TESSOCL_BEAM_MOVES_H_
