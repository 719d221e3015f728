// SPDX-License-Identifier: Apache-2.0

#include "tool/output_digest.h"

#include <algorithm>
#include <string_view>

#include "runtime/bytes.h"

namespace tessocl {
namespace {

void Extend(std::string& hash, const std::string& part) {
  hash = Hash(BytesOf(hash + part));
}

// Drops the first run of digits after each `marker`.
void DropNumbers(std::string& line, std::string_view marker) {
  constexpr const char* kDigits = "0123456789";
  for (size_t at = line.find(marker); at != std::string::npos; at = line.find(marker, at + 1)) {
    const size_t first = std::min(line.find_first_of(kDigits, at), line.size());
    line.erase(first, line.find_first_not_of(kDigits, first) - first);
  }
}

}  // namespace

void OutputDigest::Add(std::istream& text, std::istream& hocr) {
  // A form feed separates pages. Whether one also follows the last depends on Tesseract's version.
  for (std::string page; std::getline(text, page, '\f');) {
    Extend(exact_, text.eof() ? page : page + '\f');
    if (!page.empty()) {
      Extend(text_, page);
    }
  }
  bool in_body = false;
  for (std::string line; std::getline(hocr, line);) {
    Extend(exact_, hocr.eof() ? line : line + '\n');
    in_body = in_body && line != " </body>";
    if (in_body) {
      DropNumbers(line, " id='");
      DropNumbers(line, "; ppageno ");
      Extend(hocr_, line);
    }
    in_body = in_body || line == " <body>";
  }
}

}  // namespace tessocl
