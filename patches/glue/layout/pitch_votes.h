// SPDX-License-Identifier: Apache-2.0
//
// Counts the votes of similar rows on whether a row has a fixed pitch. For that fix_row_pitch walks
// all the rows of the page, of which sparse text has one a word.

#ifndef TESSOCL_GLUE_LAYOUT_PITCH_VOTES_H_
#define TESSOCL_GLUE_LAYOUT_PITCH_VOTES_H_

#include <array>
#include <vector>

#include "blobbox.h"
#include "statistc.h"

namespace tessocl::glue {

// While it lives, it serves this thread. Only a row that it was asked about may change.
class PitchVotes {
 public:
  struct Tally {
    int* votes;
    tesseract::STATS* pitches;  // Filled only if the votes are for a fixed pitch.
  };

  PitchVotes(tesseract::TO_BLOCK_LIST* blocks, double similarity, int veto, bool wanted);
  ~PitchVotes();
  PitchVotes(const PitchVotes&) = delete;
  PitchVotes& operator=(const PitchVotes&) = delete;

  // False if the counting is left to Tesseract's code.
  static bool Count(tesseract::TO_ROW* row, Tally within, Tally elsewhere);

 private:
  struct Voter {
    float height;
    int vote;
    const tesseract::TO_ROW* row;
    tesseract::TO_BLOCK* block;
  };
  // The rows by one measure of height, and a Fenwick tree of their votes.
  struct Ranking {
    std::vector<Voter> voters;
    std::vector<int> sums;

    void SetVote(size_t place, int vote);
    int VotesBefore(size_t place) const;
  };

  int VoteOf(const tesseract::TO_ROW& row) const;
  size_t PlaceOf(const tesseract::TO_ROW& row, bool all_caps) const;
  void CountFor(const tesseract::TO_ROW& row, Tally within, Tally elsewhere) const;

  const double similarity_;
  const int veto_;
  std::array<Ranking, 2> rankings_;  // For rows with small letters, and for those of capitals.
  const tesseract::TO_ROW* last_asked_ = nullptr;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_PITCH_VOTES_H_
