// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/bench_register.h"

#include <algorithm>
#include <ctime>
#include <sstream>

#include "common/control_groups.h"
#include "runtime/driver_threads.h"
#include "runtime/log.h"
#include "tool/bench/bench_pages.h"

namespace tessocl {
namespace {

// The watched entries that the job printed.
JsonValue EntriesOf(const JobResult& job) {
  const std::string prefix = "tesseract-opencl: ";
  JsonValue entries = JsonValue::array();
  std::istringstream messages(job.messages);
  for (std::string line; std::getline(messages, line);) {
    if (line.rfind(prefix + "{", 0) == 0) {
      entries.push_back(JsonValue::parse(line.substr(prefix.size())));
    } else if (line.rfind(prefix + kWatchVariable, 0) == 0) {
      throw std::runtime_error(line.substr(line.rfind(": ") + 2));
    }
  }
  if (entries.empty()) {
    throw std::runtime_error("that Tesseract has no register; give a patched one with --tesseract");
  }
  return entries;
}

double SecondsOf(const JsonValue& entry) {
  return entry.at("microseconds").get<double>() / 1e6;
}

JsonValue Compare(TesseractJob job, const std::string& name, int runs) {
  job.variables[kWatchVariable] = name;
  TesseractJob without = job;
  without.variables["TESSERACT_OPENCL_WITHOUT"] = name;
  std::vector<JsonValue> rows;
  bool same = true;
  for (int run = 0; run < runs; ++run) {
    const JobResult our_job = RunJob(job);
    const JobResult own_job = RunJob(without);
    const JsonValue ours = EntriesOf(our_job)[0];
    const JsonValue own = EntriesOf(own_job)[0];
    same = same && ours["results"] == own["results"] &&
           our_job.outputs.exact() == own_job.outputs.exact();
    // The rest of the job is the same in both, so it shows how fast the machine was meanwhile.
    const double whole = our_job.usage.cpu_seconds;
    const double own_seconds =
        SecondsOf(own) * (whole - SecondsOf(ours)) / (own_job.usage.cpu_seconds - SecondsOf(own));
    rows.push_back({{"shortcut", name},
                    {"uses", ours["uses"]},
                    {"calls", ours["calls"]},
                    {"own_ms", 1000 * own_seconds},
                    {"ms", 1000 * SecondsOf(ours)},
                    {"gain_percent", 100 * (own_seconds - SecondsOf(ours)) / whole}});
  }
  std::sort(rows.begin(), rows.end(), [](const JsonValue& a, const JsonValue& b) {
    return a["gain_percent"] < b["gain_percent"];
  });
  rows[runs / 2]["same"] = same;
  return rows[runs / 2];
}

}  // namespace

JsonValue CompareShortcuts(const BenchOptions& options) {
  const BenchPages pages(options.pages);
  const TesseractJob job{
      options.tesseract,
      ArgumentsFor(options.passed),
      {{"TESSERACT_OPENCL_DEVICE", options.device.empty() ? "off" : options.device},
       {"TESSERACT_OPENCL_STRICT", "1"},
       {"OMP_THREAD_LIMIT", "1"}},
      pages.Files(options.repeat)};
  TesseractJob survey = job;
  survey.variables[kWatchVariable] = options.shortcuts;
  JsonValue rows = JsonValue::array();
  for (const JsonValue& entry : EntriesOf(RunJob(survey))) {
    const std::string name = entry.at("name");
    if (name.rfind("phase/", 0) != 0) {
      rows.push_back(entry.at("uses") == 0 ? JsonValue{{"shortcut", name}, {"uses", 0}}
                                           : Compare(job, name, options.runs));
    }
  }
  return rows;
}

JsonValue PhaseRows(const JobResult& job, size_t pages) {
  JsonValue rows = JsonValue::array();
  const auto add = [&](const std::string& phase, double seconds) {
    rows.push_back({{"phase", phase},
                    {"ms_per_page", 1000 * seconds / static_cast<double>(pages)},
                    {"percent", 100 * seconds / job.seconds}});
  };
  // The rest includes what lies outside all phases, such as loading the model.
  double rest = job.usage.cpu_seconds;
  for (const JsonValue& entry : EntriesOf(job)) {
    if (const std::string name = entry.at("name"); name != "phase/rest") {
      add(name.substr(name.find('/') + 1), SecondsOf(entry));
      rest -= SecondsOf(entry);
    }
  }
  add("rest", rest);
  add("server", job.seconds - job.usage.cpu_seconds);
  return rows;
}

double SecondsOutsideDriver([[maybe_unused]] int server) {
#ifdef __linux__
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(server, &clock) == 0 && clock_gettime(clock, &time) == 0) {
    double seconds = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    for (const auto& thread :
         std::filesystem::directory_iterator("/proc/" + std::to_string(server) + "/task")) {
      if (os::ReadFile(thread.path() / "comm") == DriverThreadName::kName + std::string("\n")) {
        seconds -= static_cast<double>(NumberInFile(thread.path() / "schedstat", "", 0)) / 1e9;
      }
    }
    return seconds;
  }
#endif
  throw std::runtime_error("the server's processor time cannot be read; that needs Linux");
}

}  // namespace tessocl
