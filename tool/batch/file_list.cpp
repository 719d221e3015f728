// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/file_list.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Windows PowerShell's `>` writes UTF-16. No UTF-8 starts with either byte of its mark.
std::string FromUtf16(std::istream& stream, const std::string& list) {
  const bool little = stream.peek() == 0xFF;
  std::u16string units;
  for (int first = 0, second = 0; (first = stream.get()) >= 0 && (second = stream.get()) >= 0;) {
    units += static_cast<char16_t>(little ? second << 8 | first : first << 8 | second);
  }
  try {
    if (!units.empty() && units[0] == u'\uFEFF') {
      return AsText(fs::path(units));
    }
  } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): as below.
  }
  throw WrongCall(list + " is no list of files");
}

// A file that really has such spaces or quotes in its name wins.
std::string PathIn(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t");
  if (first == line.npos) {
    return "";
  }
  std::string_view path = line.substr(first, line.find_last_not_of(" \t") + 1 - first);
  if (path.size() >= 2 && path.front() == path.back() && (path[0] == '"' || path[0] == '\'')) {
    path = path.substr(1, path.size() - 2);
  }
  return std::string(path != line && Examine(std::string(line)).error == 0 ? line : path);
}

void ReadLines(std::istream& stream, const std::string& list,
               const std::function<void(const std::string&)>& take) {
  for (std::string text; std::getline(stream, text);) {
    if (text.find('\0') != text.npos) {
      throw WrongCall(list + " is no list of lines; if NUL ends its paths, add --null");
    }
    // Lists that were joined have a mark each.
    size_t start = StartsWith(text, kByteOrderMark) ? kByteOrderMark.size() : 0;
    for (size_t end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\r', start), text.size());
      if (const std::string path = PathIn(text.substr(start, end - start)); !path.empty()) {
        take(path);
      }
    }
  }
}

}  // namespace

void ReadList(const std::string& list, bool null,
              const std::function<void(const std::string&)>& take) {
  const std::string name = list == "-" ? "standard input" : list;
  std::ifstream file;
  if (list != "-") {
    file.open(AsPath(list), std::ios::binary);
  }
  std::istream& stream = list == "-" ? std::cin : file;
  const int first = stream ? stream.peek() : 0;
  if (stream.fail()) {
    throw WrongCall("cannot read " + name + ": " + std::generic_category().message(errno));
  }
  if (null) {
    for (std::string path; std::getline(stream, path, '\0');) {
      if (!path.empty()) {
        take(path);
      }
    }
  } else if (first == 0xFF || first == 0xFE) {
    std::istringstream text(FromUtf16(stream, name));
    ReadLines(text, name, take);
  } else {
    ReadLines(stream, name, take);
  }
  ThrowIfStopped();
  if (stream.bad()) {
    throw WrongCall("cannot read " + name + " to its end");
  }
}

}  // namespace tessocl::batch
