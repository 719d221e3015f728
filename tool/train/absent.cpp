// SPDX-License-Identifier: Apache-2.0
//
// For a build without ICU.

#include "runtime/log.h"
#include "tool/base/command.h"
#include "tool/train/train.h"

namespace tessocl::train {

int RunTrain(const Options& /*options*/) {
  Warn("train needs ICU; on Debian, install libicu-dev and build this tool again");
  return kWrongCall;
}

}  // namespace tessocl::train
