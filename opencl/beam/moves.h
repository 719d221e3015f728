// SPDX-License-Identifier: Apache-2.0
//
// The ways in which a path of the beam search can go on at one time step, each with the certainty
// that it adds to the path's score. The first two tables of docs/beam-search.md have the rules. The
// moves are worked out once for all paths whose unfinished letter has the same codes, or stem.

#ifndef TESSOCL_BEAM_MOVES_H_
#define TESSOCL_BEAM_MOVES_H_

#include <array>
#include <vector>

#include "beam/beam.h"
#include "beam/lexicon.h"

namespace tessocl::beam {

// A path that has counted the null's probability with its last code's must either repeat that code
// at the next step, or change it.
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
  const Move* begin() const { return first; }
  const Move* end() const { return last; }

  const Move* first;
  const Move* last;
};

class Moves {
 public:
  explicit Moves(const TessOclLanguage& language)
      : language_(language), lexicon_(language), listed_(1) {}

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

  // Those that take a new code, in the order of their edges. They hold until the next call.
  MoveList From(int32_t stem) {
    const Listed& own = listed_[stem].step == step_ ? listed_[stem] : List(stem);
    return {moves_.data() + own.first, moves_.data() + own.last};
  }

 private:
  struct Listed {
    uint64_t step = 0;
    uint32_t first = 0;
    uint32_t last = 0;
  };

  const Listed& List(int32_t stem);

  const TessOclLanguage language_;
  Lexicon lexicon_;
  uint64_t step_ = 0;
  std::array<Offer, 3> offers_;  // The null is last.
  bool promising_ = true;
  std::vector<Listed> listed_;  // By stem.
  std::vector<Move> moves_;
  uint32_t move_count_ = 0;
};

}  // namespace tessocl::beam

#endif  // TESSOCL_BEAM_MOVES_H_
