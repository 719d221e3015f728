// SPDX-License-Identifier: Apache-2.0
//
// The members of Tesseract's engine that the page threads need and that are not public.

#ifndef TESSOCL_GLUE_PAGES_ENGINE_ACCESS_H_
#define TESSOCL_GLUE_PAGES_ENGINE_ACCESS_H_

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "tesseractclass.h"

namespace tesseract {

struct EngineAccess {
  static const LSTMRecognizer* Recognizer(const Tesseract& engine) {
    return engine.lstm_recognizer_;
  }
  static const TesseractStats& Statistics(const Tesseract& engine) { return engine.stats_; }
};

}  // namespace tesseract

#endif  // TESSOCL_GLUE_PAGES_ENGINE_ACCESS_H_
