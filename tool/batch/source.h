// SPDX-License-Identifier: Apache-2.0
//
// Works out the two things that Publisher needs to know of an input: the hashes that say which file
// and options its outputs are made from, and who may read those outputs.

#ifndef TESSOCL_TOOL_BATCH_SOURCE_H_
#define TESSOCL_TOOL_BATCH_SOURCE_H_

#include <string>

#include "tool/batch/inputs.h"
#include "tool/batch/recipe.h"
#include "tool/batch/store/publisher.h"

namespace tessocl::batch {

// The result refers to the recipe and the input.
Source SourceOf(const Options& options, const Recipe& recipe, const Input& input);

// For an output at that path.
Readers ReadersOf(const Input& input, const std::string& output);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SOURCE_H_
