// SPDX-License-Identifier: Apache-2.0

#include "base/parallel_for.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/exit_permit.h"
#include "base/system.h"
#include "common/resources.h"
#include "common/settings.h"

namespace tessocl::glue {
namespace {

constexpr int kOpenMpTeam = 4;  // What the regions in Tesseract's network ask for.

thread_local const std::atomic<int>* share = nullptr;

// Callers that bring threads of their own, one API object each, divide the helpers among them.
std::atomic<int> busy_helpers{0};

int ExchangeOpenMpLevels([[maybe_unused]] int levels) {
#if defined(_OPENMP) && _OPENMP >= 200805
  const int before = omp_get_max_active_levels();
  omp_set_max_active_levels(levels);
  return before;
#else
  return 0;
#endif
}

int ClaimHelpers(int wanted) {
  int busy = busy_helpers;
  int granted = 0;
  do {
    granted = std::clamp(ProcessThreads() - 1 - busy, 0, wanted);
  } while (!busy_helpers.compare_exchange_weak(busy, busy + granted));
  return granted;
}

// Each is read at the first call.
int RequestedThreads() {
  static std::atomic<int> known{-1};
  if (known < 0) {
    known = Settings::FromEnvironment().threads;
  }
  return known;
}

int AllowedThreads() {
  static std::atomic<int> known{0};
  if (known == 0) {
    const int named =
        RequestedThreads() != 0 ? RequestedThreads() : Settings::FromEnvironment().openmp_threads;
    known = named != 0 ? named : std::min(UsableCores(), kMostThreads);
  }
  return known;
}

}  // namespace

int ProcessThreads() {
  return InCommand() || RequestedThreads() != 0 ? AllowedThreads() : 1;
}

int PageThreads() {
  return share != nullptr ? std::max(share->load(), 1) : ProcessThreads();
}

// Tesseract's regions name their number of threads, which overrides omp_set_num_threads.
NoOpenMp::NoOpenMp() : outer_levels_(ExchangeOpenMpLevels(0)) {}

NoOpenMp::~NoOpenMp() {
  ExchangeOpenMpLevels(outer_levels_);
}

bool OpenMpIsWelcome() {
  static std::atomic<long> first_process{0};
  const long process = ProcessId();
  long first = 0;
  return (first_process.compare_exchange_strong(first, process) || first == process) &&
         (share != nullptr ? share->load() : AllowedThreads()) >= kOpenMpTeam;
}

ThreadShare::ThreadShare(int threads) : fixed_(threads), outer_(std::exchange(share, &fixed_)) {}

ThreadShare::ThreadShare(const std::atomic<int>* threads) : outer_(std::exchange(share, threads)) {}

ThreadShare::~ThreadShare() {
  share = outer_;
}

void ParallelFor(size_t count, int threads,
                 const std::function<void(size_t index, int worker)>& body) {
  const auto useful = static_cast<int>(std::min<size_t>(count, std::min(threads, PageThreads())));
  if (useful <= 1) {
    for (size_t index = 0; index < count; ++index) {
      body(index, 0);
    }
    return;
  }
  std::atomic<size_t> next{0};
  std::vector<std::exception_ptr> errors(useful);
  const auto work = [&](int worker) {
    const ThreadShare alone(1);
    try {
      for (size_t index = next++; index < count; index = next++) {
        body(index, worker);
      }
    } catch (...) {
      errors[worker] = std::current_exception();
      next = count;
    }
  };
  const auto help = [&work, permit = ExitPermit::OfThisThread()](int worker) {
    const ExitPermit::Scope scope(permit);
    work(worker);
  };
  std::vector<std::thread> helpers;
  helpers.reserve(useful);
  const int granted = ClaimHelpers(useful - 1);
  try {
    for (int worker = 1; worker <= granted && next < count; ++worker) {
      helpers.emplace_back(help, worker);
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work.
  }
  work(0);
  for (std::thread& helper : helpers) {
    helper.join();
  }
  busy_helpers -= granted;
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

void SideJob::Start(std::function<void()> work) {
  if (PageThreads() == 1 || ClaimHelpers(1) == 0) {
    return;
  }
  try {
    thread_ = std::thread([work = std::move(work), permit = ExitPermit::OfThisThread()] {
      const ExitPermit::Scope scope(permit);
      const ThreadShare alone(1);
      try {
        work();
      } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller does it.
      }
      --busy_helpers;
    });
  } catch (const std::exception&) {
    --busy_helpers;
  }
}

void SideJob::Join() {
  if (thread_.joinable()) {
    thread_.join();
  }
}

}  // namespace tessocl::glue
