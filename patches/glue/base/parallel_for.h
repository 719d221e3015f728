// SPDX-License-Identifier: Apache-2.0
//
// Decides how many threads the process and each page may use, and runs work on them: ParallelFor
// for a loop, and SideJob for one task in the background. It also keeps Tesseract's own OpenMP
// regions from starting more threads meanwhile.

#ifndef TESSOCL_GLUE_BASE_PARALLEL_FOR_H_
#define TESSOCL_GLUE_BASE_PARALLEL_FOR_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>

namespace tessocl::glue {

// TESSERACT_THREADS. Without it, the command has OMP_THREAD_LIMIT or else the usable cores, and
// another program has one: its own code, such as an allocator for Leptonica, expects no other.
int ProcessThreads();

// The threads that work on this thread's page: its ThreadShare, else ProcessThreads.
int PageThreads();

// While it lives, Tesseract's own OpenMP regions on this thread start no threads.
class NoOpenMp {
 public:
  NoOpenMp();
  ~NoOpenMp();
  NoOpenMp(const NoOpenMp&) = delete;
  NoOpenMp& operator=(const NoOpenMp&) = delete;

 private:
  int outer_levels_;
};

// Whether those regions have enough cores, and can't wait for threads that a fork has lost.
bool OpenMpIsWelcome();

// While it lives, this thread's ParallelFor uses at most `threads`, and OpenMP none.
class ThreadShare {
 public:
  explicit ThreadShare(int threads);
  // Another thread may change the number meanwhile.
  explicit ThreadShare(const std::atomic<int>* threads);
  ~ThreadShare();
  ThreadShare(const ThreadShare&) = delete;
  ThreadShare& operator=(const ThreadShare&) = delete;

 private:
  const std::atomic<int> fixed_{0};
  const std::atomic<int>* outer_;
  NoOpenMp no_open_mp_;
};

// Calls `body` for each index below `count`, on at most `threads` threads. `worker` is below
// `threads` and belongs to one of them; the caller's is 0. The first exception is thrown again.
// No thread outlives the call, so the process may fork afterwards.
void ParallelFor(size_t count, int threads,
                 const std::function<void(size_t index, int worker)>& body);

// Work on a spare thread, beside this thread's own.
class SideJob {
 public:
  SideJob() = default;
  ~SideJob() { Join(); }
  SideJob(const SideJob&) = delete;
  SideJob& operator=(const SideJob&) = delete;

  // If no thread is spare, or memory runs out, the work is not done.
  void Start(std::function<void()> work);
  void Join();

 private:
  std::thread thread_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_PARALLEL_FOR_H_
