// SPDX-License-Identifier: Apache-2.0
//
// Judges from Tesseract's words whether a page lies on its side or upside down. A page that reads
// well costs nothing more.

#ifndef TESSOCL_TOOL_BATCH_TURNING_H_
#define TESSOCL_TOOL_BATCH_TURNING_H_

#include <optional>
#include <vector>

#include "tool/batch/formats/words.h"

namespace tessocl::batch {

class Legibility {
 public:
  explicit Legibility(const PageWords& page);

  // Degrees clockwise, the likeliest first. None if the page lies rightly.
  std::vector<int> TurnsToTry() const;
  // For the reading of a turned page.
  bool IsClearlyBetterThan(const Legibility& as_it_lies) const;
  bool IsBetterThan(const Legibility& other) const { return sure_letters_ > other.sure_letters_; }
  bool IsGood() const;
  bool on_its_side() const { return on_its_side_; }
  // For a turned sample of the page. Whether the whole is worth reading that way.
  bool IsPromising(const Legibility& as_it_lies) const;

 private:
  size_t words_ = 0;
  size_t letters_ = 0;
  size_t sure_letters_ = 0;
  double confidence_ = 0;  // The mean over the letters.
  bool only_pictures_ = false;
  bool vertical_ = false;
  bool on_its_side_ = false;  // The lines are vertical, and the script is not.
  bool top_is_left_ = false;  // Of those lines, as they were read.
};

// A ninth of a full page, where it has the most words. Most pages that read badly do so whichever
// way they lie, and this part shows that for little. Nothing for a page with few words.
std::optional<Rectangle> SampleOf(const PageWords& page);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_TURNING_H_
