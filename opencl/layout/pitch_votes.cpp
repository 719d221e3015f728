// SPDX-License-Identifier: Apache-2.0
//
// The stage "pitch_votes": which doubtful rows get a fixed pitch from the rows of their height. For
// each, fix_row_pitch walks all the rows of the page, of which sparse text has one a word.
//
// A row's new opinion counts for the next, so the stage has no kernels.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "layout/records.h"
#include "tessocl/rows.h"

namespace tessocl {
namespace {

// Some rows by one measure of height, with a Fenwick tree of their votes.
class Poll {
 public:
  Poll(const TessOclVoter* voters, int count, int measure) : places_(count), sums_(count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) {
      return voters[a].heights[measure] < voters[b].heights[measure];
    });
    for (const int voter : order) {
      places_[voter] = heights_.size();
      heights_.push_back(voters[voter].heights[measure]);
    }
  }

  void Add(int voter, int64_t votes) {
    for (size_t i = places_[voter]; i < sums_.size(); i |= i + 1) {
      sums_[i] += votes;
    }
  }

  // The ends are excluded.
  int64_t VotesBetween(double least, double most) const {
    const auto first = std::upper_bound(heights_.begin(), heights_.end(), least);
    const auto end = std::lower_bound(first, heights_.end(), most);
    return VotesBefore(end - heights_.begin()) - VotesBefore(first - heights_.begin());
  }

 private:
  int64_t VotesBefore(size_t place) const {
    int64_t votes = 0;
    for (; place > 0; place &= place - 1) {
      votes += sums_[place - 1];
    }
    return votes;
  }

  std::vector<float> heights_;
  std::vector<size_t> places_;
  std::vector<int64_t> sums_;
};

// The rows of the page, or of one block.
class Electorate {
 public:
  Electorate(const TessOclVoter* first, const TessOclVoter* end, const TessOclVoteRules& rules)
      : first_(first),
        rules_(rules),
        polls_{Poll(first, static_cast<int>(end - first), 0),
               Poll(first, static_cast<int>(end - first), 1)} {
    for (const TessOclVoter* voter = first; voter != end; ++voter) {
      Add(voter, IsSure(*voter) ? voter->opinion / 2 * rules.veto : voter->opinion);
    }
  }

  static bool IsSure(const TessOclVoter& voter) { return std::abs(voter.opinion) == 2; }

  void Add(const TessOclVoter* voter, int64_t votes) {
    for (Poll& poll : polls_) {
      poll.Add(static_cast<int>(voter - first_), votes);
    }
  }

  int64_t VotesOn(const TessOclVoter& row) const {
    const int measure = row.all_caps != 0 ? 1 : 0;
    return polls_[measure].VotesBetween(row.heights[measure] * (1 - rules_.similarity),
                                        row.heights[measure] * (1 + rules_.similarity));
  }

 private:
  const TessOclVoter* const first_;
  const TessOclVoteRules rules_;
  std::array<Poll, 2> polls_;
};

void Native(Call& call) {
  const auto rules = OnlyRecord<TessOclVoteRules>(call, "rules");
  const Records<TessOclVoter> voters(call, "voters");
  // Tesseract's sums have 32 bits.
  Require(std::isfinite(rules.similarity) && rules.veto >= 0 &&
              rules.veto < INT32_MAX / (voters.count + 1) &&
              std::all_of(voters.begin(), voters.end(),
                          [](const TessOclVoter& voter) {
                            return std::isfinite(voter.heights[0] + voter.heights[1]);
                          }),
          "a row's height or a rule is out of range");
  auto* fixed = MakeRecords<uint8_t>(call, "fixed", TESSOCL_BYTES, voters.count);
  Electorate page(voters.begin(), voters.end(), rules);
  for (const TessOclVoter* row = voters.begin(); row != voters.end();) {
    const TessOclVoter* const end = std::find_if(
        row, voters.end(), [&](const TessOclVoter& other) { return other.block != row->block; });
    for (Electorate block(row, end, rules); row != end; ++row, ++fixed) {
      *fixed = 0;
      if (!Electorate::IsSure(*row)) {
        const int64_t within = block.VotesOn(*row);
        *fixed = within > rules.veto || page.VotesOn(*row) > within ? 1 : 0;
        const int change = (*fixed != 0 ? 1 : -1) - row->opinion;
        block.Add(row, change);
        page.Add(row, change);
      }
    }
  }
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int16_t>(random() % limit); };
  std::vector<TessOclVoter> voters(1 + below(40));
  int block = 0;
  for (TessOclVoter& voter : voters) {
    const auto height = static_cast<float>(10 + below(10));
    block += below(4) == 0 ? 1 : 0;
    voter = {{height, height * 1.5F}, block, below(2), static_cast<int16_t>(below(5) - 2)};
  }
  sample.AddInput("rules", TESSOCL_INTS, std::vector<TessOclVoteRules>{{0.08, 5}});
  sample.AddInput("voters", TESSOCL_INTS, voters);
  sample.AddResult("fixed", TESSOCL_BYTES);
}

}  // namespace

extern const ArrayStage kPitchVotes = {{"pitch_votes", false, nullptr, 1e-5}, Native, Sample};

}  // namespace tessocl
