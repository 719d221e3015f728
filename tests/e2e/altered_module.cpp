// SPDX-License-Identifier: Apache-2.0
//
// A module that passes the calls on to $TEST_MODULE, and logs those of run_stage to $CALLS. Its
// table is longer than the caller's. $ALTERATION may be:
//
//   version   The table has a later version.
//   shorter   The table ends where that of release 1.0.0 does.
//   forgets   An image that the caller did not read is lost.
//   declines  No stage takes such an image.

#include <dlfcn.h>

#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <string>

#include "tessocl/interface.h"

namespace {

const TessOclTable* real;

bool Is(const std::string& alteration) {
  return alteration == std::getenv("ALTERATION");
}

// A line has the stage, where its source comes from, and whether each result is read.
void Log(const TessOclCall& call) {
  std::ofstream log(std::getenv("CALLS"), std::ios::app);
  log << call.stage;
  if (call.source == nullptr) {
    log << " absent";
  } else {
    log << (call.source_number != 0 ? " numbered" : " new");
  }
  for (uint32_t i = 0; i < call.result_count; ++i) {
    log << (call.results[i].room != nullptr ? " read" : " unread");
  }
  log << '\n';
}

int RunStage(const TessOclCall* call) {
  Log(*call);
  if (call->source == nullptr && (Is("forgets") || Is("declines"))) {
    return Is("forgets") ? TESSOCL_SOURCE_LOST : TESSOCL_LEFT;
  }
  return real->run_stage(call);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) const TessOclTable*
tessocl_table(  // NOLINT(readability-identifier-naming)
    uint32_t version) {
  static struct {
    TessOclTable table;
    void* later_entry;
  } own;
  if (Is("version")) {
    own.table.version = version + 1;
    own.table.size = sizeof own.table;
    return &own.table;
  }
  void* const module = dlopen(std::getenv("TEST_MODULE"), RTLD_NOW);
  real = reinterpret_cast<TessOclEntryPoint>(dlsym(module, TESSOCL_ENTRY_POINT))(version);
  own.table = *real;
  own.table.run_stage = RunStage;
  own.table.size = Is("shorter") ? offsetof(TessOclTable, set_claim) : sizeof own;
  return &own.table;
}
