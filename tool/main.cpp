// SPDX-License-Identifier: Apache-2.0
//
// The command line of `tesseract-opencl`. No other file includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>

#include "common/ending.h"
#include "common/resources.h"
#include "common/settings.h"
#include "runtime/log.h"
#include "server/private_server.h"
#include "tool/base/command.h"
#include "tool/base/tesseract.h"
#include "tool/batch/batch.h"
#include "tool/bench/bench.h"
#include "tool/bench/bench_modes.h"
#include "tool/chart/chart.h"
#include "tool/devices/devices.h"
#include "tool/doctor/doctor.h"
#include "tool/profile/profile.h"
#include "tool/sample/sample.h"
#include "tool/selftest/selftest.h"
#include "tool/train/train.h"
#ifdef TESSOCL_WITH_SERVER
#include "tool/serve/serve.h"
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
CLI::Option* AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
                     const std::vector<std::string>& words, const char* purpose) {
  return command.add_option(name, list, purpose + (": " + CLI::detail::join(words, ", ")))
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

void AddDoctor(CLI::App& app, const std::string& tool) {
  auto [command, options] = AddCommand(
      app, "doctor", "Say which Tesseract a program uses, and what to do next", RunDoctor);
  options.own_tesseract = DefaultTesseract(tool);
  command.footer("The status is 0 if that library is patched and its module loads, else 1.");
  command.add_option("program", options.program,
                     "One that is linked with libtesseract, or a Python with tesserocr");
  AddJson(command, options.json);
}

void AddSelftest(CLI::App& app) {
  auto [command, options] = AddCommand(
      app, "selftest", "Forget past failures, and test the kernels on known answers", RunSelftest);
  AddDevice(command, options.device, "all");
  AddList(command, "--stage", options.stages, SelftestNames(),
          "Test these; by default, all but training");
  command.add_flag("--all-variants", options.all_variants,
                   "Test every variant of the network's kernels that the device may try");
  command.add_flag("--fused", options.fused,
                   "Test the kernels for a Tesseract that fuses multiply-adds, as on ARM64");
  AddJson(command, options.json);
}

void AddProfile(CLI::App& app, const std::string& tool) {
  auto [command, options] =
      AddCommand(app, "profile",
                 "Measure the devices and the host for 'auto', and cache the kernels", RunProfile);
  AddTesseract(command, options.tesseract, tool);
  std::vector<std::string> names = StageNames();
  names.emplace_back("line_masks");
  AddList(command, "--stage", options.stages, names,
          "Measure only these, and keep the other image stages and networks on the host");
  AddJson(command, options.json);
}

void AddPassedOptions(CLI::App& command, TesseractOptions& passed, const char* group) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* purpose) {
    command.add_option(name, value, purpose)
        ->allow_extra_args(false)
        ->type_name(type)
        ->default_str("")
        ->group(group);
  };
  add("-l,--language", passed.values["-l"], "NAME", "The language, or several as in eng+deu");
  add("--psm", passed.values["--psm"], "N", "The page segmentation mode");
  add("--oem", passed.values["--oem"], "N", "The engine");
  add("--dpi", passed.values["--dpi"], "N", "The pages' resolution");
  add("--tessdata-dir", passed.values["--tessdata-dir"], "DIR", "Where the models are");
  add("--user-words", passed.values["--user-words"], "FILE", "More words for the dictionary");
  add("--user-patterns", passed.values["--user-patterns"], "FILE", "Patterns of such words");
  add("-c,--parameter", passed.parameters, "NAME=VALUE", "Sets a parameter; may be repeated");
  add("--config", passed.configs, "FILE", "A config file; may be repeated");
  AddList(command, "--format", passed.formats, FormatNames(), "What to write")->group(group);
}

void SetShard(const std::string& text, batch::Options& options) {
  char more = 0;
  if (std::sscanf(text.c_str(), "%9u /%9u %c", &options.shard, &options.shards, &more) != 2 ||
      text.find('-') != text.npos || options.shard < 1 || options.shard > options.shards) {
    throw CLI::ValidationError("--shard", "needs K/N with K from 1 to N, not " + text);
  }
}

void AddBatch(CLI::App& app, const std::string& tool) {
  auto [command, options] = AddCommand(
      app, "batch", "Read folders of scans and PDFs, on all cores and GPUs", batch::RunBatch);
  options.tool = tool;
  command.footer(
      "The same command again reads only what is missing, has failed or has changed.\n"
      "The status is 0 if all was read, 1 if some file failed, and 2 for a wrong call.\n\n"
      "Example:\n  tesseract-opencl batch scans -o text --format txt,pdf -l eng+deu");
  const auto add = [&batch = command](const char* name, auto& value, const char* type,
                                      const char* purpose) {
    return batch.add_option(name, value, purpose)->type_name(type)->default_str("");
  };
  add("inputs", options.inputs, "PATH", "Images, PDFs and folders of them");
  add("-o,--output", options.output, "DIR", "The folder for the outputs")->required();
  add("--files-from", options.lists, "FILE", "A list of more inputs; - is standard input")
      ->allow_extra_args(false);
  command.add_flag("-0,--null", options.null, "NUL ends each path of the list");
  add("-j,--jobs", options.jobs, "N", "How many cores to use; by default, all")
      ->check(CLI::Range(1, kMostThreads).description(""));
  add("--devices", options.devices, "LIST", "Such as 1,2; by default, the GPUs")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--timeout", options.timeout_seconds, "SECONDS", "Give a file up after this long")
      ->check(CLI::Range(0.0, 1e9).description(""));
  command
      .add_option_function<std::string>(
          "--shard", [&chosen = options](const std::string& text) { SetShard(text, chosen); },
          "Read only the Kth of N shares of the inputs")
      ->type_name("K/N");
  command.add_flag("--reread", options.reread, "Also read what is already done");
  command.add_flag("--force", options.force, "The same, and replace outputs that were edited");
  command.add_flag("--overwrite", options.overwrite, "Replace any file in the way, but no input");
  command.add_flag("--no-rotate", options.no_rotate,
                   "Don't turn pages that lie sideways or upside down");
  command.add_flag("--ocr-all", options.ocr_all,
                   "Read the pictures of PDF pages that have text too");
  command.add_flag("--book", options.book, "Join each folder's images into one output");
  add("--report", options.report, "FILE", "Write an HTML page with the failures and worst pages");
  command.add_flag("--json", options.json, "Print a line of JSON for each file");
  AddTesseract(command, options.tesseract, tool);
  AddPassedOptions(command, options.passed, "Options for Tesseract");
  // Tesseract would take any word for 0.
  for (const auto& [flag, most] : {std::pair("--psm", 13), {"--oem", 3}, {"--dpi", 100000}}) {
    command.get_option(flag)
        ->check(CLI::Range(0, most).description(""))
        ->transform([](const std::string& number) {
          return number.substr(std::min(number.find_first_not_of("+0"), number.size() - 1));
        });
  }
}

void AddTrain(CLI::App& app, const std::string& tool) {
  auto [command, options] =
      AddCommand(app, "train", "Train a model on a folder of lines", train::RunTrain);
  command.footer(
      "The same command again goes on where it stopped.\n"
      "The status is 0 if all lines were used, 1 if some were not, and 2 for a wrong call.\n\n"
      "Example:\n  tesseract-opencl train truth --from fra.traineddata -o mine.traineddata");
  const auto add = [&train = command](const char* name, auto& value, const char* type,
                                      const char* purpose) {
    return train.add_option(name, value, purpose)->type_name(type)->default_str("");
  };
  add("truth", options.truth, "DIR", "Images of lines, each beside its NAME.gt.txt")->required();
  add("-o,--output", options.output, "FILE", "The new NAME.traineddata")->required();
  CLI::Option* const from = add("--from", options.base, "FILE", "The float model to start from");
  add("--net-spec", options.net_spec, "SPEC", "Train this network from nothing")->excludes(from);
  add("--iterations", options.iterations, "N",
      "Lines to train on; by default, until the error stops falling")
      ->check(CLI::Range(1, train::kMostIterations).description(""));
  add("--lines-per-step", options.lines_per_step, "N",
      "Learn from N lines at once, on the cores or a GPU; the model then is not stock's")
      ->check(CLI::Range(1, kRound).description(""));
  command.add_flag("--integer", options.integer, "Write an integer model, which reads faster");
  add("--keep", options.keep, "DIR", "Write the files and commands for stock's tools there");
  command.add_flag("--force", options.force, "Replace outputs that were edited");
  command.add_flag("--overwrite", options.overwrite, "Replace any file in the way, but no input");
  AddJson(command, options.json);
  AddTesseract(command, options.tesseract, tool);
}

std::string BenchFooter() {
  std::string text =
      "Words after -- go to both Tesseracts as they are. Every file that they write is compared.\n"
      "That is text and hOCR, unless you give formats, config files or words after --.\n\n"
      "Modes (* runs by default, where this host can):\n";
  const auto add = [&](bool by_default, std::string name, const char* title) {
    name.resize(22, ' ');
    text += (by_default ? "  * " : "    ") + name + title + '\n';
  };
  for (const BenchMode& mode : kBenchModes) {
    add(mode.by_default, mode.name, mode.title);
  }
  add(true, kStagesMode, "each image stage alone; needs no pages");
  add(false, kShortcutsMode, "each shortcut beside Tesseract's own code; needs no stock");
  for (const TrainingMode& mode : kTrainingModes) {
    add(false, mode.name, mode.title);
  }
  return text +
         "\nExample:\n  tesseract-opencl bench --mode one-thread --psm 1 --format pdf scan.tif";
}

void AddBench(CLI::App& app, const std::string& tool, const std::vector<std::string>& rest) {
  auto [command, options] =
      AddCommand(app, "bench", "Time the patched Tesseract against stock on your pages", RunBench);
  options.tool = tool;
  options.cores = UsableCores();
  options.passed.rest = rest;
  const auto add_count = [&, &bench = command](const char* name, int& value, int most,
                                               const char* purpose) {
    return bench.add_option(name, value, purpose)
        ->check(CLI::Range(1, most).description(""))
        ->type_name("N");
  };
  command.footer(BenchFooter());
  command
      .add_option("pages", options.pages,
                  "Images, PDFs and folders of them; or .lstmf files to train on")
      ->type_name("FILE")
      ->default_str("");
  AddList(command, "--mode", options.modes, BenchModeNames(/*with_training=*/true), "")
      ->description("The modes to run, with commas between; see below");
  command.add_option("--stock", options.stock, "The unpatched program of the same version");
  AddTesseract(command, options.tesseract, tool);
  AddDevice(command, options.device, kUsualDevice);
  add_count("--cores", options.cores, 1024, "How many cores the modes for all cores use");
  add_count("--repeat", options.repeat, 10000, "How often a job reads each page");
  add_count("--parallel-repeat", options.parallel_repeat, 10000,
            "How often a job on all cores does; by default, enough for 8 pages a core")
      ->default_str("");
  add_count("--runs", options.runs, 10000, "How often each patched job runs; the median counts");
  add_count("--stock-runs", options.stock_runs, 10000, "How often each stock job runs");
  command.add_option("--model", options.model, "The float .traineddata to fine-tune or evaluate")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  add_count("--iterations", options.iterations, 10000000, "How many lines are trained on");
  command
      .add_option("--shortcuts", options.shortcuts,
                  "Which ones that mode takes, as in host,hooks/beam")
      ->type_name("LIST");
  command.add_option("--label", options.label, "A name for the pages, in the JSON and the chart");
  AddJson(command, options.json);
  AddPassedOptions(command, options.passed, "Options for both Tesseracts");
}

void AddChart(CLI::App& app) {
  auto [command, options] =
      AddCommand(app, "chart", "Draw the results of 'bench --json' as SVG", RunChart);
  command.add_option("results", options.files, "JSON files")
      ->required()
      ->check(CLI::ExistingFile)
      ->default_str("");
  AddList(command, "--mode", options.modes, BenchModeNames(/*with_training=*/false),
          "Draw only these");
}

#ifdef TESSOCL_WITH_SERVER
void AddServe(CLI::App& app) {
  auto [command, options] = AddCommand(
      app, "serve", "Hold a device for processes with TESSERACT_OPENCL_SERVER", RunServe);
  command.add_option(
      "socket", options.socket,
      "The Unix socket to create; by default, the one that TESSERACT_OPENCL_SERVER=auto finds");
  command
      .add_option("--idle", options.idle_seconds,
                  "Exit after this long without a call; by default, 300 if systemd holds the "
                  "socket, else 0 for never")
      ->check(CLI::Range(0, 1000000).description(""))
      ->type_name("SECONDS")
      ->default_str("");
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
  CLI::App app("Reads folders of scans with Tesseract, trains it, and looks after its devices.",
               "tesseract-opencl");
  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", "tesseract-opencl " PACKAGE_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // A path may begin with a slash there too.
  const std::string tool = argc > 0 ? argv[0] : app.get_name();
  // CLI11 would take the words after "--" for more pages.
  std::vector<std::string> rest;
  if (argc > 1 && std::string(argv[1]) == "bench") {
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string("--"));
    rest.assign(dashes == end ? end : dashes + 1, end);
    argc = static_cast<int>(dashes - argv);
  }
  AddBatch(app, tool);
  AddTrain(app, tool);
  AddDoctor(app, tool);
  AddDevices(app);
  AddSelftest(app);
  AddProfile(app, tool);
  AddBench(app, tool, rest);
#ifdef TESSOCL_WITH_SERVER
  AddServe(app);
#endif
  AddChart(app);
  AddSample(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::ParseError& error) {
    const int status = app.exit(error);
    const bool tells_wrong_calls = app.got_subcommand("batch") || app.got_subcommand("train");
    return status != 0 && tells_wrong_calls ? kWrongCall : status;
  }
  return 0;
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string_view(tessocl::kPrivateArgument)) {
    tessocl::ServePrivately();
  }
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
  // In `serve`, a driver that is stuck would hang in its exit handlers.
  tessocl::EndAtOnce(status);
}
