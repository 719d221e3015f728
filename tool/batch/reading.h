// SPDX-License-Identifier: Apache-2.0
//
// Reads one input, with a `tesseract` process of its own.
//
// So the outputs are those of that file alone, and a crash costs no other file. Tesseract writes
// into pipes, because it would not notice a full disk.

#ifndef TESSOCL_TOOL_BATCH_READING_H_
#define TESSOCL_TOOL_BATCH_READING_H_

#include "tool/batch/cores.h"
#include "tool/batch/journal.h"
#include "tool/batch/progress.h"
#include "tool/batch/recipe.h"
#include "tool/batch/servers.h"
#include "tool/batch/spool.h"

namespace tessocl::batch {

// What the readings of a job share.
struct Job {
  const Options& options;
  const Recipe& recipe;
  const Folder& temporary;
  const Folder& drafts;
  Journal& journal;
  Cores& cores;
  Servers& servers;
  Progress& progress;
};

// Tells the progress what came of the task. `number` is its own within the job. Throws only what
// ends the job: Stopped, or std::system_error for a full disk.
void Perform(const Job& job, const Task& task, uint64_t number);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_READING_H_
