// SPDX-License-Identifier: Apache-2.0
//
// The ways of running Tesseract that `bench` compares with stock.

#ifndef TESSOCL_TOOL_BENCH_MODES_H_
#define TESSOCL_TOOL_BENCH_MODES_H_

#include <array>

namespace tessocl {

// How the pages reach the program.
enum class Feed { kList, kProcessPerCore, kProcessAtATime };

// What the patched program is told to use.
enum class Setup { kDevice, kServer, kHost, kNothing, kEmptyCache };

enum class Threads { kOne, kAllCores, kUnset };

// What is read and written besides image files and the chosen outputs.
enum class Document { kPlain, kFromTiff, kToPdf };

struct BenchMode {
  const char* name;
  const char* title;  // For the chart and the help.
  Feed stock_feed;    // Modes with the same one and the same document share a baseline.
  Feed feed;
  Setup setup;
  Threads threads;
  bool by_default;
  Document document = Document::kPlain;
  bool host_time = false;  // Processor time outside the driver counts, not the clock's.
};

constexpr std::array<BenchMode, 15> kBenchModes = {{
    {"one-thread", "one thread", Feed::kList, Feed::kList, Setup::kDevice, Threads::kOne, true},
    {"one-thread-auto", "one thread, device by auto", Feed::kList, Feed::kList, Setup::kNothing,
     Threads::kOne, false},
    {"no-device", "one thread, no device", Feed::kList, Feed::kList, Setup::kHost, Threads::kOne,
     true},
    {"nothing-set", "nothing set, against one thread", Feed::kList, Feed::kList, Setup::kNothing,
     Threads::kUnset, true},
    {"first-run", "one thread, empty cache", Feed::kList, Feed::kList, Setup::kEmptyCache,
     Threads::kOne, false},
    {"all-cores", "all cores", Feed::kProcessPerCore, Feed::kList, Setup::kDevice,
     Threads::kAllCores, true},
    {"all-cores-auto", "all cores, device by auto", Feed::kProcessPerCore, Feed::kList,
     Setup::kNothing, Threads::kAllCores, false},
    {"long-tiff", "a long TIFF, all cores", Feed::kProcessPerCore, Feed::kList, Setup::kDevice,
     Threads::kAllCores, false, Document::kFromTiff},
    {"pdf", "searchable PDF, all cores", Feed::kProcessPerCore, Feed::kList, Setup::kDevice,
     Threads::kAllCores, false, Document::kToPdf},
    {"parallel", "a process a page, all cores", Feed::kProcessPerCore, Feed::kProcessPerCore,
     Setup::kNothing, Threads::kOne, true},
    {"parallel-server", "a process a page, all cores, server", Feed::kProcessPerCore,
     Feed::kProcessPerCore, Setup::kServer, Threads::kOne, true},
    {"serial", "a process a page, one core", Feed::kProcessAtATime, Feed::kProcessAtATime,
     Setup::kNothing, Threads::kOne, false},
    {"serial-server", "a process a page, one core, server", Feed::kProcessAtATime,
     Feed::kProcessAtATime, Setup::kServer, Threads::kOne, false},
    {"serial-threads", "one page at a time on all cores, server", Feed::kProcessAtATime,
     Feed::kProcessAtATime, Setup::kServer, Threads::kAllCores, false},
    {"host-time", "processor time outside the driver, by phase", Feed::kList, Feed::kList,
     Setup::kServer, Threads::kOne, false, Document::kPlain, true},
}};

// The mode that times single stages, and needs no pages.
constexpr const char* kStagesMode = "stages";
// The mode that compares each shortcut with Tesseract's own code, and needs no stock program.
constexpr const char* kShortcutsMode = "shortcuts";

// These take .lstmf files and a model. Stock has its best number of threads, and ours all cores.
struct TrainingMode {
  const char* name;
  const char* title;
  bool trains;  // Else it evaluates.
  bool on_device;
};

constexpr std::array<TrainingMode, 4> kTrainingModes = {{
    {"training", "lstmtraining; needs --model and .lstmf files", true, true},
    {"training-no-device", "the same with no device", true, false},
    {"evaluation", "lstmeval; needs --model and .lstmf files", false, true},
    {"evaluation-no-device", "the same with no device", false, false},
}};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BENCH_MODES_H_
