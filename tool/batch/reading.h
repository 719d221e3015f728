// SPDX-License-Identifier: Apache-2.0
//
// Does all the work for one input: opens the file, has its pages read, and puts the outputs in
// place.

#ifndef TESSOCL_TOOL_BATCH_READING_H_
#define TESSOCL_TOOL_BATCH_READING_H_

#include "tool/batch/cores.h"
#include "tool/batch/progress.h"
#include "tool/batch/review.h"
#include "tool/batch/spool.h"
#include "tool/batch/store/publisher.h"
#include "tool/batch/workers.h"

namespace tessocl::batch {

// What the readings of a job share.
struct Job {
  const Options& options;
  const Recipe& recipe;
  const Folder& temporary;
  const Folder& drafts;
  Journal& journal;
  Publisher& publisher;
  Cores& cores;
  Servers& servers;
  Workers& workers;
  Progress& progress;
  Review& review;
};

// Tells the progress and the review what came of the task. Throws only what ends the job: Stopped,
// or std::system_error for a full disk.
void Perform(const Job& job, const Task& task);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_READING_H_
