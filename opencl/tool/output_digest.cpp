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
      if (const size_t name = line.find("title='image \""); name != std::string::npos) {
        line.erase(name, line.find("\"; ", name) - name);
      }
      Extend(hocr_, line);
    }
    in_body = in_body || line == " <body>";
  }
}

bool OutputDigest::AddPdf(std::istream& pdf) {
  std::string stream;
  bool found = false;
  for (std::string line; std::getline(pdf, line);) {
    Extend(stream, line);
    if (line == "stream") {
      stream.clear();
    } else if (line.find("endstream") != std::string::npos) {
      found = true;
      Extend(exact_, stream);
      // Each file has the font once.
      if (streams_.insert(stream).second) {
        Extend(pdf_, stream);
      }
    }
  }
  return found;
}

}  // namespace tessocl
