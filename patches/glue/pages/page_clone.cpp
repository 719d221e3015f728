// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "pages/page_clone.h"

#include <tesseract/baseapi.h>

#include <algorithm>
#include <filesystem>

#include "common/languages.h"
#include "dict.h"
#include "pages/page_hooks.h"
#include "pages/page_log.h"
#include "tessdatamanager.h"
#include "tesseractclass.h"

namespace tessocl::glue {
namespace {

using tesseract::TessBaseAPI;
using tesseract::Tesseract;

thread_local bool loading_clone = false;

std::vector<Tesseract*> LanguagesOf(TessBaseAPI& api) {
  std::vector<Tesseract*> languages{api.tesseract()};
  for (int i = 0; i < api.tesseract()->num_sub_langs(); ++i) {
    languages.push_back(api.tesseract()->get_sub_lang(i));
  }
  return languages;
}

// Loading a network reads these four, and lstm_use_matrix. The dictionary has its own copy of them.
std::vector<const tesseract::StringParam*> UserFiles(Tesseract* language) {
  const tesseract::Dict& dict = language->getDict();
  return {&dict.user_words_file, &dict.user_patterns_file, &dict.user_words_suffix,
          &dict.user_patterns_suffix};
}

std::vector<std::string> Loaded(Tesseract* language) {
  std::vector<std::string> loaded{language->lang, std::to_string(language->getDict().NumDawgs())};
  for (const tesseract::StringParam* file : UserFiles(language)) {
    loaded.emplace_back(file->c_str());
  }
  return loaded;
}

uint64_t BytesWhenLoaded(const std::string& directory, const std::string& language) {
  constexpr uint64_t kBufferBytes = 24 << 20;
  std::error_code missing;
  const uint64_t file_bytes = std::filesystem::file_size(
      FolderOfLanguage(directory, language) + language + ".traineddata", missing);
  return kBufferBytes + (missing ? 0 : 4 * file_bytes);
}

// No object has this class, since a derived one counts as a program's own and gets fewer shortcuts.
struct ApiMembers : TessBaseAPI {
  // FindLines would do this at the first page, where what it prints would count as that page's.
  static bool LoadDetector(TessBaseAPI& api) {
    tesseract::TessdataManager model;
    Tesseract*& detector = api.*&ApiMembers::osd_tesseract_;
    detector = new Tesseract;
    return detector->init_tesseract(api.*&ApiMembers::datapath_, "", "osd",
                                    tesseract::OEM_TESSERACT_ONLY, nullptr, 0, nullptr, nullptr,
                                    false, &model) == 0 &&
           !model.IsComponentAvailable(tesseract::TESSDATA_LANG_CONFIG);
  }
};

}  // namespace

ApiSnapshot::ApiSnapshot(TessBaseAPI& original)
    : data_directory_(original.GetDatapath()),
      legacy_(original.tesseract()->AnyTessLang()),
      needs_detector_(!legacy_ && tesseract::PSM_OSD_ENABLED(original.GetPageSegMode())),
      bytes_(needs_detector_ ? BytesWhenLoaded(data_directory_, "osd") : 0) {
  bool any_dictionary = false;
  for (Tesseract* language : LanguagesOf(original)) {
    language_names_ += (languages_.empty() ? "" : "+") + language->lang;
    languages_.push_back({Loaded(language), VariableValues(*language->params())});
    bytes_ += BytesWhenLoaded(data_directory_, language->lang);
    any_dictionary = any_dictionary || language->getDict().NumDawgs() > 0;
  }
  for (const tesseract::StringParam* file : UserFiles(original.tesseract())) {
    load_values_.emplace_back(file->c_str());
  }
  load_values_.emplace_back(any_dictionary ? "1" : "0");
}

std::unique_ptr<TessBaseAPI> ApiSnapshot::Clone() const {
  const std::vector<std::string> load_names{"user_words_file", "user_patterns_file",
                                            "user_words_suffix", "user_patterns_suffix",
                                            "lstm_use_matrix"};
  PageLog dropped;
  const PageLog::Recording recording(&dropped);
  auto clone = std::make_unique<TessBaseAPI>();
  loading_clone = true;
  const bool loaded =
      clone->Init(data_directory_.c_str(), language_names_.c_str(),
                  legacy_ ? tesseract::OEM_TESSERACT_ONLY : tesseract::OEM_LSTM_ONLY, nullptr, 0,
                  &load_names, &load_values_, false) == 0 &&
      (!needs_detector_ || ApiMembers::LoadDetector(*clone));
  loading_clone = false;
  if (!loaded || clone->tesseract()->AnyTessLang() != legacy_) {
    return nullptr;
  }
  const std::vector<Tesseract*> copies = LanguagesOf(*clone);
  if (!std::equal(
          copies.begin(), copies.end(), languages_.begin(), languages_.end(),
          [](Tesseract* copy, const Language& model) { return Loaded(copy) == model.loaded; })) {
    return nullptr;
  }
  for (size_t i = 0; i < copies.size(); ++i) {
    languages_[i].variables.CopyTo(copies[i]->params());
  }
  return clone;
}

bool LoadingClone() {
  return loading_clone;
}

void ReleaseDictionaries(TessBaseAPI& api) {
  for (Tesseract* language : LanguagesOf(api)) {
    language->getDict().End();
  }
}

}  // namespace tessocl::glue
