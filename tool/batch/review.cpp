// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/review.h"

#include <algorithm>
#include <tuple>

#include "tool/batch/source.h"

namespace tessocl::batch {
namespace {

constexpr size_t kPagesInSummary = 5;
constexpr int32_t kDoubtful = 9000;

bool IsWorse(const Findings::Page& a, const Findings::Page& b) {
  return std::tie(a.score.confidence, a.path, a.number) <
         std::tie(b.score.confidence, b.path, b.number);
}

template <typename Item, typename Less>
void KeepLeast(std::vector<Item>& items, size_t most, Item item, const Less& less) {
  items.insert(std::upper_bound(items.begin(), items.end(), item, less), std::move(item));
  items.resize(std::min(items.size(), most));
}

}  // namespace

void Review::Add(const Input& input, const Outcome& outcome) {
  const Readers readers = report_.empty() ? Readers() : ReadersOf(input, report_);
  const Scores& scores = outcome.scores;
  const std::lock_guard lock(mutex_);
  Findings& all = findings_;
  all.readers.Narrow(readers);
  ++all.files;
  all.pages += scores.pages;
  if (!outcome.error.empty()) {
    ++all.failed_files;
    KeepLeast(all.failures, all.kMostListed, {outcome.input, outcome.error}, std::less<>());
  }
  size_t images = 0;
  size_t number_in_image = 0;
  for (size_t number = 0; number < scores.pages; ++number) {
    const bool of_whole_file = scores.by_page.empty();
    Findings::Page page{input.path, number,
                        of_whole_file ? PageScore{0, scores.confidence} : scores.by_page[number],
                        of_whole_file};
    if (page.score.starts_image) {
      ++images;
      number_in_image = 0;
    }
    if (images > 0 && images <= input.images.size()) {
      page.path = input.images[images - 1].path;
      page.number = number_in_image++;
    }
    const bool wordless = page.score.confidence < 0;
    all.turned_pages += page.score.turn != 0 ? 1 : 0;
    ++(wordless ? all.wordless_pages
                : all.pages_by_confidence[std::min(page.score.confidence * all.kBins / 10000,
                                                   all.kBins - 1)]);
    if (number == 0 || !of_whole_file) {
      KeepLeast(wordless ? all.wordless : all.worst, wordless ? all.kMostListed : all.kWorstPages,
                std::move(page), IsWorse);
    }
  }
}

std::vector<std::string> Review::Summary() const {
  std::vector<std::string> lines;
  for (const Findings::Page& page : findings_.worst) {
    if (page.score.confidence < kDoubtful && lines.size() < kPagesInSummary) {
      lines.push_back(Format("  %4.1f  ", page.score.confidence / 100.0) + NameOf(page));
    }
  }
  if (!lines.empty()) {
    lines.insert(lines.begin(), "The pages with the lowest confidence:");
  }
  if (!findings_.wordless.empty()) {
    lines.push_back(Counted(findings_.wordless_pages, "page") + " without words, such as " +
                    NameOf(findings_.wordless[0]));
  }
  return lines;
}

std::string NameOf(const Findings::Page& page) {
  return page.path +
         (page.of_whole_file ? ", all pages" : ", page " + std::to_string(page.number + 1));
}

}  // namespace tessocl::batch
