// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/pitch_votes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "ocrblock.h"
#include "polyblk.h"

namespace tessocl::glue {
namespace {

using tesseract::TO_ROW;

thread_local PitchVotes* serving = nullptr;

float HeightOf(const TO_ROW& row, bool all_caps) {
  return all_caps ? row.xheight + row.ascrise : row.xheight;
}

template <typename Voter>
bool RanksBefore(const Voter& a, const Voter& b) {
  return a.height != b.height ? a.height < b.height : std::less<>()(a.row, b.row);
}

}  // namespace

void PitchVotes::Ranking::SetVote(size_t place, int vote) {
  const int change = vote - std::exchange(voters[place].vote, vote);
  for (size_t i = place; i < sums.size(); i |= i + 1) {
    sums[i] += change;
  }
}

int PitchVotes::Ranking::VotesBefore(size_t place) const {
  int votes = 0;
  for (size_t i = place; i > 0; i &= i - 1) {
    votes += sums[i - 1];
  }
  return votes;
}

PitchVotes::PitchVotes(tesseract::TO_BLOCK_LIST* blocks, double similarity, int veto, bool wanted)
    : similarity_(similarity), veto_(veto) {
  if (!wanted || veto < 0) {
    return;
  }
  tesseract::TO_BLOCK_IT block(blocks);
  for (block.mark_cycle_pt(); !block.cycled_list(); block.forward()) {
    const tesseract::POLY_BLOCK* const outline = block.data()->block->pdblk.poly_block();
    if (outline != nullptr && !outline->IsText()) {
      continue;
    }
    tesseract::TO_ROW_IT row(block.data()->get_rows());
    for (row.mark_cycle_pt(); !row.cycled_list(); row.forward()) {
      if (!std::isfinite(row.data()->xheight) || !std::isfinite(row.data()->ascrise)) {
        return;
      }
      rankings_[0].voters.push_back({HeightOf(*row.data(), false), 0, row.data(), block.data()});
      rankings_[1].voters.push_back({HeightOf(*row.data(), true), 0, row.data(), block.data()});
    }
  }
  for (Ranking& ranking : rankings_) {
    std::sort(ranking.voters.begin(), ranking.voters.end(), RanksBefore<Voter>);
    ranking.sums.resize(ranking.voters.size());
    for (size_t i = 0; i < ranking.voters.size(); ++i) {
      ranking.SetVote(i, VoteOf(*ranking.voters[i].row));
    }
  }
  serving = this;
}

PitchVotes::~PitchVotes() {
  serving = nullptr;
}

bool PitchVotes::Count(TO_ROW* row, Tally within, Tally elsewhere) {
  if (serving == nullptr) {
    return false;
  }
  if (const TO_ROW* const changed = std::exchange(serving->last_asked_, row)) {
    serving->rankings_[0].SetVote(serving->PlaceOf(*changed, false), serving->VoteOf(*changed));
    serving->rankings_[1].SetVote(serving->PlaceOf(*changed, true), serving->VoteOf(*changed));
  }
  serving->CountFor(*row, within, elsewhere);
  return true;
}

int PitchVotes::VoteOf(const TO_ROW& row) const {
  switch (row.pitch_decision) {
    case tesseract::PITCH_DEF_FIXED:
      return veto_;
    case tesseract::PITCH_DEF_PROP:
      return -veto_;
    case tesseract::PITCH_MAYBE_FIXED:
    case tesseract::PITCH_CORR_FIXED:
      return 1;
    case tesseract::PITCH_MAYBE_PROP:
    case tesseract::PITCH_CORR_PROP:
      return -1;
    default:
      return 0;
  }
}

size_t PitchVotes::PlaceOf(const TO_ROW& row, bool all_caps) const {
  const std::vector<Voter>& voters = rankings_[all_caps ? 1 : 0].voters;
  return std::lower_bound(voters.begin(), voters.end(),
                          Voter{HeightOf(row, all_caps), 0, &row, nullptr}, RanksBefore<Voter>) -
         voters.begin();
}

void PitchVotes::CountFor(const TO_ROW& row, Tally within, Tally elsewhere) const {
  tesseract::TO_BLOCK* const block = rankings_[0].voters[PlaceOf(row, false)].block;
  const double least = HeightOf(row, row.all_caps) * (1 - similarity_);
  const double most = HeightOf(row, row.all_caps) * (1 + similarity_);
  tesseract::TO_ROW_IT sibling(block->get_rows());
  for (sibling.mark_cycle_pt(); !sibling.cycled_list(); sibling.forward()) {
    const float height = HeightOf(*sibling.data(), row.all_caps);
    const int vote = height > least && height < most ? VoteOf(*sibling.data()) : 0;
    *within.votes += vote;
    if (vote > 0) {
      within.pitches->add(static_cast<int32_t>(sibling.data()->fixed_pitch), vote);
    }
  }

  const Ranking& ranking = rankings_[row.all_caps ? 1 : 0];
  const auto start = ranking.voters.begin();
  const auto first = std::partition_point(
      start, ranking.voters.end(), [&](const Voter& voter) { return voter.height <= least; });
  const auto end = std::partition_point(first, ranking.voters.end(),
                                        [&](const Voter& voter) { return voter.height < most; });
  *elsewhere.votes =
      ranking.VotesBefore(end - start) - ranking.VotesBefore(first - start) - *within.votes;
  for (auto voter = first; *elsewhere.votes > 0 && voter != end; ++voter) {
    if (voter->vote > 0 && voter->block != block) {
      elsewhere.pitches->add(static_cast<int32_t>(voter->row->fixed_pitch), voter->vote);
    }
  }
}

}  // namespace tessocl::glue
