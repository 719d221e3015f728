// SPDX-License-Identifier: Apache-2.0
//
// Copies the caller's TessBaseAPI, so that each thread that reads pages has one of its own. A copy
// loads the same languages with the same variables, and so recognises a page exactly as the
// original would.

#ifndef TESSOCL_GLUE_PAGES_PAGE_CLONE_H_
#define TESSOCL_GLUE_PAGES_PAGE_CLONE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "lines/variable_values.h"

namespace tesseract {
class TessBaseAPI;
}

namespace tessocl::glue {

class ApiSnapshot {
 public:
  explicit ApiSnapshot(tesseract::TessBaseAPI& original);

  // For any thread. It prints nothing, and returns null if the copy would differ.
  std::unique_ptr<tesseract::TessBaseAPI> Clone() const;
  // About what a copy takes, with the buffers of its network.
  uint64_t bytes() const { return bytes_; }

 private:
  struct Language {
    // Its name, and what its dictionary was loaded from. VariableValues may have changed since.
    std::vector<std::string> loaded;
    VariableValues variables;
  };

  std::string data_directory_;
  std::string language_names_;
  std::vector<std::string> load_values_;
  std::vector<Language> languages_;
  bool legacy_;
  bool needs_detector_;
  uint64_t bytes_;
};

// For a clone that can't be destroyed. Tesseract warns at exit of dictionaries still in use.
void ReleaseDictionaries(tesseract::TessBaseAPI& api);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_CLONE_H_
