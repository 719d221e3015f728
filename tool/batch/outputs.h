// SPDX-License-Identifier: Apache-2.0
//
// Joins a document's pages, as they are read, into one output for each format. Each is written as a
// Draft, a hidden file that gets its real name only when it is complete.

#ifndef TESSOCL_TOOL_BATCH_OUTPUTS_H_
#define TESSOCL_TOOL_BATCH_OUTPUTS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tool/batch/pdf/pdf.h"
#include "tool/batch/recipe.h"
#include "tool/batch/store/draft.h"

namespace tessocl::batch {

class Outputs {
 public:
  // `base` is the outputs' name in the output folder, less their extensions.
  Outputs(Document& document, const Options& options, const Recipe& recipe, const Folder& drafts,
          const std::string& base);

  // Whether the PDF is the input with text added.
  bool adds_text() const { return adds_text_; }

  // The pages must come in their order.
  void Add(const std::vector<PageReading>& pages);
  void Finish();

  const Scores& scores() const { return scores_; }
  // By format. If the PDF cannot be made it has no draft, and `refusal` says why.
  std::map<std::string, Draft>& drafts() { return drafts_; }
  const std::string& refusal() const { return refusal_; }

 private:
  void AddText(const PageReading& page, bool renumber);
  void OnPdf(const std::function<void()>& work);

  Document& document_;
  const Recipe& recipe_;
  const Folder& folder_;
  std::map<std::string, Draft> drafts_;
  std::map<std::string, std::string> tails_;
  std::unique_ptr<SearchablePdf> pdf_;
  bool adds_text_ = false;
  std::string refusal_;
  Scores scores_;
  double confidence_sum_ = 0;
  uint64_t words_ = 0;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_OUTPUTS_H_
