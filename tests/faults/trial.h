// SPDX-License-Identifier: Apache-2.0
//
// Runs the module under the fault layer many times in one process, each time from its start.

#ifndef TESSOCL_TESTS_FAULTS_TRIAL_H_
#define TESSOCL_TESTS_FAULTS_TRIAL_H_

#include <memory>
#include <string>
#include <vector>

#include "faults/job.h"
#include "support/device.h"

namespace tessocl {

// What happened under one plan.
struct Trial {
  std::vector<Job::Outcome> pages;
  std::vector<std::string> log;
  std::vector<std::string> last_page;  // That page's part of the log.

  // The second words of the log's lines that start with `first_word`.
  std::vector<std::string> Logged(const std::string& first_word) const;
};

// Each test has a cache of its own, which holds the job's kernels and verdicts at first.
class FaultTest : public DeviceTest {
 protected:
  void SetUp() override;

  // Runs the job on a new session, and `more_pages` times again if a call was failed. Whatever the
  // plan, it expects right results, silence, proper use of OpenCL, and that every object is
  // released with the session's engine.
  Trial Try(const std::string& plan, const Job& job, int more_pages = 0) const;

  // For a test that makes its own calls.
  static void Arm(const std::string& plan);

  const Cache& cache() const { return *cache_; }
  static const Job& TinyJob();
  static const Job& TinyTraining();
  // The one whose kernels the cache holds.
  virtual const Job& UsualJob() const { return TinyJob(); }

 private:
  std::shared_ptr<const Cache> cache_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_FAULTS_TRIAL_H_
