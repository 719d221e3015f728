// SPDX-License-Identifier: Apache-2.0
//
// Finds language data that is spread over several folders. In a ready-made bundle, the folder of
// language data has a file, `more-folders`, that names further folders, one a line. A folder
// without that file is searched alone, as in stock Tesseract.
//
// A folder's name ends with its separator.

#ifndef TESSOCL_COMMON_LANGUAGES_H_
#define TESSOCL_COMMON_LANGUAGES_H_

#include <string>
#include <vector>

namespace tessocl {

// The first of those folders that has the language's model; `folder` itself if none has.
std::string FolderOfLanguage(const std::string& folder, const std::string& language);

// Adds the languages of the further folders, if `languages` lacks them.
void AddFurtherLanguages(const std::string& folder, std::vector<std::string>* languages);

}  // namespace tessocl

#endif  // TESSOCL_COMMON_LANGUAGES_H_
