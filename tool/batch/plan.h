// SPDX-License-Identifier: Apache-2.0
//
// Plans a run before anything is read. It gives each input's outputs their names, and finds out
// from the journal of earlier runs which of them must be written.

#ifndef TESSOCL_TOOL_BATCH_PLAN_H_
#define TESSOCL_TOOL_BATCH_PLAN_H_

#include <cstdint>

#include "tool/batch/recipe.h"
#include "tool/batch/spool.h"
#include "tool/batch/store/journal.h"

namespace tessocl::batch {

struct Workload {
  uint64_t files = 0;  // Those to be read.
  uint64_t bytes = 0;
  uint64_t passed_over = 0;
  // The identities of all shards' inputs, sorted.
  std::vector<uint64_t> inputs;
};

// Turns the inputs that were `found` into this shard's `tasks`. All shards see all inputs, and so
// agree on the names. Throws WrongCall if outputs collide with each other or with an input.
Workload Plan(const Options& options, const Recipe& recipe, const Journal& journal, Spool& found,
              Spool& tasks);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PLAN_H_
