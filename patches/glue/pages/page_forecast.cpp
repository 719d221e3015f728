// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "pages/page_forecast.h"

#include <allheaders.h>
#include <tesseract/baseapi.h>

#include "lstmrecognizer.h"
#include "module/loader.h"
#include "pages/engine_access.h"

namespace tessocl::glue {

void ForecastPages(tesseract::TessBaseAPI& api, Pix* first_page, size_t pages) {
  // A page of text at 300 dpi has about this many multiply-adds a pixel with the smallest models.
  constexpr double kWorkPerPixel = 1000;
  const tesseract::LSTMRecognizer* const recognizer =
      tesseract::EngineAccess::Recognizer(*api.tesseract());
  if (const TessOclTable* const table = recognizer != nullptr ? Table() : nullptr) {
    table->expect_lines(recognizer->IsIntMode() ? 1 : 0,
                        kWorkPerPixel * pixGetWidth(first_page) * pixGetHeight(first_page) * pages);
  }
}

}  // namespace tessocl::glue
