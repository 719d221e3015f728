// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/reading.h"

#include <filesystem>

#include "common/settings.h"
#include "tool/base/printing.h"
#include "tool/batch/contents.h"
#include "tool/batch/draft.h"
#include "tool/batch/errors.h"
#include "tool/batch/page_images.h"
#include "tool/batch/tally.h"

namespace tessocl::batch {
namespace {

// Tesseract takes a few names for options or for standard input, and downloads any with "://".
std::string Unmistakable(std::string path) {
  for (size_t place = 0; (place = path.find("://")) != path.npos;) {
    path.erase(place + 1, 1);
  }
  const bool option = path[0] == '-' && path.find_first_of("./") == path.npos;
  return option || path == "stdin" ? "./" + path : path;
}

// Puts the input's path in place of those of its temporary images.
Sink NamingTheInput(const std::string& input, const Folder& images, Draft& draft) {
  return ByLine([&draft, name = XmlText(input),
                 prefixes = std::vector{XmlText(images / "page-"), images / "page-"}](
                    std::string_view view) {
    std::string line(view);
    for (const std::string& prefix : prefixes) {
      if (const size_t start = line.find(prefix); start != line.npos) {
        const size_t end = line.find('.', start + prefix.size()) + std::string_view(".jpg").size();
        line.replace(start, end - start, name);
      }
    }
    draft.Write(line += '\n');
  });
}

class Reading {
 public:
  Reading(const Job& job, const Task& task, uint64_t number)
      : job_(job),
        task_(task),
        number_(std::to_string(number)),
        path_(Unmistakable(task.input.path)),
        share_(job.cores),
        deadline_{job.options.timeout_seconds} {}

  void Read(Outcome& outcome) {
    const Contents contents = LookInto(task_.input);
    Poppler poppler(path_, deadline_);
    std::vector<PdfPage> pdf_pages;
    if (contents.pdf) {
      pdf_pages = ListPages(poppler);
    }
    pages_ = contents.pdf ? pdf_pages.size() : contents.image_pages;
    share_.Await(pages_);
    deadline_.stopwatch = {};
    ThrowIfStopped();
    const Folder folder(job_.temporary / number_);
    try {
      Recognize(contents.pdf ? ListOfImages(poppler, pdf_pages, folder) : Openable(folder), folder);
    } catch (const BadFile&) {
      if (contents.pdf) {
        CheckRoom(folder);
      }
      throw;
    }
    share_.Keep(0);
    Publish();
    outcome.pages = tally_.pages();
    outcome.confidence = tally_.confidence();
    outcome.warning = poppler.warning();
  }

  double seconds() const { return deadline_.stopwatch.Milliseconds() / 1000; }
  double share_left() const { return pages_ == 0 ? 1 : 1 - ShareOfPage() * tally_.pages(); }

 private:
  double ShareOfPage() const { return 1 / static_cast<double>(pages_); }

  std::string ListOfImages(Poppler& poppler, std::vector<PdfPage>& pages, const Folder& folder) {
    FindScans(poppler, pages);
    std::string list = folder / "list";
    NewFile file(list, list);
    for (const std::string& image : MakePageImages(poppler, pages, folder, share_.held())) {
      file.Write(image + '\n');
    }
    return list;
  }

  std::string Openable(const Folder& folder) const {
    if (TesseractCanOpen(path_)) {
      return path_;
    }
    std::string copy = folder / "page-1.img";
    std::filesystem::copy_file(std::filesystem::u8path(path_), std::filesystem::u8path(copy));
    return copy;
  }

  void Recognize(const std::string& source, const Folder& folder) {
    const Recipe& recipe = job_.recipe;
    if (!recipe.pages_side_by_side) {
      share_.Keep(1);
    }
    const std::string base = folder / "out";
    Invocation tesseract{{job_.options.tesseract, source, base}, job_.servers.Route(pages_)};
    tesseract.arguments.insert(tesseract.arguments.end(), recipe.arguments.begin(),
                               recipe.arguments.end());
    tesseract.variables["TESSERACT_THREADS"] = std::to_string(share_.threads());
    tesseract.variables["OMP_THREAD_LIMIT"] = "1";
    // A new process faults its whole heap in. Huge pages save 2% of its time.
    if (Getenv("GLIBC_TUNABLES").empty()) {
      tesseract.variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
    }
    tesseract.messages = [&](std::string_view line) {
      if (StartsWith(line, "tesseract-opencl: ")) {
        job_.progress.Print(line);
      }
    };
    for (size_t index = 0; index < recipe.extensions.size(); ++index) {
      const std::string& extension = recipe.extensions[index];
      Sink& sink = tesseract.files[base + extension];
      if ((task_.due >> index & 1) != 0) {
        Draft& draft = drafts_
                           .try_emplace(extension, job_.drafts / (number_ + extension + ".part"),
                                        Join(job_.options.output, task_.base + extension))
                           .first->second;
        sink = source != path_ && QuotesPath(extension)
                   ? NamingTheInput(task_.input.path, folder, draft)
                   : Sink([&draft](std::string_view bytes) { draft.Write(bytes); });
      }
    }
    Sink& tallied = tesseract.files[base + recipe.tally];
    tallied = [write = tallied,
               count = ByLine([this](std::string_view line) { Count(line); })](auto bytes) {
      count(bytes);
      if (write) {
        write(bytes);
      }
    };
    Ending ending = Run(std::move(tesseract), deadline_);
    // It reports success when a page of a TIFF cannot be decoded.
    if (ending.failure.empty() && tally_.pages() != pages_) {
      ending.failure =
          "Tesseract read " + std::to_string(tally_.pages()) + " of its " + Counted(pages_, "page");
    }
    if (!ending.failure.empty()) {
      throw BadFile(ending.Cause());
    }
  }

  void Count(std::string_view line) {
    if (tally_.Take(line) && tally_.pages() <= pages_) {
      job_.progress.CountPage(ShareOfPage(), task_.input.facts.size);
      share_.Keep(std::max<uint64_t>(pages_ - tally_.pages(), 1));
    }
  }

  void Publish() {
    for (auto& [extension, draft] : drafts_) {
      draft.Close();
    }
    for (auto& [extension, draft] : drafts_) {
      draft.Publish(job_.journal,
                    {Digest(task_.base + extension), OriginOf(job_.recipe, task_.input, extension),
                     0, 0, tally_.pages(), tally_.confidence()});
    }
  }

  const Job& job_;
  const Task& task_;
  const std::string number_;
  const std::string path_;
  Cores::Share share_;
  Deadline deadline_;
  uint64_t pages_ = 0;
  Tally tally_;
  std::map<std::string, Draft> drafts_;  // By extension.
};

}  // namespace

void Perform(const Job& job, const Task& task, uint64_t number) {
  Outcome outcome;
  outcome.input = task.input.path;
  double share_left = 0;
  if (task.due == 0) {
    outcome.unchanged = true;
    outcome.pages = task.pages;
    outcome.confidence = task.confidence;
  } else {
    Reading reading(job, task, number);
    try {
      reading.Read(outcome);
    } catch (const std::system_error& error) {
      if (MeansFullDisk(error.code())) {
        // Before this file's core goes to the next.
        AskToStop();
        throw;
      }
      outcome.error = error.what();
    } catch (const std::exception& error) {
      outcome.error = error.what();
    }
    outcome.seconds = reading.seconds();
    share_left = reading.share_left();
  }
  for (size_t index = 0; index < job.recipe.extensions.size() && outcome.error.empty(); ++index) {
    outcome.outputs.push_back(Join(job.options.output, task.base + job.recipe.extensions[index]));
  }
  job.progress.CountFile(outcome, share_left, task.input.facts.size);
}

}  // namespace tessocl::batch
