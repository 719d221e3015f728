// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "beam/beam_hook.h"

#include <algorithm>
#include <vector>

#include "beam/language.h"
#include "beam/searched_line.h"
#include "module/loader.h"
#include "networkio.h"

namespace tessocl::glue {
namespace {

// Each takes about 100 bytes, and a page of a book adds a thousand or two.
constexpr size_t kMostPlaces = 30000;

class Searcher {
 public:
  Searcher(const TessOclTable& table, const BeamRules& rules, int codes)
      : table_(table),
        language_(rules, codes),
        search_(table.open_search(&language_.table()), table.close_search) {}

  // Null if the search is left to Tesseract.
  static Searcher* For(const BeamRules& rules, int codes, std::shared_ptr<void>* kept) {
    const TessOclTable* const table = Table();
    if (table == nullptr || SearchedLine::OfThisThread().debugged ||
        (rules.dictionary != nullptr && rules.dictionary->dawg_debug_level > 0)) {
      return nullptr;
    }
    auto* own = static_cast<Searcher*>(kept->get());
    if (own == nullptr || own->language_.table().codes != codes ||
        own->language_.places() > kMostPlaces) {
      *kept = std::make_shared<Searcher>(*table, rules, codes);
      own = static_cast<Searcher*>(kept->get());
    }
    return own->search_ ? own : nullptr;
  }

  bool Run(const BeamRules& rules, int steps, const TessOclRank* ranks, const float* rows,
           std::vector<TessOclStretch>& stretches) {
    language_.Allow(rules.allowed);
    path_.resize(size_t{stretches.empty() ? 1U : rules.widths[0]} * steps);
    nodes_.clear();
    nodes_.reserve(path_.size());
    const TessOclSearchCall call = {steps,
                                    ranks,
                                    rows,
                                    rules.certainty_offset,
                                    static_cast<float>(rules.dictionary_ratio),
                                    static_cast<float>(rules.worst_dictionary_certainty),
                                    path_.data(),
                                    stretches.data(),
                                    static_cast<int32_t>(stretches.size())};
    return steps > 0 && table_.search(search_.get(), &call) != 0;
  }

  // Makes Tesseract's nodes of that part of the result, and puts the last into the beam.
  void HandOver(int first, int end, tesseract::RecodeHeap* beam) {
    for (int at = first; at < end; ++at) {
      const TessOclPathStep& step = path_[at];
      nodes_.emplace_back(
          step.code, step.letter, static_cast<tesseract::PermuterType>(step.source),
          (step.marks & TESSOCL_OPENS) != 0, (step.marks & TESSOCL_BEGINS_WORD) != 0,
          (step.marks & TESSOCL_ENDS_WORD) != 0, (step.marks & TESSOCL_REPEATS) != 0,
          step.certainty, step.score, at == first ? nullptr : &nodes_.back(), nullptr, step.hash);
    }
    if (first < end) {
      beam->heap().emplace_back(nodes_.back().score, nodes_.back());
    }
  }

 private:
  const TessOclTable& table_;
  Language language_;
  std::unique_ptr<TessOclSearch, void (*)(TessOclSearch*)> search_;
  std::vector<TessOclPathStep> path_;
  std::vector<tesseract::RecodeNode> nodes_;
};

}  // namespace

bool SearchBeams(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                 tesseract::RecodeHeap* beam, std::shared_ptr<void>* kept) {
  SearchedLine& line = SearchedLine::OfThisThread();
  const bool ranked = line.ranks != nullptr;
  const int steps = ranked ? static_cast<int>(line.ranks->size()) : outputs.Width();
  Searcher* const own = steps > 0 ? Searcher::For(rules, outputs.NumFeatures(), kept) : nullptr;
  std::vector<TessOclStretch> none;
  if (own == nullptr ||
      !own->Run(rules, steps, ranked ? line.ranks->data() : nullptr, outputs.f(0), none)) {
    return false;
  }
  own->HandOver(0, steps, beam);
  line.ranks = nullptr;
  line.best_path_only = true;
  return true;
}

bool SearchAlternatives(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                        const tesseract::RecodeBeamSearch& search,
                        const std::function<tesseract::RecodeHeap*(int step)>& beam_at,
                        std::shared_ptr<void>* kept) {
  const int steps = outputs.Width();
  const int codes = outputs.NumFeatures();
  const std::vector<int>& bounds = search.character_boundaries_;
  Searcher* const own = Searcher::For(rules, codes, kept);
  if (own == nullptr || bounds.front() != 0 || bounds.back() != steps ||
      !std::is_sorted(bounds.begin(), bounds.end())) {
    return false;
  }
  std::vector<float> rows(outputs.f(0), outputs.f(0) + ptrdiff_t{steps} * codes);
  std::vector<TessOclStretch> stretches;
  for (size_t letter = 0; letter + 1 < bounds.size(); ++letter) {
    stretches.push_back({bounds[letter + 1], 0});
    for (const int code : search.excludedUnichars[letter]) {
      for (int step = bounds[letter]; step < bounds[letter + 1]; ++step) {
        rows[static_cast<size_t>(step) * codes + code] = -1;  // It is never ranked.
      }
    }
  }
  if (!own->Run(rules, steps, nullptr, rows.data(), stretches)) {
    return false;
  }
  for (size_t letter = 0; letter < stretches.size(); ++letter) {
    tesseract::RecodeHeap* const beam = beam_at(bounds[letter + 1] - 1);
    for (int row = 0; row < stretches[letter].paths; ++row) {
      own->HandOver(row * steps + bounds[letter], row * steps + bounds[letter + 1], beam);
    }
  }
  return true;
}

}  // namespace tessocl::glue
