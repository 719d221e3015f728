// SPDX-License-Identifier: Apache-2.0

#include "loader.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "page_crash.h"
#include "system.h"

namespace tessocl::glue {
namespace {

// Atomics rather than a lock, which a fork could leave held. Loading twice does no harm.
std::atomic<const TessOclTable*> loaded_table{nullptr};
std::atomic<bool> load_tried{false};
std::atomic<bool> in_command{false};

// A thread's own objects are destroyed before exit() runs any handler of a driver.
struct SettleAtThreadEnd {
  SettleAtThreadEnd() = default;
  SettleAtThreadEnd(const SettleAtThreadEnd&) = delete;
  SettleAtThreadEnd& operator=(const SettleAtThreadEnd&) = delete;
  ~SettleAtThreadEnd() {
    if (const TessOclTable* const table = loaded_table) {
      table->settle();
    }
  }
};

void SettleBeforeThisThreadEnds() {
  thread_local const SettleAtThreadEnd sentinel;
}

bool TurnedOff() {
  const std::string device = GetenvWord("TESSERACT_OPENCL_DEVICE");
  return (device == "off" || device == "native") && Getenv("TESSERACT_OPENCL_REPORT").empty() &&
         Getenv("TESSERACT_OPENCL_LOG").empty() && Getenv("TESSERACT_OPENCL_SERVER").empty();
}

void ReportNoModule(const std::string& reason) {
  const std::string word = GetenvWord("TESSERACT_OPENCL_STRICT");
  const bool strict = word == "1" || word == "true" || word == "yes" || word == "on";
  const std::string log = GetenvWord("TESSERACT_OPENCL_LOG");
  if (strict || log == "error" || log == "info" || log == "debug") {
    std::fputs(("tesseract-opencl: cannot load the module: " + reason + "\n").c_str(), stderr);
  }
  if (strict) {
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }
}

// Empty in a build without OpenCL.
std::string ModuleFile() {
#ifdef TESSOCL_MODULE_FILE
  const std::string file = Getenv("TESSERACT_OPENCL_MODULE");
  return file.empty() ? TESSOCL_MODULE_FILE : file;
#else
  return "";
#endif
}

const TessOclTable* Load() {
  const std::string file = ModuleFile();
  std::string error = "this Tesseract was built without --enable-opencl";
  if (void* const entry = file.empty() ? nullptr : LoadSymbol(file, TESSOCL_ENTRY_POINT, &error)) {
    const TessOclTable* const table =
        reinterpret_cast<TessOclEntryPoint>(entry)(TESSOCL_TABLE_VERSION);
    if (table != nullptr && table->version == TESSOCL_TABLE_VERSION &&
        table->size >= sizeof(TessOclTable)) {
      return table;
    }
    error = file + " is of another version";
  }
  ReportNoModule(error);
  return nullptr;
}

}  // namespace

const TessOclTable* Table() {
  if (!load_tried) {
    loaded_table = TurnedOff() ? nullptr : Load();
    load_tried = true;
  }
  const TessOclTable* const table = loaded_table;
  // The command's other threads must not wait for a driver: RunCommand ends the process for them.
  if (table != nullptr && !in_command) {
    SettleBeforeThisThreadEnds();
  }
  return table;
}

bool InCommand() {
  return in_command;
}

void ExpectWork() {
  if (const TessOclTable* const table = Table()) {
    CrashGate::IncludeSignals();
    table->wants_network(1, 0);
  }
}

void ExcuseDriver() {
  if (const TessOclTable* const table = loaded_table) {
    table->excuse_driver();
  }
}

int RunCommand(int (*command)(int, char**), int argc, char** argv) {
  in_command = true;
  SettleBeforeThisThreadEnds();  // The command may call exit() itself.
  const int status = command(argc, argv);
  load_tried = true;
  const TessOclTable* const table = loaded_table.exchange(nullptr);
  if (table != nullptr && table->finish() != 0) {
    // A driver may still be starting, or be stuck, and its exit handlers would wait or crash.
    std::fflush(nullptr);
    std::_Exit(status);
  }
  return status;
}

}  // namespace tessocl::glue
