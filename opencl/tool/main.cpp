// SPDX-License-Identifier: Apache-2.0
//
// The command line of `tesseract-opencl`. No other file includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <memory>

#include "common/resources.h"
#include "runtime/log.h"
#include "tool/bench.h"
#include "tool/chart.h"
#include "tool/devices.h"
#include "tool/profile.h"
#include "tool/sample.h"
#include "tool/selftest.h"
#include "tool/tesseract.h"
#ifdef TESSOCL_WITH_SERVER
#include "tool/serve.h"
#endif

namespace tessocl {
namespace {

// A subcommand, with the options that its flags fill and `run` then gets.
template <typename Options>
std::pair<CLI::App&, Options&> AddCommand(CLI::App& app, const char* name, const char* purpose,
                                          int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, purpose);
  command.callback([options, run] {
    if (const int status = run(*options); status != 0) {
      throw CLI::RuntimeError(status);
    }
  });
  return {command, *options};
}

void AddDevice(CLI::App& command, std::string& device, const char* otherwise) {
  command
      .add_option("--device", device,
                  std::string("A number, gpu, cpu or part of a name; by default, ") + otherwise)
      ->default_str("");
}

void AddJson(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print JSON");
}

// It takes one word, or several with commas, each time it is given.
void AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
             const std::vector<std::string>& words, const char* purpose) {
  command.add_option(name, list, purpose + (": " + CLI::detail::join(words, ", ")))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
      ->type_name("LIST")
      ->default_str("");
}

void AddTesseract(CLI::App& command, std::string& program, const std::string& tool) {
  program = DefaultTesseract(tool);
  command
      .add_option("--tesseract", program,
                  "The patched program; by default, the one beside this tool, else in PATH")
      ->default_str("");
}

constexpr const char* kUsualDevice = "TESSERACT_OPENCL_DEVICE, else the best";

void AddDevices(CLI::App& app) {
  auto [command, options] =
      AddCommand(app, "devices", "List the devices, and say which is used and why", RunDevices);
  AddDevice(command, options.device, "TESSERACT_OPENCL_DEVICE");
  AddJson(command, options.json);
}

void AddSelftest(CLI::App& app) {
  auto [command, options] = AddCommand(
      app, "selftest", "Forget past failures, and test the kernels on known answers", RunSelftest);
  AddDevice(command, options.device, "all");
  AddList(command, "--stage", options.stages, StageNames(), "Test only these");
  command.add_flag("--all-variants", options.all_variants,
                   "Test every variant of the network's kernels that the device may try");
  AddJson(command, options.json);
}

void AddProfile(CLI::App& app, const std::string& tool) {
  auto [command, options] =
      AddCommand(app, "profile",
                 "Measure the devices and the host for 'auto', and cache the kernels", RunProfile);
  AddTesseract(command, options.tesseract, tool);
  AddList(command, "--stage", options.stages, StageNames(),
          "Measure only these, and keep the others on the host");
  AddJson(command, options.json);
}

void AddBench(CLI::App& app, const std::string& tool) {
  auto [command, options] =
      AddCommand(app, "bench", "Time the patched Tesseract against stock on your pages", RunBench);
  options.tool = tool;
  options.cores = UsableCores();
  const CLI::Range count(1, 10000);
  command.add_option("pages", options.pages, "Images of one page each")->default_str("");
  AddList(command, "--mode", options.modes, BenchModeNames(),
          "By default all but first-run, serial and serial-server");
  command.add_option("--stock", options.stock, "The unpatched program of the same version");
  AddTesseract(command, options.tesseract, tool);
  AddDevice(command, options.device, kUsualDevice);
  command.add_option("-l,--language", options.language, "As for tesseract");
  command.add_option("-c,--parameter", options.parameters, "As for tesseract")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE")
      ->default_str("");
  command.add_option("--cores", options.cores, "Threads or processes in the modes for all cores")
      ->check(CLI::Range(1, 1024));
  command.add_option("--repeat", options.repeat, "Times that a job holds each page")->check(count);
  command
      .add_option("--parallel-repeat", options.parallel_repeat,
                  "The same in the modes for all cores; by default, enough for 8 pages a core")
      ->check(count)
      ->default_str("");
  command.add_option("--runs", options.runs, "Runs of each patched job; the median counts")
      ->check(count);
  command.add_option("--stock-runs", options.stock_runs, "The same for stock's jobs")->check(count);
  command.add_option("--label", options.label, "Names the pages in the JSON and the chart");
  AddJson(command, options.json);
}

void AddChart(CLI::App& app) {
  auto [command, options] =
      AddCommand(app, "chart", "Draw the results of 'bench --json' as SVG", RunChart);
  command.add_option("results", options.files, "JSON files")
      ->required()
      ->check(CLI::ExistingFile)
      ->default_str("");
  AddList(command, "--mode", options.modes, BenchModeNames(), "Draw only these");
}

#ifdef TESSOCL_WITH_SERVER
void AddServe(CLI::App& app) {
  auto [command, options] = AddCommand(
      app, "serve", "Hold a device for processes with TESSERACT_OPENCL_SERVER", RunServe);
  command.add_option("socket", options.socket, "The Unix socket to create")->required();
  AddDevice(command, options.device, kUsualDevice);
  command.add_option("--connections", options.connections, "Requests served at once")
      ->check(CLI::Range(1, 4096));
  command
      .add_option("--buffer-megabytes", options.buffer_megabytes,
                  "Megabytes for the data of requests")
      ->check(CLI::Range(1, 1048576));
  command.add_option("--models", options.models, "Models kept")->check(CLI::Range(1, 1024));
}
#endif

void AddSample(CLI::App& app) {
  auto [command, options] = AddCommand(app, "sample", "Draw a page of text", RunSample);
  PageDesign& design = options.design;
  const CLI::Range side(1, 40000);
  command.add_option("file", options.file, "The image; its extension gives the format")->required();
  command.add_option("--seed", design.seed, "Chooses the words");
  command.add_option("--width", design.width, "In pixels")->check(side);
  command.add_option("--height", design.height, "In pixels; by default, as the lines need")
      ->check(side)
      ->default_str("");
  command.add_option("--lines", design.lines, "Lines of text")->check(CLI::Range(0, 500));
  command.add_option("--depth", design.depth, "Bits a pixel")->check(CLI::IsMember({1, 8, 32}));
  command.add_option("--dpi", design.resolution, "The resolution that the file states")
      ->check(CLI::Range(0, 10000));
  command.add_option("--pages", options.pages, "Pages of a TIFF file")->check(CLI::Range(1, 10000));
  command.add_flag("--table", design.table, "Add a ruled table");
  command.add_flag("--invert", design.inverted, "White on black");
  command.add_flag("--text", options.print_text, "Print the text that was drawn");
}

int Main(int argc, char** argv) {
  CLI::App app("Lists, tests and measures the OpenCL devices that Tesseract can use.",
               "tesseract-opencl");
  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", "tesseract-opencl " PACKAGE_VERSION);
  app.require_subcommand(1);
  const std::string tool = argc > 0 ? argv[0] : app.get_name();
  AddDevices(app);
  AddSelftest(app);
  AddProfile(app, tool);
  AddBench(app, tool);
#ifdef TESSOCL_WITH_SERVER
  AddServe(app);
#endif
  AddChart(app);
  AddSample(app);
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  tessocl::PlugStandardStreams();
  int status = EXIT_FAILURE;
  try {
    status = tessocl::Main(argc, argv);
  } catch (const std::exception& error) {
    tessocl::Warn(error.what());
  }
  if (!std::cout.flush()) {
    tessocl::Warn("cannot write the output");
    status = EXIT_FAILURE;
  }
  // A driver that is stuck would hang in its exit handlers.
  std::_Exit(status);
}
