// SPDX-License-Identifier: Apache-2.0
//
// Tells the module early that a long document is coming, so that `auto` starts the driver.

#ifndef TESSOCL_GLUE_PAGES_PAGE_FORECAST_H_
#define TESSOCL_GLUE_PAGES_PAGE_FORECAST_H_

#include <cstddef>

struct Pix;

namespace tesseract {
class TessBaseAPI;
}

namespace tessocl::glue {

void ForecastPages(tesseract::TessBaseAPI& api, Pix* first_page, size_t pages);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_FORECAST_H_
