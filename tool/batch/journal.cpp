// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/journal.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "tool/batch/errors.h"
#include "tool/batch/inputs.h"
#include "tool/batch/run.h"
#include "tool/batch/workspace.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrefix = "journal-";
constexpr int kVersion = 1;

}  // namespace

Journal::Journal(const std::string& output_folder) : folder_(Join(output_folder, kStateFolder)) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::u8path(folder_), absent)) {
    ThrowIfStopped();
    if (StartsWith(entry.path().filename().u8string(), kPrefix)) {
      Load(entry.path().u8string());
    }
  }
  Condense();
}

// A line that is torn or damaged only makes its output be done again.
void Journal::Load(const std::string& path) {
  std::ifstream file(fs::u8path(path), std::ios::binary);
  std::string line;
  int version = 0;
  if (!std::getline(file, line) ||
      std::sscanf(line.c_str(), "tesseract-opencl batch %9d", &version) != 1) {
    return;
  }
  if (version > kVersion) {
    throw WrongCall(path + " is from a later release; use that, or delete " + folder_ +
                    " to read everything again");
  }
  while (std::getline(file, line) && !file.eof()) {
    Record record;
    if (std::sscanf(line.c_str(),
                    "%16" SCNx64 " %16" SCNx64 " %10" SCNu32 " %9" SCNu32 " %9" SCNu32 " %9" SCNd32,
                    &record.output, &record.origin, &record.size, &record.order, &record.pages,
                    &record.confidence) != 6) {
      continue;
    }
    if (records_.size() == records_.capacity()) {
      Condense();
      records_.reserve(records_.size() * 3 / 2);
    }
    records_.push_back(record);
    order_ = std::max(order_, (record.order | 1) + 1);
  }
}

// Keeps the latest record of each size that an output has had.
void Journal::Condense() {
  std::sort(records_.begin(), records_.end(), [](const Record& a, const Record& b) {
    return std::tie(a.output, a.size, b.order) < std::tie(b.output, b.size, a.order);
  });
  records_.erase(std::unique(records_.begin(), records_.end(),
                             [](const Record& a, const Record& b) {
                               return a.output == b.output && a.size == b.size;
                             }),
                 records_.end());
}

std::vector<Journal::Record>::const_iterator Journal::First(uint64_t output) const {
  return std::partition_point(records_.begin(), records_.end(),
                              [&](const Record& record) { return record.output < output; });
}

const Journal::Record* Journal::Latest(const std::string& name) const {
  const uint64_t output = Digest(name);
  const Record* latest = nullptr;
  for (auto record = First(output); record != records_.end() && record->output == output;
       ++record) {
    latest = latest == nullptr || record->order > latest->order ? &*record : latest;
  }
  return latest;
}

bool Journal::Wrote(const std::string& name, uint64_t size) const {
  const uint64_t output = Digest(name);
  auto record = First(output);
  const auto same_output = [&] { return record != records_.end() && record->output == output; };
  while (same_output() && record->size != static_cast<uint32_t>(size)) {
    ++record;
  }
  return same_output();
}

void Journal::Begin(Record record) {
  record.origin = 0;
  record.order = order_;
  Append(record);
}

void Journal::Finish(Record record) {
  record.order = order_ + 1;
  Append(record);
}

void Journal::Append(const Record& record) {
  std::array<char, 96> line{};
  std::snprintf(line.data(), line.size(),
                "%016" PRIx64 " %016" PRIx64 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRId32 "\n",
                record.output, record.origin, record.size, record.order, record.pages,
                record.confidence);
  const std::lock_guard lock(mutex_);
  try {
    if (!file_) {
      const std::string path = Join(folder_, kPrefix + UniqueName());
      file_.emplace(path, path).Write("tesseract-opencl batch " + std::to_string(kVersion) + '\n');
    }
    file_->Write(line.data());
  } catch (const std::system_error&) {
    // Nothing may follow a torn line.
    file_.reset();
    throw;
  }
}

}  // namespace tessocl::batch
