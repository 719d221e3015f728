// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/workers.h"

#include <algorithm>
#include <optional>

#include "common/settings.h"

namespace tessocl::batch {
namespace {

using Variables = std::map<std::string, std::string>;

constexpr double kMillisecondsToEnd = 3000;

// Some releases of Leptonica only print these, and go on with what they have.
bool TellsOfBadImage(std::string_view line) {
  return StartsWith(line, "Error in pixRead") || Contains(line, "JPEG");
}

}  // namespace

class Workers::Worker {
 public:
  Worker(const Workers& all, Variables variables)
      : all_(all), variables_(std::move(variables)), folder_(all.temporary_ / UniqueName()) {}

  // It writes its line of the report when it ends by itself.
  ~Worker() {
    if (process_ && !piece_) {
      process_->HangUp();
      for (const Stopwatch since;
           !StopIsAsked() && since.Milliseconds() < kMillisecondsToEnd && process_->Follow();) {
      }
    }
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  const Variables& variables() const { return variables_; }
  bool waits() const { return replied_; }
  void HangUp() { process_->HangUp(); }

  // Null if a worker that had read other files has ended over this one.
  std::shared_ptr<Piece> Read(const Request& request, const Deadline& deadline) {
    piece_ = std::make_shared<Piece>();
    request_ = &request;
    complaints_ = {};
    replied_ = bad_image_ = false;
    const bool fresh = !process_;
    if (fresh) {
      Start(request);
    } else {
      process_->Send((request.text_only ? 'T' : 'U') + request.path + '\0');
    }
    do {
      deadline.Check();
    } while (process_->Follow() && !replied_);
    process_->Drain();
    std::shared_ptr<Piece> piece = std::move(piece_);
    const std::string failure = !replied_ ? process_->Failure()
                                : failed_ ? "ended with status 1"
                                          : "";
    Ending ending = EndingOf(all_.options_.tesseract, failure, complaints_);
    if (!fresh && !replied_ && (!failure.empty() || piece->pages != request.pages)) {
      return nullptr;
    }
    // It reports success when a page of a TIFF cannot be decoded.
    if (failure.empty() && (piece->pages != request.pages || bad_image_)) {
      ending.failure = "Tesseract could not read all of its " + Counted(request.pages, "page");
      throw Undecodable(ending.Cause());
    }
    if (bad_image_) {
      throw Undecodable(ending.Cause());
    }
    if (!failure.empty()) {
      throw BadFile(ending.Cause());
    }
    return piece;
  }

 private:
  void Start(const Request& request) {
    const Recipe& recipe = all_.recipe_;
    const std::string base = folder_ / "out";
    Invocation call{{all_.options_.tesseract, request.path, base}, variables_};
    const std::vector<std::string>& arguments =
        request.text_only ? recipe.text_only_arguments : recipe.arguments;
    call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
    call.variables["TESSERACT_OPENCL_RESIDENT"] = request.path + base;
    call.variables["OMP_THREAD_LIMIT"] = "1";
    // A new process faults its whole heap in. Huge pages save 2% of its time.
    if (Getenv("GLIBC_TUNABLES").empty()) {
      call.variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
    }
    call.output = [](std::string_view) {};
    call.messages = ByLine([this](std::string_view line) {
      if (StartsWith(line, "tesseract-opencl: ")) {
        all_.log_(line);
      } else if (!StartsWith(line, "Page ")) {
        bad_image_ = bad_image_ || TellsOfBadImage(line);
      }
      complaints_.Add(line);
    });
    call.replies = ByLine([this](std::string_view line) {
      replied_ = true;
      failed_ = line != "0";
    });
    for (const std::string& format : recipe.extensions) {
      call.files[base + format] = Keeping(format);
    }
    call.files[base + recipe.tally] =
        [keep = Keeping(recipe.tally),
         count = ByLine([this](std::string_view line) { Count(line); })](std::string_view bytes) {
          keep(bytes);
          count(bytes);
        };
    process_.emplace(std::move(call));
  }

  Sink Keeping(const std::string& format) {
    return [this, format](std::string_view bytes) {
      if (piece_) {
        piece_->outputs.try_emplace(format, all_.temporary_).first->second.Append(bytes);
      }
    };
  }

  void Count(std::string_view line) {
    if (piece_ && StartsPage(all_.recipe_.tally, line)) {
      ++piece_->pages;
      if (request_->on_page) {
        request_->on_page();
      }
    }
  }

  const Workers& all_;
  const Variables variables_;
  const Folder folder_;
  std::shared_ptr<Piece> piece_;  // Null between requests.
  const Request* request_ = nullptr;
  Complaints complaints_;
  bool replied_ = false;
  bool failed_ = false;
  bool bad_image_ = false;
  std::optional<Process> process_;
};

Workers::Workers(const Options& options, const Recipe& recipe, const Folder& temporary,
                 Servers& servers, Sink log)
    : options_(options),
      recipe_(recipe),
      temporary_(temporary),
      servers_(servers),
      log_(std::move(log)) {}

// So that they all end at once.
Workers::~Workers() {
  for (const Slot& slot : slots_) {
    for (const std::unique_ptr<Worker>& worker : slot.workers) {
      if (worker) {
        worker->HangUp();
      }
    }
  }
}

std::shared_ptr<Piece> Workers::Read(const Request& request, const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  const auto number = static_cast<size_t>(
      std::find_if(slots_.begin(), slots_.end(), [](const Slot& slot) { return !slot.taken; }) -
      slots_.begin());
  Slot& slot = number < slots_.size() ? slots_[number] : slots_.emplace_back();
  slot.taken = true;
  lock.unlock();
  const std::shared_ptr<void> give_back(nullptr, [&](void*) {
    const std::lock_guard again(mutex_);
    slot.taken = false;
  });
  Variables variables = servers_.Route(number, request.pages, request.small);
  const bool apart = request.small && variables != servers_.Route(number, request.pages, false);
  std::unique_ptr<Worker>& kept = slot.workers[apart ? 1 : 0];
  variables["TESSERACT_THREADS"] = std::to_string(request.threads);
  // After any failure, the next file gets a new worker.
  std::unique_ptr<Worker> worker = std::move(kept);
  std::shared_ptr<Piece> piece = ReadWith(worker, std::move(variables), request, deadline);
  if (worker->waits()) {
    kept = std::move(worker);
  }
  for (const std::string& format : recipe_.extensions) {
    piece->outputs.try_emplace(format, temporary_);
  }
  for (auto& [format, output] : piece->outputs) {
    if (format != ".pdf") {
      Parts& parts = piece->parts[format] = Split(format, output.View(), request.pages);
      if (parts.pages.size() != request.pages) {
        throw BadFile("Tesseract's " + format + " output lacks a page");
      }
    }
  }
  return piece;
}

std::shared_ptr<Piece> Workers::ReadWith(std::unique_ptr<Worker>& worker, Variables variables,
                                         const Request& request, const Deadline& deadline) {
  if (worker && worker->variables() == variables) {
    if (std::shared_ptr<Piece> piece = worker->Read(request, deadline)) {
      return piece;
    }
  }
  // A worker may have died of earlier files, or while it waited. So only a new one's end counts.
  worker.reset();
  worker = std::make_unique<Worker>(*this, std::move(variables));
  return worker->Read(request, deadline);
}

}  // namespace tessocl::batch
