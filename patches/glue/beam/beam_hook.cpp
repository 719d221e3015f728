// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "beam/beam_hook.h"

#include <vector>

#include "beam/language.h"
#include "beam/searched_line.h"
#include "module/loader.h"
#include "networkio.h"

namespace tessocl::glue {
namespace {

// Each takes about 100 bytes, and a page of a book adds a thousand or two.
constexpr size_t kMostPlaces = 30000;

struct Searcher {
  Searcher(const TessOclTable& table, const BeamRules& rules, int codes)
      : language(rules, codes), search(table.open_search(&language.table()), table.close_search) {}

  Language language;
  std::unique_ptr<TessOclSearch, void (*)(TessOclSearch*)> search;
  std::vector<TessOclPathStep> path;
  std::vector<tesseract::RecodeNode> nodes;
};

}  // namespace

bool SearchBeams(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                 tesseract::RecodeHeap* beam, std::shared_ptr<void>* kept) {
  SearchedLine& line = SearchedLine::OfThisThread();
  const TessOclTable* const table = Table();
  const int steps = line.ranks != nullptr ? static_cast<int>(line.ranks->size()) : outputs.Width();
  if (table == nullptr || steps == 0 || line.debugged ||
      (rules.dictionary != nullptr && rules.dictionary->dawg_debug_level > 0)) {
    return false;
  }
  auto* own = static_cast<Searcher*>(kept->get());
  if (own == nullptr || own->language.table().codes != outputs.NumFeatures() ||
      own->language.places() > kMostPlaces) {
    *kept = std::make_shared<Searcher>(*table, rules, outputs.NumFeatures());
    own = static_cast<Searcher*>(kept->get());
  }
  own->language.Allow(rules.allowed);
  own->path.resize(steps);
  const TessOclSearchCall call = {steps,
                                  line.ranks != nullptr ? line.ranks->data() : nullptr,
                                  line.ranks != nullptr ? nullptr : outputs.f(0),
                                  rules.certainty_offset,
                                  static_cast<float>(rules.dictionary_ratio),
                                  static_cast<float>(rules.worst_dictionary_certainty),
                                  own->path.data()};
  if (!own->search || table->search(own->search.get(), &call) == 0) {
    return false;
  }
  own->nodes.clear();
  own->nodes.reserve(steps);
  for (const TessOclPathStep& step : own->path) {
    own->nodes.emplace_back(
        step.code, step.letter, static_cast<tesseract::PermuterType>(step.source),
        (step.marks & TESSOCL_OPENS) != 0, (step.marks & TESSOCL_BEGINS_WORD) != 0,
        (step.marks & TESSOCL_ENDS_WORD) != 0, (step.marks & TESSOCL_REPEATS) != 0, step.certainty,
        step.score, own->nodes.empty() ? nullptr : &own->nodes.back(), nullptr, step.hash);
  }
  beam->heap().emplace_back(own->nodes.back().score, own->nodes.back());
  line.ranks = nullptr;
  return true;
}

}  // namespace tessocl::glue
