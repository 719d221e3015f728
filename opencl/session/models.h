// SPDX-License-Identifier: Apache-2.0
//
// Makes the module's copies of Tesseract's networks, and shares them. Each thread that reads pages
// has a recognizer of its own, but together they need only one copy of the weights.

#ifndef TESSOCL_SESSION_MODELS_H_
#define TESSOCL_SESSION_MODELS_H_

#include <map>
#include <mutex>
#include <string>

#include "network/model.h"
#include "runtime/report.h"

namespace tessocl {

// Any thread may call any function. They throw Declined.
class Models {
 public:
  explicit Models(Report& report) : report_(report) {}

  // Returns an equal model if one is open.
  ModelPtr ForReading(const TessOclNetwork& network);
  // Returns the last one if that has the same shape, so that a server need not get another.
  ModelPtr ForTraining(TessOclNetwork network);

 private:
  ModelPtr Copy(const TessOclNetwork& network);

  Report& report_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const Model>> reading_;
  ModelPtr training_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_MODELS_H_
