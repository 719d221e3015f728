// SPDX-License-Identifier: Apache-2.0

#include "lines/reading.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

namespace tessocl::lines {
namespace {

using Ranks = std::vector<TessOclRank>;

// The mean probability of the steps' best codes but the null, each cut to 127ths, as
// LSTMRecognizer::OutputStats has it. There is none if a step is unranked.
std::optional<float> Confidence(const Ranks& ranks, int32_t null_code) {
  int64_t sum = 0;
  int64_t count = 0;
  for (const TessOclRank& rank : ranks) {
    if (rank.second == TESSOCL_UNRANKED || !(rank.best_probability <= 1)) {
      return std::nullopt;
    }
    const int64_t counted = rank.best != null_code ? 1 : 0;
    sum += counted * static_cast<int>(127 * rank.best_probability);
    count += counted;
  }
  return count == 0
             ? 0
             : static_cast<float>(static_cast<double>(sum) / static_cast<double>(count) / 127);
}

}  // namespace

void ReadBoxes(Call& call, const RunCuts& run) {
  Require(call.model != nullptr, "the call has no model");
  const Model& model = *call.model;
  Require(!model.rounding().host_softmax, "only the caller can finish the softmax");
  const int32_t null_code = *static_cast<const int32_t*>(call.Get("null", TESSOCL_INTS, 4).data);
  const float doubt = *static_cast<const float*>(call.Get("doubt", TESSOCL_FLOATS, 4).data);
  const std::vector<Cut> all = CutsOf(call, model.network().height);
  const std::vector<Result*> results = call.Results("ranks", TESSOCL_WORDS);
  Require(null_code >= 0 && static_cast<size_t>(null_code) < model.outputs() &&
              model.outputs() > 2 && results.size() == all.size(),
          "the null is out of range, or a line lacks its result");

  std::vector<size_t> waiting;
  for (size_t line = 0; line < all.size(); ++line) {
    const bool taken = model.Takes(all[line].across.to);
    results[line]->Make(taken ? model.Steps(all[line].across.to) * sizeof(TessOclRank) : 0);
    if (taken) {
      waiting.push_back(line);
    }
  }
  std::vector<int32_t> done(all.size());
  std::vector<float> confidences(all.size());
  for (int32_t pass = 1; !waiting.empty(); ++pass) {
    std::vector<Cut> cuts;
    std::vector<Ranks> ranks(waiting.size());
    std::vector<NetworkLine> lines(waiting.size());
    for (size_t i = 0; i < waiting.size(); ++i) {
      cuts.emplace_back(all[waiting[i]]).inverted ^= pass - 1;
      lines[i].width = cuts[i].across.to;
      ranks[i].resize(model.Steps(lines[i].width));
      lines[i].ranks = ranks[i].data();
      lines[i].null_code = null_code;
    }
    run(cuts, lines);
    const std::vector<size_t> tried = std::exchange(waiting, {});
    for (size_t i = 0; i < tried.size(); ++i) {
      const size_t line = tried[i];
      const std::optional<float> confidence =
          lines[i].done != 0 ? Confidence(ranks[i], null_code) : std::nullopt;
      done[line] = confidence ? pass : 0;
      if (confidence && (pass == 1 || *confidence > confidences[line])) {
        confidences[line] = *confidence;
        std::memcpy(results[line]->data, ranks[i].data(), results[line]->bytes);
      }
      if (confidence && pass == 1 && *confidence < doubt) {
        waiting.push_back(line);
      }
    }
  }
  if (void* const room = call.Make("done", TESSOCL_INTS, done.size() * sizeof(int32_t))) {
    std::copy(done.begin(), done.end(), static_cast<int32_t*>(room));
  }
}

}  // namespace tessocl::lines
