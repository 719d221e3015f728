// SPDX-License-Identifier: Apache-2.0
//
// When a document's pages must be processed one after the other, by the caller's own API object.

#ifndef TESSOCL_GLUE_PAGES_PAGE_ORDER_H_
#define TESSOCL_GLUE_PAGES_PAGE_ORDER_H_

#include <string>

namespace tesseract {
class TessBaseAPI;
}

namespace tessocl::glue {

// Empty if there is none. `extended` is as for PagesAhead.
std::string ReasonForOrder(tesseract::TessBaseAPI& api, const char* retry_config, bool extended);

// Whether the page that `api` has just processed can affect its next one.
bool PageCarriesOver(tesseract::TessBaseAPI& api);

// Whether no global variable is set that may open a window, write a file or keep state.
bool GlobalSettingsAreHarmless();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_ORDER_H_
