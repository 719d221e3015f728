// SPDX-License-Identifier: Apache-2.0
//
// Splits an output of Tesseract's, such as text, hOCR or TSV, into its pages. A page can then be
// given another number and image name, to become part of another document.

#ifndef TESSOCL_TOOL_BATCH_FORMATS_PAGES_H_
#define TESSOCL_TOOL_BATCH_FORMATS_PAGES_H_

#include <string>
#include <string_view>
#include <vector>

namespace tessocl::batch {

// Tesseract is always told to put this between the pages of a text, so that they can be found.
constexpr char kPageSeparator = '\f';

struct Parts {
  std::string_view head;
  std::vector<std::string_view> pages;
  std::string_view tail;
};

// Formats go by their extensions, with the dot. One whose pages cannot be told apart comes back as
// a single page.
bool CanSplit(const std::string& format);
Parts Split(const std::string& format, std::string_view document, size_t pages);

// For a format in which each page has a first line of its own, such as TSV.
bool StartsPage(const std::string& format, std::string_view line);

// `index` counts from 0.
std::string Renumbered(const std::string& format, std::string_view page, size_t index);

// For a head or a page. It then names that image, in well-formed XML.
std::string Renamed(const std::string& format, std::string_view part, const std::string& image);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_FORMATS_PAGES_H_
