// SPDX-License-Identifier: Apache-2.0
//
// Uses the module as libtesseract does, and prints where each step ran.
//
// Usage: table_caller MODULE SIDE...    thresholds a square image of each size

#include <dlfcn.h>
#include <sys/resource.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "support/calls.h"

namespace {

using tessocl::Require;

const TessOclTable& LoadTable(const char* file) {
  void* const module = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  Require(module != nullptr, "the module does not load");
  const auto entry = reinterpret_cast<TessOclEntryPoint>(dlsym(module, TESSOCL_ENTRY_POINT));
  Require(entry != nullptr, "the entry point is missing");
  Require(entry(0) == nullptr && entry(TESSOCL_TABLE_VERSION + 1) == nullptr,
          "another version gets a table");
  const TessOclTable* const table = entry(TESSOCL_TABLE_VERSION);
  Require(table != nullptr, "there is no table");
  return *table;
}

void TryBadCalls(const TessOclTable& table) {
  const TessOclNetwork empty{};
  Require(table.open_model(&empty) == nullptr, "an empty network is opened");
}

bool Threshold(const TessOclTable& table, int side) {
  // The module must refuse a larger one by its shape alone.
  const tessocl::ImageJob job =
      tessocl::TypicalJob("threshold", std::min(side, 100), std::min(side, 100));
  const std::vector<uint32_t> source = tessocl::SampleSource(job, 1);
  tessocl::ImageResults expected(job);
  tessocl::ImageResults found(job);
  tessocl::RunTwin(expected.Call(job, source.data()));
  tessocl::ImageArrays arrays(job, source.data(), &found);
  arrays.shape[0] = side;
  const bool done = tessocl::RunAsCaller(table.run, arrays.call) == TESSOCL_ON_DEVICE;
  Require(!done || found.words == expected.words, "the results are wrong");
  return done;
}

const char* WhoLoadedADriver() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr ? "driver-in-the-caller"
         : children.ru_maxrss > 0                                     ? "driver"
                                                                      : "no-driver";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    Require(argc > 1, "the module is not named");
    const TessOclTable& table = LoadTable(argv[1]);
    TryBadCalls(table);
    for (int i = 2; i < argc; ++i) {
      std::printf("%s ", Threshold(table, std::stoi(argv[i])) ? "device" : "host");
    }
    table.finish();
    std::puts(WhoLoadedADriver());
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
  }
}
