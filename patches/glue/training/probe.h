// SPDX-License-Identifier: Apache-2.0
//
// Asks the running library whether the module trains as it does. The answer depends on how the
// library was compiled.

#ifndef TESSOCL_GLUE_TRAINING_PROBE_H_
#define TESSOCL_GLUE_TRAINING_PROBE_H_

#include <optional>

#include "lines/layer_list.h"

namespace tessocl::glue {

// Trains two copies of the recognizer's network on the same drawn lines, one in the module, and
// compares all bits. There is no answer if the module does not take the work.
std::optional<bool> TrainsAlike(const TessOclTable& table, tesseract::LSTMRecognizer& recognizer,
                                const LayerList& layers);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_PROBE_H_
