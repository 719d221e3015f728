// SPDX-License-Identifier: Apache-2.0

#include "loader.h"

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "page_crash.h"
#include "parallel_for.h"
#include "reservation.h"
#include "resources.h"
#include "system.h"

namespace tessocl::glue {
namespace {

// Atomics rather than a lock, which a fork could leave held. Loading twice does no harm.
std::atomic<const TessOclTable*> loaded_table{nullptr};
std::atomic<bool> load_tried{false};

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

// A driver cannot be retried: it ends the process, or leaves Tesseract without what it needs.
const char* ClaimForModule(const TessOclNeeds* needs) {
  if (needs->descriptors > 0 && !InCommand() && StandardStreamIsClosed()) {
    return "a standard stream is closed, and a driver's file would take its place";
  }
  // Our own threads may be about to start.
  const int own = ProcessThreads() - 1;
  if (const int wanted = needs->descriptors + 2 * own;
      needs->descriptors > 0 && SpareDescriptors(wanted) < wanted) {
    return "the process may open too few files";
  }
  if (!ClaimMemoryForGood(needs->bytes)) {
    return "the process has too little memory left";
  }
  return CanStartThreads(needs->threads + 2 * own) ? nullptr
                                                   : "the process may start too few threads";
}

// An older module does without the entries that it lacks.
const TessOclTable* Completed(const TessOclTable& table) {
  if (table.size >= sizeof table) {
    return &table;
  }
  auto* const copy = new TessOclTable{};
  copy->set_claim = [](auto /*claim*/) {};
  copy->set_hurry = [](int /*hurry*/) {};
  copy->count_host_time = [](const char* /*stage*/, double /*size*/, double /*milliseconds*/) {};
  std::memcpy(copy, &table, table.size);
  return copy;
}

const TessOclTable* Load() {
  const std::string file = ModuleFile();
  std::string error = "this Tesseract was built without --enable-opencl";
  if (void* const entry = file.empty() ? nullptr : LoadSymbol(file, TESSOCL_ENTRY_POINT, &error)) {
    const TessOclTable* table = reinterpret_cast<TessOclEntryPoint>(entry)(TESSOCL_TABLE_VERSION);
    if (table != nullptr && table->version == TESSOCL_TABLE_VERSION &&
        table->size >= offsetof(TessOclTable, set_claim)) {
      table = Completed(*table);
      table->set_claim(ClaimForModule);
      return table;
    }
    error = file + " is of another version";
  }
  ReportNoModule(error);
  return nullptr;
}

// The main thread may call exit() without ever having read a page.
[[maybe_unused]] const bool kSettlesLoadingThread = (SettleBeforeThisThreadEnds(), true);

}  // namespace

const TessOclTable* Table() {
  if (!load_tried) {
    if (InCommand()) {
      PlugStandardStreams();
    }
    loaded_table = TurnedOff() ? nullptr : Load();
    load_tried = true;
  }
  const TessOclTable* const table = loaded_table;
  // The command ends on its main thread.
  if (table != nullptr && !InCommand()) {
    SettleBeforeThisThreadEnds();
  }
  return table;
}

void ExpectWork() {
  // As in stock, the output files then get the free numbers first.
  if (const TessOclTable* const table = StandardStreamIsClosed() ? nullptr : Table()) {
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
  NoteCommand();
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
