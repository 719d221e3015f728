// SPDX-License-Identifier: Apache-2.0
//
// Merges the text that a PDF's page already has, its typed text, with the words that Tesseract
// reads in the page's picture.

#ifndef TESSOCL_TOOL_BATCH_TYPED_TEXT_H_
#define TESSOCL_TOOL_BATCH_TYPED_TEXT_H_

#include <string>
#include <utility>
#include <vector>

#include "tool/batch/formats/words.h"

namespace tessocl::batch {

// Removes the lines whose encoding is broken: Tesseract is sure that they show other letters.
void RemoveBrokenLines(PageWords& typed, const PageWords& read);

// For each word that was read, whether the PDF lacks it. It has those that lie on a `trusted` word,
// and those that lie on an equal word among `all` of its own.
std::vector<std::pair<std::string, bool>> FindNewWords(const PageWords& read,
                                                       const PageWords& trusted,
                                                       const PageWords& all);

// The typed words, and the words that were read elsewhere.
PageWords Merge(PageWords typed, PageWords read);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_TYPED_TEXT_H_
