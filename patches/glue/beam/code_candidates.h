// SPDX-License-Identifier: Apache-2.0
//
// The codes that a time step offers to the search: the two best and the null, and only if no path
// can take those, the next best and then the rest.

#ifndef TESSOCL_GLUE_BEAM_CODE_CANDIDATES_H_
#define TESSOCL_GLUE_BEAM_CODE_CANDIDATES_H_

#include <vector>

namespace tessocl::glue {

class CodeCandidates {
 public:
  static constexpr int kRounds = 3;

  // A pick's certainty if it stands alone, for itself or the null, and for the other best code too.
  struct Certainty {
    float alone;
    float or_null;
    float or_rival;
    int rival;  // That code, or -1.
  };

  // `leaders` is how many codes the first two rounds take. There must be more than two codes.
  CodeCandidates(int codes, int null_code, int leaders, double certainty_offset);

  void Choose(const float* outputs, int round);

  const std::vector<int>& codes() const { return codes_; }
  const Certainty& at(int pick) const { return certainties_[pick]; }
  // Null if the code is not offered.
  const Certainty* Find(int code) const { return by_code_[code + 1]; }

 private:
  bool FindTwoBest(const float* outputs);
  void FindLeaders(const float* outputs);
  float CertaintyOf(float probability) const;

  const int count_;
  const int null_code_;
  const int leader_count_;
  const double offset_;
  std::vector<int> leaders_;  // The best first.
  std::vector<int> codes_;
  std::vector<Certainty> certainties_;
  std::vector<const Certainty*> by_code_;  // From -1 on.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_CODE_CANDIDATES_H_
