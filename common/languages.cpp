// SPDX-License-Identifier: Apache-2.0

#include "common/languages.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModelExtension = ".traineddata";

std::vector<std::string> FurtherFolders(const std::string& folder) {
  std::vector<std::string> folders;
  std::ifstream list(folder + "more-folders");
  for (std::string line; list >> std::ws && std::getline(list, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (fs::path(line).is_absolute()) {
      folders.push_back((fs::path(line) / "").string());
    }
  }
  return folders;
}

bool Has(const std::string& folder, const std::string& language) {
  std::error_code ignored;
  return fs::is_regular_file(folder + language + kModelExtension, ignored);
}

}  // namespace

std::string FolderOfLanguage(const std::string& folder, const std::string& language) {
  for (const std::string& further : FurtherFolders(folder)) {
    if (Has(further, language) && !Has(folder, language)) {
      return further;
    }
  }
  return folder;
}

void AddFurtherLanguages(const std::string& folder, std::vector<std::string>* languages) {
  constexpr auto kOptions = fs::directory_options::follow_directory_symlink |
                            fs::directory_options::skip_permission_denied;
  for (const std::string& further : FurtherFolders(folder)) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(further, kOptions, error), end; entry != end;
         entry.increment(error)) {
      const std::string language =
          entry->path().lexically_relative(further).replace_extension().generic_string();
      if (Has(further, language) &&
          std::find(languages->begin(), languages->end(), language) == languages->end()) {
        languages->push_back(language);
      }
    }
  }
}

}  // namespace tessocl
