// SPDX-License-Identifier: Apache-2.0

#include "tool/base/command.h"

#include <allheaders.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <vector>

#include "common/resources.h"
#include "common/settings.h"
#include "runtime/log.h"
#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/base/process.h"

namespace tessocl {
namespace {

constexpr uint64_t kBytesPerJob = uint64_t{256} << 20;
constexpr std::chrono::milliseconds kBetweenFrames{200};

bool IsFullDisk(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr && MeansFullDisk(system->code());
}

}  // namespace

int RunCommand(const std::function<int()>& command) {
  setMsgSeverity(L_SEVERITY_NONE);
  int status = kSomeFileFailed;
  try {
    status = command();
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the signal tells of it.
  } catch (const std::exception& error) {
    Warn(Shown(Explanation(error)));
    const bool midway = IsFullDisk(error) || dynamic_cast<const BadFile*>(&error) != nullptr;
    status = midway ? kSomeFileFailed : kWrongCall;
  }
  ObeySignal();
  return status;
}

std::string Explanation(const std::exception& error) {
  return (IsFullDisk(error) ? "the disk is full: " : "") + std::string(error.what());
}

int UsualJobs() {
  if (const int named = GetSettings().threads; named > 0) {
    return named;
  }
  return static_cast<int>(std::clamp<uint64_t>(MemoryLeft() / kBytesPerJob, 1, UsableCores()));
}

void RunOnThreads(uint64_t threads, const std::function<void()>& work,
                  const std::function<void()>& show) {
  std::vector<std::future<void>> workers;
  try {
    while (workers.size() < threads) {
      workers.push_back(std::async(std::launch::async, work));
    }
  } catch (const std::system_error&) {
    // Fewer threads do the work.
    if (workers.empty()) {
      throw;
    }
  }
  for (const std::future<void>& worker : workers) {
    while (worker.wait_for(kBetweenFrames) != std::future_status::ready) {
      show();
    }
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

}  // namespace tessocl
