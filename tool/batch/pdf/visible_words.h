// SPDX-License-Identifier: Apache-2.0
//
// Finds which words of a PDF's own text its rendered page shows.
//
// The page is rendered whole, without its text, and as its text alone. The last shows where the
// letters' ink would be. A word shows if, for each of its letters, most of that ink makes a
// difference between the first two. So neither a box over a part of a word, nor other text on that
// box, lets the word pass.

#ifndef TESSOCL_TOOL_BATCH_PDF_VISIBLE_WORDS_H_
#define TESSOCL_TOOL_BATCH_PDF_VISIBLE_WORDS_H_

#include "tool/batch/document.h"
#include "tool/batch/image/tiff.h"

namespace tessocl::batch {

// All three have one size. `text_alone` is grey, and the others have 8 bits a sample.
TypedText FindVisibleWords(PageWords words, const RawImage& whole, const RawImage& without_text,
                           const RawImage& text_alone);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_VISIBLE_WORDS_H_
