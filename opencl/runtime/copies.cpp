// SPDX-License-Identifier: Apache-2.0

#include "runtime/copies.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <thread>
#include <utility>

#include "common/resources.h"
#include "runtime/os.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

constexpr size_t kChunkBytes = size_t{128} << 10;
constexpr size_t kBytesPerThread = size_t{1} << 20;
constexpr int kMostCopyThreads = 4;

// Calls copy(piece, offset in the piece, offset from `from`, size).
template <typename Piece, typename Copy>
void Cover(const std::vector<Piece>& pieces, size_t from, size_t to, const Copy& copy) {
  size_t start = 0;
  for (auto piece = pieces.begin(); start < to; start += piece++->size) {
    const size_t first = std::max(start, from);
    const size_t end = std::min(start + piece->size, to);
    if (first < end && piece->data != nullptr) {
      copy(*piece, first - start, first - from, end - first);
    }
  }
}

// If other threads copy too, the cores are likely to be busy, and helpers would only get in the
// way.
bool CopiesAlone() {
  constexpr double kQuietMilliseconds = 30;
  static std::atomic<double> last_of_any = 0;
  thread_local double last_own = 0;
  thread_local double last_of_another = -kQuietMilliseconds;
  static const Stopwatch clock;
  const double now = clock.Milliseconds();
  if (const double last = last_of_any.exchange(now); last != std::exchange(last_own, now)) {
    last_of_another = last;
  }
  return now - last_of_another >= kQuietMilliseconds;
}

}  // namespace

// Nobody waits for a helper to begin, which on a busy machine it may do only when all is done.
void InChunks(size_t bytes, const std::function<void(size_t, size_t)>& work) {
  struct Progress {
    std::atomic<size_t> begun = 0;
    std::atomic<size_t> done = 0;
  };
  const auto progress = std::make_shared<Progress>();
  const auto help = [progress, bytes, &work] {
    for (size_t from = 0; (from = progress->begun.fetch_add(kChunkBytes)) < bytes;) {
      work(from, std::min(from + kChunkBytes, bytes));
      progress->done += kChunkBytes;
    }
  };
  static const size_t most_threads = std::min(UsableCores(), kMostCopyThreads);
  try {
    for (size_t threads = CopiesAlone() ? std::min(bytes / kBytesPerThread, most_threads) : 1;
         threads > 1; --threads) {
      os::StartThread(help);
    }
  } catch (const std::exception&) {
    // Fewer threads do it.
  }
  help();
  while (progress->done < bytes) {
    std::this_thread::yield();
  }
}

void Gather(const std::vector<Bytes>& pieces, size_t from, size_t to, char* target) {
  Cover(pieces, from, to, [&](const Bytes& piece, size_t inside, size_t at, size_t size) {
    std::memcpy(target + at, static_cast<const char*>(piece.data) + inside, size);
  });
}

void Scatter(const std::vector<MutableBytes>& pieces, size_t from, size_t to, const char* source) {
  Cover(pieces, from, to, [&](const MutableBytes& piece, size_t inside, size_t at, size_t size) {
    std::memcpy(static_cast<char*>(piece.data) + inside, source + at, size);
  });
}

}  // namespace tessocl
