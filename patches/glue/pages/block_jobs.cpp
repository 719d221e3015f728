// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "pages/block_jobs.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <thread>
#include <utility>

#include "base/exit_permit.h"
#include "base/parallel_for.h"
#include "base/reservation.h"
#include "blobbox.h"
#include "pages/page_log.h"
#include "pages/page_order.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

// A thread repays its start with an area of this many squares of the text's size.
constexpr double kSquaresPerThread = 800;
constexpr uint64_t kBytesPerThread = uint64_t{16} << 20;

struct Outcome {
  PageLog messages;
  std::atomic<bool> done{false};
};

// For a job that ends the process. One before it may do that first, or wait for a lock of this one.
void PrintUpTo(std::deque<Outcome>& outcomes, size_t last, PageLog* page_log) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (size_t i = 0; i < last && std::chrono::steady_clock::now() < deadline;) {
    if (outcomes[i].done) {
      ++i;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
  const PageLog::Recording recording(page_log);
  for (size_t i = 0; i <= last && (i == last || outcomes[i].done); ++i) {
    outcomes[i].messages.Replay();
  }
}

}  // namespace

BlockJobs::BlockJobs(tesseract::TO_BLOCK_LIST* blocks) {
  if (PageThreads() == 1 || !TESSOCL_SHORTCUT("pages/spare-threads").On()) {
    return;
  }
  double squares = 0;
  double largest = 1;
  tesseract::TO_BLOCK_IT next(blocks);
  for (next.mark_cycle_pt(); !next.cycled_list(); next.forward()) {
    const double size = std::max(next.data()->line_size, 8.0F);
    const double own = next.data()->block->pdblk.bounding_box().area() / (size * size);
    squares += own;
    largest = std::max(largest, own);
  }
  // One thread has the largest block, and more than are needed for the rest would only wait.
  const double useful = 1 + std::min((squares - largest) / kSquaresPerThread, squares / largest);
  if (useful >= 2 && GlobalSettingsAreHarmless()) {
    threads_ = static_cast<int>(std::min<double>(useful, PageThreads()));
  }
}

void BlockJobs::Finish() {
  const std::vector<std::function<void()>> jobs = std::exchange(jobs_, {});
  if (jobs.empty()) {
    return;
  }
  TESSOCL_SHORTCUT("pages/spare-threads").Take();
  Reservation memory;
  std::deque<Outcome> outcomes(jobs.size());
  PageLog* const page_log = PageLog::OfThisThread();
  ParallelFor(jobs.size(), 1 + memory.Add(threads_ - 1, kBytesPerThread), [&](size_t index, int) {
    const ExitPermit::LastWords last_words([&] { PrintUpTo(outcomes, index, page_log); });
    {
      const PageLog::Recording recording(&outcomes[index].messages);
      jobs[index]();
    }
    outcomes[index].done = true;
  });
  for (Outcome& outcome : outcomes) {
    outcome.messages.Replay();
  }
}

}  // namespace tessocl::glue
