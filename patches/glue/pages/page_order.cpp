// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "pages/page_order.h"

#include <tesseract/baseapi.h>

#include <string_view>
#include <typeinfo>
#include <vector>

#include "base/system.h"
#include "dict.h"
#include "pages/engine_access.h"
#include "pages/file_stamp.h"

namespace tessocl::glue {
namespace {

using tesseract::TessBaseAPI;
using tesseract::Tesseract;

// The switches and whole numbers that only change how one page is read or rendered. They include
// all that Debian's models set, and what detecting the orientation leaves set. Any other may open a
// window, write a file or keep state, and so may one that a later release adds. No fraction or text
// does.
constexpr std::string_view kHarmless =
    " allow_blob_division applybox_page assume_fixed_pitch_char_segment bland_unrej chop_enable"
    " classify_bln_numeric_mode classify_enable_adaptive_matcher classify_enable_learning"
    " curl_timeout edges_children_count_limit edges_children_fix edges_children_per_grandchild"
    " edges_max_children_layers edges_max_children_per_outline edges_use_new_outline_complexity"
    " enable_noise_removal hocr_char_boxes hocr_font_info jpg_quality language_model_ngram_on"
    " language_model_ngram_space_delimited_language load_bigram_dawg load_freq_dawg"
    " load_number_dawg load_punc_dawg load_system_dawg load_unambig_dawg log_level"
    " lstm_choice_iterations lstm_choice_mode lstm_use_matrix merge_fragments_in_matrix"
    " min_characters_to_try noise_maxperblob noise_maxperword ocr_devanagari_split_strategy"
    " page_xml_level page_xml_polygon pageseg_apply_music_mask pageseg_devanagari_split_strategy"
    " paragraph_text_based preserve_interword_spaces save_alt_choices"
    " segment_nonalphabetic_script suspect_level tess_cn_matching tessedit_create_alto"
    " tessedit_create_boxfile tessedit_create_hocr tessedit_create_lstmbox tessedit_create_page_xml"
    " tessedit_create_pdf tessedit_create_tsv tessedit_create_txt tessedit_create_wordstrbox"
    " tessedit_do_invert tessedit_enable_dict_correction tessedit_enable_doc_dict"
    " tessedit_minimal_rejection tessedit_ocr_engine_mode tessedit_pageseg_mode"
    " tessedit_write_rep_codes tessedit_write_unlv tessedit_zero_rejection textonly_pdf"
    " textord_disable_pitch_test textord_fast_pitch_test textord_force_make_prop_words"
    " textord_heavy_nr textord_max_noise_size textord_min_xheight textord_no_rejects"
    " textord_noise_rejrows textord_noise_rejwords textord_old_baselines textord_old_xheight"
    " textord_really_old_xheight textord_single_height_mode textord_skewsmooth_offset"
    " textord_skewsmooth_offset2 textord_space_size_is_variable textord_straight_baselines"
    " textord_tabfind_find_tables textord_tabfind_force_vertical_text"
    " textord_tabfind_vertical_text textord_tablefind_recognize_tables textord_use_cjk_fp_model"
    " thresholding_method tosp_old_to_constrain_sp_kn tosp_old_to_method"
    " tosp_only_small_gaps_for_kern tosp_use_pre_chopping unlv_tilde_crunching user_defined_dpi"
    " wordrec_enable_assoc ";

// The name of one that is neither harmless nor at its default, or nothing.
template <typename Param>
std::string FirstDoubtful(const std::vector<Param*>& params) {
  for (const Param* param : params) {
    Param usual = *param;
    usual.ResetToDefault();
    if (static_cast<int>(usual) != static_cast<int>(*param) &&
        kHarmless.find(std::string(" ") + param->name_str() + " ") == std::string_view::npos) {
      return param->name_str();
    }
  }
  return "";
}

bool ReadOnlyOnce(const tesseract::StringParam& file) {
  return !file.empty() && !IsRegularFile(file.c_str());
}

}  // namespace

std::string ReasonForOrder(TessBaseAPI& api, const char* retry_config, bool extended) {
  Tesseract& engine = *api.tesseract();
  const tesseract::Dict& dict = engine.getDict();
  // Detecting the orientation only reads the classifier. A program may have changed it before.
  const bool only_detects = engine.tessedit_pageseg_mode == tesseract::PSM_OSD_ONLY &&
                            engine.lang == "osd" && engine.num_sub_langs() == 0 && InCommand();
  if (engine.AnyTessLang() && !only_detects) {
    return "the legacy engine learns from each page";
  }
  if (retry_config != nullptr && *retry_config != '\0') {
    return "a retry configuration is given";
  }
  for (const tesseract::ParamsVectors* params : {tesseract::GlobalParams(), engine.params()}) {
    for (const std::string& name :
         {FirstDoubtful(params->bool_params), FirstDoubtful(params->int_params)}) {
      if (!name.empty()) {
        return name + " is set";
      }
    }
  }
  if (ReadOnlyOnce(dict.user_words_file) || ReadOnlyOnce(dict.user_patterns_file)) {
    return "the user's words or patterns can't be read again";
  }
  if (typeid(api) != typeid(TessBaseAPI) || extended ||
      dict.letter_is_okay_ != &tesseract::Dict::def_letter_is_okay) {
    return "the program has extended the API object";
  }
  return PageCarriesOver(api) ? "an earlier page affects the next" : "";
}

bool GlobalSettingsAreHarmless() {
  return FirstDoubtful(tesseract::GlobalParams()->bool_params).empty() &&
         FirstDoubtful(tesseract::GlobalParams()->int_params).empty();
}

// The network's path keeps nothing else from page to page. Even this needs a page whose last word
// does not end a line.
bool PageCarriesOver(TessBaseAPI& api) {
  Tesseract& engine = *api.tesseract();
  return engine.unlv_tilde_crunching &&
         tesseract::EngineAccess::Statistics(engine).last_char_was_tilde;
}

}  // namespace tessocl::glue
