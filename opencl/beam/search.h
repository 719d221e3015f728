// SPDX-License-Identifier: Apache-2.0
//
// The module's beam search. It finds the same path through a line's time steps as Tesseract's
// RecodeBeamSearch, but follows far fewer paths on the way. docs/beam-search.md has the rules, and
// says why most paths can be left out.

#ifndef TESSOCL_BEAM_SEARCH_H_
#define TESSOCL_BEAM_SEARCH_H_

#include <array>
#include <vector>

#include "beam/moves.h"

namespace tessocl::beam {

// It is for one thread at a time. Its functions throw Declined for what is left to Tesseract.
class Search {
 public:
  enum class Outcome {
    kFound,
    kSunk,  // The best path loses more.
    kTied   // The paths that were left out might settle a tie.
  };

  explicit Search(const TessOclLanguage& language);

  void Run(const TessOclSearchCall& given);
  // One pass over the paths that lose less than `slack`, which may be infinite. The call must have
  // ranks, and for a finite slack those of a softmax and a ratio of at least 1.
  Outcome Pass(const TessOclSearchCall& call, float slack);

 private:
  static constexpr int kLengths = TESSOCL_MAX_CODES + 1;
  static constexpr int kWordBeams = kDuties * kLengths;  // The first of them.
  static constexpr int kBeams = 2 * kWordBeams;

  // What the last letter of a path in the dictionary leaves for the next.
  struct Word {
    enum Flag : uint8_t { kFresh = 1, kWhole = 2, kGlued = 4, kClosed = 8 };

    int32_t place;
    uint8_t source;
    uint8_t flags;
  };

  // A path, by its last step.
  struct Node {
    TessOclPathStep step;
    Word word;
    uint32_t before;
    int32_t stem;
    uint8_t beam_before;
    bool doubtful;  // The paths that were left out decide between two pasts for it.
  };

  struct Opening {
    Node node;
    bool tied;
  };

  struct Beams {
    uint64_t used = 0;
    std::array<Beam, kBeams> all;
  };

  template <bool kInWords>
  void Extend(const Beam& beam, int index);
  void ExtendWord(const Node& path, int index, float certainty, const Move& move);
  bool Admits(int index, float score);
  // Writes a continuation of a path of that beam to the spare node. The first repeats its code.
  Node& Draft(const Node& path, int index, float certainty);
  Node& Draft(const Node& path, int index, float certainty, const Move& move, uint8_t source);
  // Puts the spare node into a beam that admits it.
  void Enter(int index);
  void Open(const Node& node, Duty duty, uint8_t flags);
  void EndStep(bool first);
  Outcome Deliver(const TessOclSearchCall& call) const;
  // Writes the steps of that path, which ends before `end`, back to `first`.
  void Trace(const Node* node, int first, int end, TessOclPathStep* path) const;

  const TessOclLanguage language_;
  Moves moves_;
  std::vector<TessOclRank> ranks_;

  // The pass in hand.
  float free_ratio_ = 1;
  float least_in_words_ = 0;
  bool complete_ = true;  // No path is left out, so ties can be settled.
  float floor_ = kNever;  // The paths above it are exactly Tesseract's.
  bool tied_ = false;     // A tie has raised the floor.
  std::vector<Node> nodes_;
  uint32_t node_count_ = 0;
  uint32_t spare_ = 0;  // A node that no beam has.
  std::array<Beams, 2> beams_;
  Beams* now_ = nullptr;

  // The step in hand.
  float best_ = kNever;
  float tie_ = kNever;  // The highest score whose fate hangs on the order of paths.
  std::array<Opening, 2> openings_{};
};

}  // namespace tessocl::beam

#endif  // TESSOCL_BEAM_SEARCH_H_
