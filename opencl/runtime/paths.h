// SPDX-License-Identifier: Apache-2.0
//
// Converts between paths and the strings that hold them, which on Windows are UTF-8. The standard's
// functions for that changed their types in C++20, which recent releases of libqpdf ask for.

#ifndef TESSOCL_RUNTIME_PATHS_H_
#define TESSOCL_RUNTIME_PATHS_H_

#include <filesystem>
#include <string>
#include <string_view>

namespace tessocl {

inline std::filesystem::path AsPath(std::string_view text) {
#ifdef __cpp_lib_char8_t
  return std::u8string(text.begin(), text.end());
#else
  return std::filesystem::u8path(text);
#endif
}

inline std::string AsText(const std::filesystem::path& path) {
  const auto text = path.u8string();
  return {text.begin(), text.end()};
}

// With forward slashes on every system.
inline std::string AsGenericText(const std::filesystem::path& path) {
  const auto text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_PATHS_H_
