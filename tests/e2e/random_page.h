// SPDX-License-Identifier: Apache-2.0
//
// A seeded page with columns of text in several scripts and directions, tables, rules, pictures
// and speckle, at some skew, depth and resolution.

#ifndef TESSOCL_TESTS_E2E_RANDOM_PAGE_H_
#define TESSOCL_TESTS_E2E_RANDOM_PAGE_H_

#include "image/pix.h"
#include "tests/e2e/painter.h"

namespace tessocl {

struct PageShape {
  int width;  // In hundredths of an inch, as is the height.
  int height;
  bool right_to_left;
};

PixPtr RandomPage(Painter& painter, const PageShape& shape);

}  // namespace tessocl

#endif  // TESSOCL_TESTS_E2E_RANDOM_PAGE_H_
