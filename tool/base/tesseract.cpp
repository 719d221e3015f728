// SPDX-License-Identifier: Apache-2.0

#include "tool/base/tesseract.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <future>
#include <thread>

#include "runtime/json.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReport = "report";

// The outputs go into a directory of their own, named by the index.
os::Command CommandFor(const TesseractJob& job, const os::Scratch& scratch,
                       const std::string& input, size_t index) {
  const std::string base = scratch / std::to_string(index);
  fs::create_directory(base);
  os::Command command{
      {job.program, input, base + "/out"}, job.variables, base + ".out", base + ".err"};
  command.arguments.insert(command.arguments.end(), job.options.begin(), job.options.end());
  Isolate(command, scratch / kReport);
  return command;
}

os::Usage RunQueue(const TesseractJob& job, const os::Scratch& scratch,
                   const std::vector<std::string>& inputs) {
  std::vector<os::Usage> usages(inputs.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < inputs.size(); index = next++) {
        usages[index] = os::Child(CommandFor(job, scratch, inputs[index], index)).Wait();
      }
    } catch (...) {
      next = inputs.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::max(1, job.processes));
  std::generate(workers.begin(), workers.end(),
                [&] { return std::async(std::launch::async, work); });
  for (std::future<void>& worker : workers) {
    worker.get();
  }
  os::Usage total;
  for (const os::Usage& usage : usages) {
    total = {total.cpu_seconds + usage.cpu_seconds,
             std::max(total.peak_megabytes, usage.peak_megabytes)};
  }
  return total;
}

void AddReport(const JsonValue& report, ReportTotals& totals) {
  ++totals.reports;
  if (report.at("device") != "none") {
    totals.device = report.at("device");
  }
  totals.failures += report.at("failures").get<int64_t>();
  for (const auto& [name, stage] : report.at("stages").get_ref<const JsonValue::object_t&>()) {
    const bool network = name == "network";
    (network ? totals.device_lines : totals.device_images) += stage.at("device").get<int64_t>();
    (network ? totals.host_lines : totals.host_images) += stage.at("host").get<int64_t>();
    if (network) {
      totals.device_ms += stage.at("ms").get<double>();
      totals.fused = stage.value("fused", false);
      totals.host_ms += stage.at("host_ms").get<double>();
    }
    auto& [milliseconds, size] =
        totals.host_times[stage.value("float", false) ? "float_network" : name];
    milliseconds += stage.value("host_ms", 0.0);
    size += stage.value("host_work", 0.0);
  }
}

}  // namespace

std::string Beside(const std::string& tesseract, const char* name) {
  const fs::path program =
      os::FindProgram((os::FindProgram(tesseract).parent_path() / name).string());
  if (program.empty()) {
    throw std::runtime_error(std::string("there is no ") + name + " beside " + tesseract +
                             "; it is one of Tesseract's training tools");
  }
  return program.string();
}

std::string DefaultTesseract(const std::string& tool) {
  const fs::path called = os::FindProgram(tool);
  std::error_code ignored;
  // A link to the tool may lie beside stock's program.
  for (const fs::path& own : {fs::canonical(called, ignored), called}) {
    const fs::path beside =
        own.empty() ? own : os::FindProgram((own.parent_path() / "tesseract").string());
    if (!beside.empty()) {
      return beside.lexically_normal().string();
    }
  }
  return "tesseract";
}

std::string WriteList(const std::vector<std::string>& pages, const fs::path& file) {
  std::ofstream list(file);
  for (const std::string& page : pages) {
    list << page << '\n';
  }
  if (!list.flush()) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file.string();
}

void Isolate(os::Command& command, const fs::path& report) {
  for (const char* name :
       {"TESSERACT_OPENCL_DEVICE", "TESSERACT_OPENCL_STRICT", "TESSERACT_OPENCL_SERVER",
        "TESSERACT_THREADS", "OMP_THREAD_LIMIT", "OMP_NUM_THREADS"}) {
    command.variables.emplace(name, "");
  }
  command.variables["TESSERACT_OPENCL_REPORT"] = report.string();
}

JobResult RunJob(const TesseractJob& job) {
  const os::Scratch scratch;
  const std::vector<std::string> inputs =
      job.processes == 0 ? std::vector{WriteList(job.pages, scratch / "list")} : job.pages;
  JobResult result;
  const Stopwatch stopwatch;
  result.usage = RunQueue(job, scratch, inputs);
  result.seconds = stopwatch.Milliseconds() / 1000;

  std::ifstream reports(scratch / kReport);
  for (std::string line; std::getline(reports, line);) {
    AddReport(JsonValue::parse(line), result.totals);
  }
  for (size_t index = 0; index < inputs.size(); ++index) {
    result.outputs.Add(scratch / std::to_string(index));
  }
  result.messages = os::ReadFile(scratch / "0.err");
  return result;
}

std::optional<double> TimeFirstPage(const TesseractJob& job, double limit) {
  const os::Scratch scratch;
  const Stopwatch stopwatch;
  os::Child child(CommandFor(job, scratch, job.pages.at(0), 0));
  while (child.Running()) {
    if (stopwatch.Milliseconds() > 1000 * limit) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return stopwatch.Milliseconds() / 1000;
}

std::string Capture(std::vector<std::string> arguments, Variables variables) {
  const os::Scratch scratch;
  os::Child({std::move(arguments), std::move(variables), scratch / "output", scratch / "messages"})
      .Wait();
  return os::ReadFile(scratch / "output");
}

}  // namespace tessocl
