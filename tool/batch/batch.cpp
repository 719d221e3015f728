// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/batch.h"

#include <allheaders.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

#include "common/resources.h"
#include "common/settings.h"
#include "runtime/log.h"
#include "tool/batch/errors.h"
#include "tool/batch/plan.h"
#include "tool/batch/reading.h"
#include "tool/batch/run.h"

namespace tessocl::batch {
namespace {

constexpr uint64_t kBytesPerJob = uint64_t{256} << 20;
// They look into the next files and wait for the disk, while the others keep the cores busy.
constexpr int kSpareThreads = 4;
constexpr std::chrono::milliseconds kBetweenFrames{200};

int JobsFor(const Options& options) {
  if (const int named = options.jobs > 0 ? options.jobs : GetSettings().threads; named > 0) {
    return named;
  }
  return static_cast<int>(std::clamp<uint64_t>(MemoryLeft() / kBytesPerJob, 1, UsableCores()));
}

bool IsFullDisk(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr && MeansFullDisk(system->code());
}

std::string Explanation(const std::exception& error) {
  return (IsFullDisk(error) ? "the disk is full: " : "") + std::string(error.what());
}

// Returns false if an error stopped the job.
bool PerformAll(const Job& job, Spool& tasks, uint64_t threads) {
  std::mutex mutex;
  uint64_t taken = 0;
  std::atomic<bool> failed = false;
  const auto work = [&] {
    try {
      for (Task task; !StopIsAsked();) {
        std::unique_lock lock(mutex);
        if (!tasks.Next(task)) {
          return;
        }
        const uint64_t number = taken++;
        lock.unlock();
        Perform(job, task, number);
      }
    } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the summary tells of it.
    } catch (const std::exception& error) {
      AskToStop();
      if (!failed.exchange(true)) {
        job.progress.Print("tesseract-opencl: " + Explanation(error));
      }
    }
  };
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
      job.progress.Show();
    }
  }
  return !failed;
}

int Batch(const Options& options) {
  if (options.inputs.empty() && options.lists.empty()) {
    throw WrongCall("name some files or folders, or a list of them with --files-from");
  }
  if (const FileFacts facts = Examine(options.output);
      options.output.empty() || (facts.error == 0 && facts.kind != FileFacts::Kind::kFolder)) {
    throw WrongCall("-o needs a folder, and '" + options.output + "' is none");
  }
  const Supervision supervision;
  const Workspace temporary_space(TemporaryFolder(), "batch");
  const Folder& temporary = temporary_space.folder();

  auto trial = std::async(std::launch::async, [&] { return TryOptions(options, temporary); });
  Spool found(temporary, "found");
  const uint64_t others = FindInputs(options, [&](const Input& input) { found.Add({input}); });
  const Recipe recipe = trial.get();
  // After the search, so that it knows every PDF that another shard has put in the search's way.
  Journal journal(options.output);
  Spool tasks(temporary, "tasks");
  const Workload workload = Plan(options, recipe, journal, found, tasks);

  const auto jobs = static_cast<uint64_t>(JobsFor(options));
  Progress progress(workload.files, workload.bytes, options.json);
  Servers servers(options, temporary, recipe.accelerated ? workload.files : 0, jobs,
                  [&](std::string_view line) { progress.Print(line); });
  const Workspace drafts(
      Join(options.output, kStateFolder),
      "drafts-" + std::to_string(options.shard) + "of" + std::to_string(options.shards));
  if (!recipe.accelerated && workload.files > 0) {
    Warn(Shown(options.tesseract) + " lacks the patches or their module, so this will be slow");
  }
  Cores cores(static_cast<int>(jobs), workload.files);
  const Job job{options, recipe, temporary, drafts.folder(), journal, cores, servers, progress};
  const bool finished =
      PerformAll(job, tasks, std::clamp<uint64_t>(workload.files, 1, jobs + kSpareThreads));
  progress.Summarize(others + workload.passed_over);
  return finished && !progress.some_failed() ? 0 : kSomeFileFailed;
}

}  // namespace

int RunBatch(const Options& options) {
  setMsgSeverity(L_SEVERITY_NONE);
  int status = kSomeFileFailed;
  try {
    status = Batch(options);
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): nothing had begun.
  } catch (const std::exception& error) {
    Warn(Shown(Explanation(error)));
    status = IsFullDisk(error) ? kSomeFileFailed : kWrongCall;
  }
  ObeySignal();
  return status;
}

}  // namespace tessocl::batch
