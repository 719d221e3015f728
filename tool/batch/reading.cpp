// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/reading.h"

#include <atomic>

#include "tool/batch/lanes.h"
#include "tool/batch/outputs.h"
#include "tool/batch/source.h"

namespace tessocl::batch {
namespace {

// Where a process starts for each step, or learns from page to page, steps are long. They are then
// always the same, so that the text does not depend on the number of cores.
constexpr size_t kPagesInOrder = 32;

void AddError(Outcome& outcome, const std::string& error) {
  outcome.error += (outcome.error.empty() || error.empty() ? "" : "; ") + error;
}

Readers ReadersFor(const Job& job, const Task& task) {
  return ReadersOf(task.input, Join(job.options.output, task.base));
}

class Reading {
 public:
  Reading(const Job& job, const Task& task)
      : job_(job), task_(task), share_(job.cores), deadline_{job.options.timeout_seconds} {}

  void Read(Outcome& outcome) {
    const std::unique_ptr<Document> document = OpenDocument(task_.input, surroundings_);
    pages_ = document->pages();
    // Before it has a core, which would idle while the disk is busy.
    Outputs outputs(*document, job_.options, job_.recipe, job_.drafts, task_.base);
    share_.Await(pages_);
    deadline_.stopwatch = {};
    ThrowIfStopped();
    ReadPages(*document, outputs);
    outputs.Finish();
    outcome.scores = outputs.scores();
    outcome.warning = document->warning();
    Publish(outputs, outcome);
  }

  double seconds() const { return deadline_.stopwatch.Milliseconds() / 1000; }
  double share_left() const { return pages_ == 0 ? 1 : 1 - ShareOfPage() * pages_read_; }

 private:
  double ShareOfPage() const { return 1 / static_cast<double>(pages_); }

  void ReadPages(Document& document, Outputs& outputs) {
    const Recipe& recipe = job_.recipe;
    const bool whole = document.IsPlain() && (recipe.splittable || pages_ == 1);
    Lanes lanes;
    lanes.fixed_step = whole                       ? pages_
                       : !recipe.splittable        ? 1
                       : recipe.pages_side_by_side ? 0
                                                   : kPagesInOrder;
    const size_t step = std::max<size_t>(lanes.fixed_step, 1);
    lanes.count = std::min<size_t>(share_.held(), (pages_ + step - 1) / step);
    lanes.take = [&](const std::vector<PageReading>& pages) {
      if (whole) {
        share_.Keep(0);
      }
      outputs.Add(pages);
    };
    lanes.on_lanes_left = [&](size_t left) { share_.Keep(left); };
    if (!recipe.pages_side_by_side) {
      share_.Keep(lanes.count);
    }
    if (!document.IsSmall()) {
      job_.servers.Expect(pages_, whole);
    }
    Request request;
    request.small = document.IsSmall();
    // More threads would take a new worker, whose start costs more than a line.
    request.threads =
        request.small && pages_ == 1 ? 1 : std::max<size_t>(share_.threads() / lanes.count, 1);
    request.text_only = outputs.adds_text() || recipe.text_only;
    request.on_page = [&] {
      job_.progress.CountPage(ShareOfPage(), task_.input.facts.size);
      if (const size_t read = ++pages_read_; whole) {
        share_.Keep(std::max<uint64_t>(pages_ - read, 1));
      }
    };
    ReadInLanes({document, job_.workers, job_.options, recipe, surroundings_, request}, lanes);
  }

  // Every format is offered, so that one which another run has meanwhile written follows too.
  void Publish(Outputs& outputs, Outcome& outcome) const {
    std::vector<Publisher::Output> offered;
    const std::vector<std::string>& formats = job_.recipe.extensions;
    for (size_t index = 0; index < formats.size(); ++index) {
      const bool due = (task_.due >> index & 1) != 0;
      if (const auto draft = outputs.drafts().find(formats[index]);
          draft != outputs.drafts().end()) {
        offered.push_back({draft->second, due});
      } else if (due) {
        AddError(outcome, outputs.refusal());
      }
    }
    const std::vector<std::string> reasons =
        job_.publisher.Publish(offered, SourceOf(job_.options, job_.recipe, task_.input),
                               ReadersFor(job_, task_), outcome.scores);
    for (size_t index = 0; index < offered.size(); ++index) {
      AddError(outcome, reasons[index]);
      if (reasons[index].empty()) {
        outcome.outputs.push_back(offered[index].draft.path());
      }
    }
  }

  const Job& job_;
  const Task& task_;
  Cores::Share share_;
  Deadline deadline_;
  const Surroundings surroundings_{job_.temporary, deadline_};
  size_t pages_ = 0;
  std::atomic<size_t> pages_read_ = 0;
};

void Recall(const Job& job, const Task& task, Outcome& outcome) {
  const Readers readers = ReadersFor(job, task);
  for (const std::string& format : job.recipe.extensions) {
    if (outcome.scores.by_page.empty()) {
      outcome.scores = job.journal.ScoresOf(job.journal.History(task.base + format).at(0));
    }
    Protect(outcome.outputs.emplace_back(Join(job.options.output, task.base + format)), readers);
  }
}

}  // namespace

void Perform(const Job& job, const Task& task) {
  Outcome outcome;
  outcome.input = task.input.path;
  outcome.unchanged = task.due == 0;
  std::optional<Reading> reading;
  try {
    if (outcome.unchanged) {
      Recall(job, task, outcome);
    } else {
      reading.emplace(job, task).Read(outcome);
    }
  } catch (const std::system_error& error) {
    if (MeansFullDisk(error.code())) {
      // Before this file's core goes to the next.
      AskToStop();
      throw;
    }
    outcome.error = error.what();
  } catch (const std::bad_alloc&) {
    outcome.error = "there is too little memory to read it";
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  outcome.seconds = reading ? reading->seconds() : 0;
  const double share_left = reading ? reading->share_left() : 0;
  reading.reset();
  job.review.Add(task.input, outcome);
  job.progress.CountFile(outcome, share_left, task.input.facts.size);
}

}  // namespace tessocl::batch
