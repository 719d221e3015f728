// SPDX-License-Identifier: Apache-2.0
//
// A module that passes the calls on to $TEST_MODULE, and logs those of image stages and line_masks
// to $CALLS. $ALTERATION may be:
//
//   version   It implements another version.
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

const TessOclInput& Pixels(const TessOclCall& call) {
  return call.inputs[2];
}

// A line has the stage, where its source comes from, and whether each result is read.
void Log(const TessOclCall& call) {
  std::ofstream log(std::getenv("CALLS"), std::ios::app);
  log << call.stage;
  if (Pixels(call).data == nullptr) {
    log << " absent";
  } else {
    log << (Pixels(call).number != 0 ? " numbered" : " new");
  }
  for (uint32_t i = 0; i < call.result_count; ++i) {
    log << (call.results[i].room != nullptr ? " read" : " unread");
  }
  log << '\n';
}

int RunStage(const TessOclCall* call) {
  static uint32_t first_number = 0;
  if (call->model != nullptr && call->page != nullptr && call->inputs[1].number == first_number) {
    std::ofstream(std::getenv("CALLS"), std::ios::app) << "lines of the first image\n";
  }
  const std::string second = call->input_count == 3 ? call->inputs[1].name : "";
  if (second != "parameters" && second != "bricks") {
    return real->run(call);
  }
  first_number = first_number == 0 ? Pixels(*call).number : first_number;
  Log(*call);
  if (Pixels(*call).data == nullptr && (Is("forgets") || Is("declines"))) {
    return Is("forgets") ? TESSOCL_SOURCE_LOST : TESSOCL_LEFT;
  }
  return real->run(call);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) const TessOclTable*
tessocl_table(  // NOLINT(readability-identifier-naming)
    uint32_t version) {
  static TessOclTable own;
  if (Is("version")) {
    return nullptr;
  }
  void* const module = dlopen(std::getenv("TEST_MODULE"), RTLD_NOW);
  real = reinterpret_cast<TessOclEntryPoint>(dlsym(module, TESSOCL_ENTRY_POINT))(version);
  own = *real;
  own.run = RunStage;
  return &own;
}
