// SPDX-License-Identifier: Apache-2.0
//
// Uses the module as libtesseract does, and prints where each step ran.
//
// Usage: table_caller MODULE SIDE...    thresholds a square image of each size

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "image/stage_names.h"
#include "image/stages.h"

namespace {

void Require(bool condition, const char* what) {
  if (!condition) {
    throw std::runtime_error(what);
  }
}

const TessOclTable& LoadTable(const char* file) {
  void* const module = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  Require(module != nullptr, "the module does not load");
  const auto entry = reinterpret_cast<TessOclEntryPoint>(dlsym(module, TESSOCL_ENTRY_POINT));
  Require(entry != nullptr, "the entry point is missing");
  Require(entry(0) == nullptr && entry(TESSOCL_TABLE_VERSION + 1) == nullptr,
          "another version gets a table");
  const TessOclTable* const table = entry(TESSOCL_TABLE_VERSION);
  Require(table != nullptr && table->version == TESSOCL_TABLE_VERSION &&
              table->size == sizeof(TessOclTable),
          "the table's head is wrong");
  return *table;
}

void TryBadCalls(const TessOclTable& table) {
  const TessOclNetwork empty{};
  Require(table.open_model(&empty) == nullptr, "an empty network is opened");
  TessOclLine line{};
  line.done = 1;
  table.run_lines(nullptr, &line, 1);
  Require(line.done == 0 && table.model_ready(nullptr) == 0, "no model does work");
  table.close_model(nullptr);
}

// As a library of 1.0.0 does.
bool Threshold(const TessOclTable& table, int side) {
  const tessocl::ImageJob job = tessocl::TypicalJob("threshold", side, side);
  const TessOclImageJob old = {
      TESSOCL_THRESHOLD, side, side, 32, 4 * side, 0, 0, side, side, {}, 0};
  if (table.accepts_image(&old) == 0) {
    return false;
  }
  const std::vector<uint32_t> source = tessocl::SampleSource(job, 1);
  tessocl::ImageResults expected(job);
  tessocl::ImageResults found(job);
  tessocl::RunTwin(expected.Call(job, source.data()));
  Require(table.run_image(&old, source.data(), found.Call(job, source.data()).results.data()) != 0,
          "an accepted image is not done");
  Require(found.words == expected.words, "the results are wrong");
  return true;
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
    table.settle();
    std::puts(table.finish() != 0 ? "driver" : "no-driver");
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
  }
}
