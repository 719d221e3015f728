// SPDX-License-Identifier: Apache-2.0

#include "tool/base/output_digest.h"

#include <algorithm>
#include <fstream>
#include <string_view>

#include "runtime/bytes.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

void Extend(std::string& hash, const std::string& part) {
  hash = Hash(BytesOf(hash + part));
}

bool OpensWith(const std::string& line, std::string_view start) {
  return line.compare(std::min(line.find_first_not_of(" \t"), line.size()), start.size(), start) ==
         0;
}

// Drops the first run of digits from `at` on.
void DropNumber(std::string& line, size_t at) {
  constexpr const char* kDigits = "0123456789";
  const size_t first = std::min(line.find_first_of(kDigits, at), line.size());
  line.erase(first, line.find_first_not_of(kDigits, first) - first);
}

void DropNumbersAfter(std::string& line, std::string_view marker) {
  for (size_t at = line.find(marker); at != std::string::npos; at = line.find(marker, at + 1)) {
    DropNumber(line, at);
  }
}

bool TellsTime(const std::string& format, const std::string& line) {
  return format == "pdf" ? OpensWith(line, "/CreationDate ")
                         : format == "page.xml" &&
                               (OpensWith(line, "<Created>") || OpensWith(line, "<LastChange>"));
}

void AddExact(const std::string& format, std::istream& file, std::string& hash) {
  for (std::string line; std::getline(file, line);) {
    if (!TellsTime(format, line)) {
      Extend(hash, file.eof() ? line : line + '\n');
    }
  }
}

// A form feed separates pages. Whether one also follows the last depends on Tesseract's version.
void AddText(std::istream& file, std::string& hash) {
  for (std::string page; std::getline(file, page, '\f');) {
    if (!page.empty()) {
      Extend(hash, page);
    }
  }
}

// The streams hold the text, the images and the font, which each file has once.
void AddPdf(std::istream& file, std::set<std::string>& seen, std::string& hash) {
  std::string stream;
  for (std::string line; std::getline(file, line);) {
    Extend(stream, line);
    if (line == "stream") {
      stream.clear();
    } else if (line.find("endstream") != std::string::npos && seen.insert(stream).second) {
      Extend(hash, stream);
    }
  }
}

// Takes the page's number and its file's name out of a line.
void Unnumber(const std::string& format, std::string& line) {
  if (format == "hocr") {
    DropNumbersAfter(line, " id='");
    DropNumbersAfter(line, "; ppageno ");
    if (const size_t name = line.find("title='image \""); name != std::string::npos) {
      line.erase(name, line.find("\"; ", name) - name);
    }
  } else if (format == "xml") {
    DropNumbersAfter(line, " PHYSICAL_IMG_NR=\"");
    DropNumbersAfter(line, " ID=\"page_");
  } else if (format == "osd") {
    DropNumbersAfter(line, "Page number: ");
  } else if (format == "tsv") {
    DropNumber(line, line.find('\t'));
  } else if (format == "box") {
    DropNumber(line, line.rfind(' '));
  }
}

// Leaves out what a document has once, before and after its pages.
void AddLines(const std::string& format, std::istream& file, std::string& hash) {
  const std::string frame = format == "hocr" ? "body>" : format == "xml" ? "Layout>" : "";
  bool inside = frame.empty() && format != "tsv";
  for (std::string line; std::getline(file, line);) {
    inside = inside && (frame.empty() || !OpensWith(line, "</" + frame));
    if (inside) {
      Unnumber(format, line);
      Extend(hash, line);
    }
    inside = inside || frame.empty() || OpensWith(line, "<" + frame);
  }
}

}  // namespace

void OutputDigest::Add(const fs::path& directory) {
  for (const fs::path& path : fs::directory_iterator(directory)) {
    const std::string name = path.filename().string();
    const std::string format = name.substr(name.find('.') + 1);
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      throw std::runtime_error("cannot read " + path.string());
    }
    AddExact(format, file, exact_[format]);
    file.clear();
    file.seekg(0);
    if (format == "txt") {
      AddText(file, unnumbered_[format]);
    } else if (format == "pdf") {
      AddPdf(file, pdf_streams_, unnumbered_[format]);
    } else {
      AddLines(format, file, unnumbered_[format]);
    }
  }
}

bool AllEmpty(const OutputDigest::Hashes& hashes) {
  return std::all_of(hashes.begin(), hashes.end(),
                     [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace tessocl
