// SPDX-License-Identifier: Apache-2.0
//
// Small tools for names and for the output of other programs. Paths are held as the bytes that the
// system gave, which on Windows means UTF-8.

#ifndef TESSOCL_TOOL_BASE_TEXT_H_
#define TESSOCL_TOOL_BASE_TEXT_H_

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace tessocl {

using Sink = std::function<void(std::string_view)>;

// Journals and shards depend on it, so it must never change.
inline uint64_t Digest(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

// As by printf, for a short text.
template <typename... Values>
std::string Format(const char* format, Values... values) {
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}

inline std::string Hexadecimal(uint64_t number) {
  return Format("%016" PRIx64, number);
}

inline bool StartsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string Join(const std::string& folder, const std::string& name) {
  return folder.empty() || folder.back() == '/' ? folder + name : folder + '/' + name;
}

// With its dot; empty if the name has none.
inline std::string_view ExtensionOf(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  const bool found = dot != path.npos && dot > 0 && path[dot] == '.' && path[dot - 1] != '/';
  return found ? path.substr(dot) : "";
}

inline std::string_view StemOf(std::string_view path) {
  return path.substr(0, path.size() - ExtensionOf(path).size());
}

inline std::string Counted(uint64_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

// Takes pieces of any length, and passes on whole lines without their ends.
inline Sink ByLine(Sink take) {
  return [take = std::move(take), line = std::string()](std::string_view piece) mutable {
    for (size_t end = 0; (end = piece.find('\n')) != piece.npos; piece.remove_prefix(end + 1)) {
      line.append(piece.substr(0, end));
      take({line.data(), line.size() - (!line.empty() && line.back() == '\r' ? 1 : 0)});
      line.clear();
    }
    line += piece;
  };
}

// Removes the first line from the text and returns it, with its end.
inline std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

inline Sink Into(std::string& text) {
  return [&text](std::string_view piece) { text += piece; };
}

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_TEXT_H_
