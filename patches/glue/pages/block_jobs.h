// SPDX-License-Identifier: Apache-2.0
//
// Runs the calls in one of Tesseract's loops over a page's blocks on several threads, if the page
// has some to spare. The loop only queues its calls, and Finish makes them.

#ifndef TESSOCL_GLUE_PAGES_BLOCK_JOBS_H_
#define TESSOCL_GLUE_PAGES_BLOCK_JOBS_H_

#include <functional>
#include <vector>

namespace tesseract {
class TO_BLOCK_LIST;
}

namespace tessocl::glue {

// A job changes its own block alone. What the jobs print comes in their order, also if one of them
// ends the process.
class BlockJobs {
 public:
  explicit BlockJobs(tesseract::TO_BLOCK_LIST* blocks);

  // Stands in for `function` in the loop. Without spare threads, its calls are made at once.
  template <typename Function>
  auto Deferred(Function* function) {
    return [this, function](auto... arguments) {
      if (threads_ > 1) {
        jobs_.emplace_back([=] { function(arguments...); });
      } else {
        function(arguments...);
      }
    };
  }

  // Makes the calls that have been put off.
  void Finish();

 private:
  int threads_ = 1;
  std::vector<std::function<void()>> jobs_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_BLOCK_JOBS_H_
