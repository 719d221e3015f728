// SPDX-License-Identifier: Apache-2.0
//
// Decides whether a document's pages may be read side by side. In some cases, as when the legacy
// engine learns from each page, the caller's own API object must process them one after the other.
// docs/threads.md lists the cases.

#ifndef TESSOCL_GLUE_PAGES_PAGE_ORDER_H_
#define TESSOCL_GLUE_PAGES_PAGE_ORDER_H_

#include <string>

namespace tesseract {
class TessBaseAPI;
}

namespace tessocl::glue {

// Why the pages must stay in order; empty if they need not. `extended` is as for PagesAhead.
std::string ReasonForOrder(tesseract::TessBaseAPI& api, const char* retry_config, bool extended);

// Whether the page that `api` has just processed can affect its next one.
bool PageCarriesOver(tesseract::TessBaseAPI& api);

// Whether no global variable is set that may open a window, write a file or keep state.
bool GlobalSettingsAreHarmless();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_ORDER_H_
