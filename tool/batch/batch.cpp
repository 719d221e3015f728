// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <set>

#include "runtime/log.h"
#include "tool/base/command.h"
#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/base/run.h"
#include "tool/batch/pdf/pdf.h"
#include "tool/batch/plan.h"
#include "tool/batch/reading.h"
#include "tool/batch/report.h"
#include "tool/batch/store/workspace.h"

namespace tessocl::batch {
namespace {

// The others look into the next files and wait for the disk, which takes longer than to read a
// line.
constexpr int kThreadsPerJob = 5;

// Returns false if an error stopped the job.
bool PerformAll(const Job& job, Spool& tasks, uint64_t threads) {
  std::mutex mutex;
  std::atomic<bool> failed = false;
  const auto work = [&] {
    try {
      for (Task task; !StopIsAsked();) {
        std::unique_lock lock(mutex);
        if (!tasks.Next(task)) {
          return;
        }
        lock.unlock();
        Perform(job, task);
      }
    } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the summary tells of it.
    } catch (const std::exception& error) {
      AskToStop();
      if (!failed.exchange(true)) {
        job.progress.Print("tesseract-opencl: " + Explanation(error));
      }
    }
  };
  RunOnThreads(threads, work, [&] { job.progress.Show(); });
  return !failed;
}

// The inputs of a report are those that the call names. Returns whether it is in place.
bool WriteReport(const Job& job) {
  const Options& options = job.options;
  std::set<std::string> named = {Format("%u/%u", options.shard, options.shards)};
  for (const auto* const paths : {&options.inputs, &options.lists}) {
    for (const std::string& path : *paths) {
      // A pipe has another name each time.
      const FileFacts::Kind kind = Examine(path).kind;
      named.insert(kind == FileFacts::Kind::kFile || kind == FileFacts::Kind::kFolder
                       ? Resolved(path)
                       : "-");
    }
  }
  const uint64_t inputs = Digest(std::accumulate(named.begin(), named.end(), std::string())) | 1;
  const Findings& findings = job.review.findings();
  Draft draft(job.drafts, NameInJournal(options.report, options.output), options.report);
  draft.Write(ReportOn(findings, job.temporary, options.timeout_seconds));
  const std::string reason =
      job.publisher.Publish({{draft, true}}, {inputs, inputs}, findings.readers, {}).at(0);
  if (!reason.empty()) {
    job.progress.Print("tesseract-opencl: " + reason);
  }
  return reason.empty();
}

int Batch(const Options& options) {
  if (options.inputs.empty() && options.lists.empty()) {
    throw WrongCall("name some files or folders, or a list of them with --files-from");
  }
  if (const FileFacts facts = Examine(options.output);
      options.output.empty() || (facts.error == 0 && facts.kind != FileFacts::Kind::kFolder)) {
    throw WrongCall("-o needs a folder, and '" + options.output + "' is none");
  }
  if (Examine(options.report).kind == FileFacts::Kind::kFolder) {
    throw WrongCall("--report needs a file's name, and " + options.report + " is a folder");
  }
  const SupervisedFolder own_folder;
  const Folder& temporary = own_folder.folder();

  auto trial = std::async(std::launch::async, [&] { return TryOptions(options, temporary); });
  Spool found(temporary);
  const uint64_t others = FindInputs(options, [&](const Input& input) { found.Add({input}); });
  const Recipe recipe = trial.get();
  // After the search, so that it knows every PDF that another shard has put in the search's way.
  Journal journal(options.output);
  Spool tasks(temporary);
  const Workload workload = Plan(options, recipe, journal, found, tasks);

  const auto jobs = static_cast<uint64_t>(options.jobs > 0 ? options.jobs : UsualJobs());
  Progress progress(workload.files, workload.bytes, options.json);
  const Sink log = [&](std::string_view line) { progress.Print(line); };
  Servers servers(options, temporary, recipe.accelerated ? workload.files : 0, jobs, log);
  const Workspace drafts(
      Join(options.output, kStateFolder),
      "drafts-" + std::to_string(options.shard) + "of" + std::to_string(options.shards));
  if (!recipe.accelerated && workload.files > 0) {
    Warn(Shown(options.tesseract) + " lacks the patches or their module, so this will be slow");
  }
  Cores cores(static_cast<int>(jobs), workload.files);
  const auto is_input = [&](const FileFacts& file) {
    return std::binary_search(workload.inputs.begin(), workload.inputs.end(), file.identity);
  };
  Publisher publisher(options.output, journal,
                      {"batch", options.force, options.overwrite, is_input, ArePdfsAlike});
  Workers workers(options, recipe, temporary, servers, log);
  Review review(options.report);
  const Job job{options, recipe,  temporary, drafts.folder(), journal, publisher,
                cores,   servers, workers,   progress,        review};
  bool good =
      PerformAll(job, tasks,
                 std::clamp<uint64_t>(workload.files, 1,
                                      std::min<uint64_t>(kThreadsPerJob * jobs, jobs + 128)));
  if (!StopIsAsked()) {
    good = options.report.empty() || WriteReport(job);
  }
  // Detecting the orientation gives no words.
  if (!StopIsAsked() && recipe.tally == ".tsv") {
    for (const std::string& line : review.Summary()) {
      progress.Print(line);
    }
  }
  progress.Summarize(others + workload.passed_over);
  return good && !progress.some_failed() ? 0 : kSomeFileFailed;
}

}  // namespace

int RunBatch(const Options& options) {
  return RunCommand([&] { return Batch(options); });
}

}  // namespace tessocl::batch
