// SPDX-License-Identifier: Apache-2.0
//
// Gives the threads that read pages access to the members of the class Tesseract that are not
// public. A patch makes EngineAccess a friend of that class.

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
