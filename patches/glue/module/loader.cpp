// SPDX-License-Identifier: Apache-2.0

#include "module/loader.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/core_turns.h"
#include "base/parallel_for.h"
#include "base/reservation.h"
#include "base/system.h"
#include "common/ending.h"
#include "common/resources.h"
#include "common/settings.h"
#include "module/left_out.h"

// Empty in a build without OpenCL.
#ifndef TESSOCL_MODULE_FILE
#define TESSOCL_MODULE_FILE ""
#endif

namespace tessocl::glue {
namespace {

// Atomics rather than a lock, which a fork could leave held. Loading twice does no harm.
std::atomic<const TessOclTable*> loaded_table{nullptr};
std::atomic<bool> load_tried{false};

// Whether the module has no use but its native back end.
bool AllElseIsOff(const Settings& settings) {
  return (settings.device == "off" || settings.device == "native") && settings.report.empty() &&
         settings.log == LogLevel::kNone && settings.server.empty();
}

void ReportNoModule(const Settings& settings, const std::string& reason) {
  if (settings.strict || settings.log != LogLevel::kNone) {
    std::fputs(("tesseract-opencl: cannot load the module: " + reason + "\n").c_str(), stderr);
  }
  if (settings.strict) {
    std::fflush(nullptr);
    EndAtOnce(EXIT_FAILURE);
  }
}

std::string ModuleFile(const Settings& settings) {
  const std::string installed = TESSOCL_MODULE_FILE;
  if (installed.empty() || !settings.module.empty()) {
    return installed.empty() ? installed : settings.module;
  }
  const std::string beside = BesideLibrary("tessocl.so");
  return beside.empty() ? installed : beside;
}

// A server shares this process's limits, and must not leave Tesseract without what it needs.
const char* ClaimForModule(const TessOclNeeds* needs) {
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

const TessOclTable* Load(const Settings& settings) {
  if (settings.log == LogLevel::kDebug) {
    // `tesseract-opencl doctor` reads this text from the library's file.
    std::fputs("tesseract-opencl: patches left out:" TESSOCL_LEFT_OUT
               "; installed module: " TESSOCL_MODULE_FILE "\n",
               stderr);
    std::fputs(TESSOCL_VERSION_TEXT "\n", stderr);
  }
  const std::string file = ModuleFile(settings);
  std::string error = "this Tesseract was built without --enable-opencl";
  if (void* const entry = file.empty() ? nullptr : LoadSymbol(file, TESSOCL_ENTRY_POINT, &error)) {
    if (const TessOclTable* const table =
            reinterpret_cast<TessOclEntryPoint>(entry)(TESSOCL_TABLE_VERSION)) {
      table->set_claim(ClaimForModule);
      table->set_waiting(CoreTurns::NoteWaiting);
      return table;
    }
    error = file + " is of another version";
  }
  if (!AllElseIsOff(settings)) {
    ReportNoModule(settings, error);
  }
  return nullptr;
}

}  // namespace

const TessOclTable* Table() {
  if (!load_tried) {
    if (InCommand()) {
      PlugStandardStreams();
    }
    const Settings settings = Settings::FromEnvironment();
    loaded_table = AllElseIsOff(settings) && settings.native == "off" ? nullptr : Load(settings);
    load_tried = true;
  }
  return loaded_table;
}

const TessOclTable* LoadedTable() {
  return loaded_table;
}

void FinishWithModule() {
  load_tried = true;
  if (const TessOclTable* const table = loaded_table.exchange(nullptr)) {
    table->finish();
  }
}

bool& ThreadHasDeadline() {
  thread_local bool has_deadline = false;
  return has_deadline;
}

}  // namespace tessocl::glue
