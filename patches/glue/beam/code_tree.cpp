// SPDX-License-Identifier: Apache-2.0

#include "beam/code_tree.h"

#include <utility>

namespace tessocl::glue {
namespace {

constexpr int kAbsent = -1;
constexpr int kUnasked = -2;

}  // namespace

CodeTree::CodeTree(const tesseract::UnicharCompress& recoder, int null_code, int codes)
    : recoder_(recoder), null_code_(null_code), codes_(codes) {
  prefixes_.push_back(std::make_unique<Prefix>());
}

void CodeTree::Explore(Prefix& prefix) {
  const Branch absent = {kAbsent, 0, kUnasked, kRoot};
  prefix.by_code.assign(codes_, {absent, absent});
  int rank = 0;
  for (const int goes_on : {0, 1}) {
    const std::vector<int>* const list =
        goes_on != 0 ? recoder_.GetNextCodes(prefix.codes) : recoder_.GetFinalCodes(prefix.codes);
    for (size_t i = 0; list != nullptr && i < list->size(); ++i) {
      const int code = (*list)[i];
      if (code < 0 || code >= codes_ || (code == null_code_ && goes_on != 0)) {
        odd_ = true;
      } else {
        prefix.by_code[code][goes_on].rank = rank++;
      }
    }
  }
}

void CodeTree::FindOffered(Prefix& prefix, const std::vector<int>& picks) {
  if (prefix.by_code.empty()) {
    Explore(prefix);
  }
  std::vector<Branch>& offered = prefix.offered;
  offered.clear();
  for (size_t pick = 0; pick < picks.size(); ++pick) {
    const int code = picks[pick];
    for (const int goes_on : {0, 1}) {
      Branch& branch = prefix.by_code[code][goes_on];
      if (branch.rank == kAbsent) {
        continue;
      }
      if (branch.unichar == kUnasked) {
        tesseract::RecodedCharID codes = prefix.codes;
        codes.Set(codes.length(), code);
        const bool nothing = goes_on != 0 || (code == null_code_ && prefix.codes.length() == 0);
        branch.unichar = nothing ? tesseract::INVALID_UNICHAR_ID : recoder_.DecodeUnichar(codes);
        if (goes_on != 0) {
          branch.longer = static_cast<int>(prefixes_.size());
          prefixes_.emplace_back(std::make_unique<Prefix>())->codes = codes;
        }
      }
      branch.pick = static_cast<int>(pick);
      offered.push_back(branch);
      for (size_t at = offered.size() - 1; at > 0 && offered[at - 1].rank > branch.rank; --at) {
        std::swap(offered[at - 1], offered[at]);
      }
    }
  }
}

}  // namespace tessocl::glue
