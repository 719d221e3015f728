// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/journal.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <tuple>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrefix = "journal-";
constexpr const char* kHeading = "tesseract-opencl batch ";
constexpr int kVersion = 2;
// A record's place has its journal's number above its offset.
constexpr int kOffsetBits = 40;

// False for a line that is damaged. Its output is then only read again.
bool Parse(const std::string& line, int version, Journal::Record& record, Scores& scores) {
  int end = 0;
  const bool digests =
      version == 1
          ? std::sscanf(line.c_str(), "%16" SCNx64 " %16" SCNx64 "%n", &record.output,
                        &record.origin, &end) == 2
          : std::sscanf(line.c_str(), "%16" SCNx64 " %16" SCNx64 " %16" SCNx64 " %16" SCNx64 "%n",
                        &record.output, &record.input, &record.origin, &record.content, &end) == 4;
  return digests &&
         std::sscanf(line.c_str() + end, "%10" SCNu32 " %9" SCNu32 " %9" SCNu32 " %9" SCNd32,
                     &record.size, &record.order, &scores.pages, &scores.confidence) == 4;
}

}  // namespace

Journal::Journal(const std::string& output_folder) : folder_(Join(output_folder, kStateFolder)) {
  size_t crowded = 1024;
  LoadNewLines([&](const Record& record) {
    records_.push_back(record);
    if (records_.size() >= crowded) {
      Condense();
      crowded = records_.size() * 5 / 4 + 1024;
    }
  });
  Condense();
}

void Journal::Refresh() {
  const std::lock_guard lock(mutex_);
  LoadNewLines([&](const Record& record) { later_records_.emplace(record.output, record); });
}

void Journal::LoadNewLines(const std::function<void(const Record&)>& take) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(AsPath(folder_), absent)) {
    ThrowIfStopped();
    const std::string name = AsText(entry.path().filename());
    const std::string path = Join(folder_, name);
    if (!StartsWith(name, kPrefix) || path == own_path_) {
      continue;
    }
    const auto [known, added] = part_numbers_.emplace(name, parts_.size());
    Part& part = added ? parts_.emplace_back(Part{path}) : parts_[known->second];
    std::ifstream file(entry.path(), std::ios::binary);
    file.seekg(static_cast<std::streamoff>(part.bytes_read));
    // A line without its end is torn, or still being written.
    for (std::string line; std::getline(file, line) && !file.eof();
         part.bytes_read += line.size() + 1) {
      Record record;
      if (Scores scores; part.version > 0 && Parse(line, part.version, record, scores)) {
        record.place = uint64_t{known->second} << kOffsetBits | part.bytes_read;
        order_ = std::max(order_, (record.order | 1) + 1);
        take(record);
      } else if (part.bytes_read == 0 && StartsWith(line, kHeading)) {
        part.version = std::atoi(line.substr(std::string_view(kHeading).size(), 9).c_str());
      }
      if (part.version > kVersion) {
        throw WrongCall(path + " is from a later release; use that, or delete " + folder_ +
                        " to read everything again");
      }
    }
  }
}

// Keeps the latest record of each content that an output has had.
void Journal::Condense() {
  const auto key = [](const Record& record) {
    return std::tie(record.output, record.content, record.size);
  };
  std::sort(records_.begin(), records_.end(), [&](const Record& a, const Record& b) {
    return std::pair(key(a), b.order) < std::pair(key(b), a.order);
  });
  records_.erase(std::unique(records_.begin(), records_.end(),
                             [&](const Record& a, const Record& b) { return key(a) == key(b); }),
                 records_.end());
}

std::vector<Journal::Record> Journal::History(const std::string& name) const {
  const uint64_t output = Digest(name);
  const std::lock_guard lock(mutex_);
  std::vector<Record> history;
  for (auto record = std::partition_point(records_.begin(), records_.end(),
                                          [&](const Record& one) { return one.output < output; });
       record != records_.end() && record->output == output; ++record) {
    history.push_back(*record);
  }
  for (auto [entry, end] = later_records_.equal_range(output); entry != end; ++entry) {
    history.push_back(entry->second);
  }
  std::sort(history.begin(), history.end(),
            [](const Record& a, const Record& b) { return a.order > b.order; });
  return history;
}

// They stay on the disk, so that memory does not grow with the pages.
Scores Journal::ScoresOf(const Record& record) const {
  std::unique_lock lock(mutex_);
  const Part part = parts_.at(record.place >> kOffsetBits);
  lock.unlock();
  std::ifstream file(AsPath(part.path), std::ios::binary);
  std::string line;
  file.seekg(static_cast<std::streamoff>(record.place % (uint64_t{1} << kOffsetBits)));
  std::getline(file, line);
  Scores scores;
  Record same;
  Parse(line, part.version, same, scores);
  std::istringstream pages(line.substr(std::min(line.find(';'), line.size())));
  char mark = 0;
  for (PageScore page; pages >> mark >> page.words >> page.confidence >> page.turn;) {
    page.starts_image = mark == ';';
    scores.by_page.push_back(page);
  }
  scores.by_page.resize(scores.by_page.size() == scores.pages ? scores.pages : 0);
  return scores;
}

void Journal::Begin(Record record) {
  record.origin = 0;
  Append(record, 0, {});
}

void Journal::Finish(const Record& record, const Scores& scores) {
  Append(record, 1, scores);
}

void Journal::Append(const Record& record, uint32_t step, const Scores& scores) {
  const std::lock_guard lock(mutex_);
  std::string line;
  for (const uint64_t digest : {record.output, record.input, record.origin, record.content}) {
    line += Hexadecimal(digest) + ' ';
  }
  line += Format("%u %u %u %d", record.size, order_ + step, scores.pages, scores.confidence);
  for (const PageScore& page : scores.by_page) {
    line +=
        Format("%c%u %d %d", page.starts_image ? ';' : ',', page.words, page.confidence, page.turn);
  }
  try {
    if (!file_) {
      own_path_ = Join(folder_, kPrefix + UniqueName());
      file_.emplace(own_path_, File::Mode::kCreateNew)
          .Write(kHeading + std::to_string(kVersion) + '\n');
    }
    file_->Write(line += '\n');
  } catch (const std::system_error&) {
    // Nothing may follow a torn line.
    file_.reset();
    throw;
  }
}

}  // namespace tessocl::batch
