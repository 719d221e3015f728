// SPDX-License-Identifier: Apache-2.0
//
// The best way to cut a row into cells of about one pitch, for several columns at a time.

#ifndef TESSOCL_GLUE_LAYOUT_PITCH_CELLS_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_PITCH_CELLS_HOOK_H_

#include <cstdint>
#include <optional>

#include "points.h"
#include "statistc.h"

namespace tessocl::glue {

struct PitchSearch {
  const tesseract::STATS& projection;
  int left;
  int right;
  float pitch;
  float projection_scale;
  double joined_edge;
  double balance_factor;
  bool wide_vectors = true;  // If the processor has them. For the tests.
};

// What compute_pitch_sd2 returns and sets. Nothing if that is left to it.
std::optional<float> CutIntoCells(const PitchSearch& search, int16_t* occupied,
                                  int16_t* cuts_through_ink, tesseract::ICOORDELT_LIST* cuts);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_PITCH_CELLS_HOOK_H_
