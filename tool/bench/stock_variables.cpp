// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/stock_variables.h"

#include <algorithm>
#include <sstream>

#include "common/settings.h"
#include "tool/base/library.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

bool IsPatchedLibrary(const fs::directory_entry& entry) {
  return IsTesseractLibrary(entry.path()) && ExamineLibrary(entry.path()).patched;
}

std::string WithoutPatched(const std::string& search_path) {
  std::string kept;
  std::istringstream directories(search_path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    // The loader reads an empty entry so.
    directory = directory.empty() ? "." : directory;
    std::error_code ignored;
    if (std::none_of(fs::directory_iterator(directory, ignored), {}, IsPatchedLibrary)) {
      kept += (kept.empty() ? "" : ":") + directory;
    }
  }
  return kept;
}

}  // namespace

Variables StockVariables() {
  Variables variables = {{"OMP_THREAD_LIMIT", "1"}};
  for (const char* name : {"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"}) {
    variables[name] = WithoutPatched(Getenv(name));
  }
  return variables;
}

}  // namespace tessocl
