// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "page_order.h"

#include <tesseract/baseapi.h>

#include <algorithm>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "dict.h"
#include "page_access.h"
#include "page_system.h"
#include "tesseractclass.h"

namespace tessocl::glue {

using tesseract::TessBaseAPI;
using tesseract::Tesseract;

TESSOCL_EXPOSE(Statistics, Tesseract, stats_, tesseract::TesseractStats)
TESSOCL_EXPOSE(CustomReader, TessBaseAPI, reader_, tesseract::FileReader)
TESSOCL_EXPOSE(EquationDetector, TessBaseAPI, equ_detect_, tesseract::EquationDetect*)

namespace {

using Words = std::initializer_list<std::string_view>;

// Whether a variable whose name has one of these words is not zero.
template <typename Param>
bool AnySet(const std::vector<Param*>& params, Words words) {
  return std::any_of(params.begin(), params.end(), [&](const Param* param) {
    const std::string_view name = param->name_str();
    // applybox_debug is on by default, and only training reads it.
    return static_cast<int>(*param) != 0 && name != "applybox_debug" &&
           std::any_of(words.begin(), words.end(),
                       [&](std::string_view word) { return name.find(word) != name.npos; });
  });
}

bool AnySet(Tesseract& engine, Words words) {
  const auto in = [&](const tesseract::ParamsVectors* params) {
    return AnySet(params->int_params, words) || AnySet(params->bool_params, words);
  };
  return in(tesseract::GlobalParams()) || in(engine.params());
}

bool ReadOnlyOnce(const tesseract::StringParam& file) {
  return !file.empty() && !IsRegularFile(file.c_str());
}

}  // namespace

const char* ReasonForOrder(TessBaseAPI& api, const char* retry_config) {
  Tesseract& engine = *api.tesseract();
  const tesseract::Dict& dict = engine.getDict();
  if (engine.AnyTessLang()) {
    return "the legacy engine learns from each page";
  }
  if (tesseract::PSM_OSD_ENABLED(engine.tessedit_pageseg_mode)) {
    return "orientation detection uses the legacy engine";
  }
  if (AnySet(engine, {"equation_detect"}) || EquationDetector(api) != nullptr) {
    return "equation detection uses the legacy engine";
  }
  if (retry_config != nullptr && *retry_config != '\0') {
    return "a retry configuration is given";
  }
  if (AnySet(engine, {"_train", "from_boxes", "from_line_boxes"})) {
    return "training is on";
  }
  if (AnySet(engine, {"debug", "display", "_show_", "_dump_", "write_images", "test_pt",
                      "only_strokewidths"})) {
    return "debug output is on";
  }
  if (AnySet(engine, {"save_adapted_templates"})) {
    return "each API object would save its templates";
  }
  if (ReadOnlyOnce(dict.user_words_file) || ReadOnlyOnce(dict.user_patterns_file)) {
    return "the user's words or patterns can't be read again";
  }
  if (typeid(api) != typeid(TessBaseAPI) || CustomReader(api) != nullptr ||
      dict.letter_is_okay_ != &tesseract::Dict::def_letter_is_okay) {
    return "the program has extended the API object";
  }
  return PageCarriesOver(api) ? "an earlier page affects the next" : nullptr;
}

// The network's path keeps nothing else from page to page. Even this needs a page whose last word
// does not end a line.
bool PageCarriesOver(TessBaseAPI& api) {
  Tesseract& engine = *api.tesseract();
  return engine.unlv_tilde_crunching && Statistics(engine).last_char_was_tilde;
}

}  // namespace tessocl::glue
