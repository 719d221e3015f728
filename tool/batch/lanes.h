// SPDX-License-Identifier: Apache-2.0
//
// Reads one document's pages on several threads, and hands the results on in page order. Each
// thread, a lane, takes the next few pages, a step, until none are left.

#ifndef TESSOCL_TOOL_BATCH_LANES_H_
#define TESSOCL_TOOL_BATCH_LANES_H_

#include <functional>
#include <vector>

#include "tool/batch/page_reader.h"

namespace tessocl::batch {

struct Lanes {
  size_t count = 1;
  // How many pages each step takes. With 0 the steps shrink, so that all lanes end together.
  size_t fixed_step = 0;
  // These are called by one thread at a time.
  std::function<void(const std::vector<PageReading>&)> take;
  std::function<void(size_t)> on_lanes_left;
};

// Only a few steps wait for their turn, so memory does not grow with the document. If pages fail,
// it throws the error of the first.
void ReadInLanes(const PageReader& reader, const Lanes& lanes);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_LANES_H_
