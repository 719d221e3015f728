// SPDX-License-Identifier: Apache-2.0
//
// Usage: run_job MODULE PAGES [MILLISECONDS]
//
// Stands in for a patched Tesseract. It prints nothing, and succeeds, unless a result is wrong.
// With MILLISECONDS, it first announces work, which starts a named device, and sleeps that long.

#include <dlfcn.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

#include "faults/job.h"

int main(int argc, char** argv) {
  void* const module = argc >= 3 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (module == nullptr) {
    std::fputs("usage: run_job MODULE PAGES [MILLISECONDS]\n", stderr);
    return 2;
  }
  const auto entry = reinterpret_cast<TessOclEntryPoint>(dlsym(module, TESSOCL_ENTRY_POINT));
  const TessOclTable& table = *entry(TESSOCL_TABLE_VERSION);
  const tessocl::Job job(301, 200, {90, 30});
  if (argc > 3) {
    table.expect_lines(1, 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(argv[3])));
  }
  std::string wrong;
  for (int page = std::stoi(argv[2]); page > 0; --page) {
    // The stages of layout analysis whose programs the tests' page needs.
    for (const char* const stage : {"line_masks", "find_rules", "pictures", "outlines"}) {
      wrong += tessocl::Job(*tessocl::FindArrayStage(stage)).Run(table).wrong;
    }
    wrong += job.Run(table).wrong;
  }
  std::fputs(wrong.c_str(), stderr);
  return wrong.empty() ? 0 : 1;
}
