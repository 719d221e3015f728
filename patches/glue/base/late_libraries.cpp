// SPDX-License-Identifier: Apache-2.0

#include "base/late_libraries.h"

#include <cfenv>
#include <cstdio>
#include <string>

#include "base/system.h"
#include "common/ending.h"

namespace tessocl::glue {
namespace {

void* Load(const char* library, const char* symbol, std::string* error) {
  // Linked as usual, the libraries start before the command turns floating-point traps on.
  std::fenv_t callers{};
  std::feholdexcept(&callers);
  void* const address = LoadSymbol(library, symbol, error);
  std::fesetenv(&callers);
  return address;
}

}  // namespace

bool HasLateSymbol(const char* library, const char* symbol) {
  std::string ignored;
  return Load(library, symbol, &ignored) != nullptr;
}

void* LateSymbol(const char* library, const char* symbol) {
  constexpr int kLoadersStatus = 127;
  std::string error;
  void* const address = Load(library, symbol, &error);
  if (address == nullptr) {
    std::fprintf(stderr, "error while loading shared libraries: %s\n", error.c_str());
    std::fflush(nullptr);
    EndAtOnce(kLoadersStatus);
  }
  return address;
}

}  // namespace tessocl::glue
