// SPDX-License-Identifier: Apache-2.0
//
// Makes the HTML page that --report asks for, which shows a job's failures and its worst pages. The
// page needs no other file, and runs no script.

#ifndef TESSOCL_TOOL_BATCH_REPORT_H_
#define TESSOCL_TOOL_BATCH_REPORT_H_

#include <string>

#include "tool/batch/document.h"
#include "tool/batch/review.h"

namespace tessocl::batch {

// It opens the inputs of the worst pages again, for their pictures.
std::string ReportOn(const Findings& findings, const Folder& temporary, double timeout_seconds);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_REPORT_H_
