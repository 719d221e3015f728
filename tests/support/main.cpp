// SPDX-License-Identifier: Apache-2.0
//
// The main() of every GoogleTest program.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "runtime/os.h"
#include "support/device.h"

namespace {

constexpr int kSkipped = 77;  // For Automake.

// No test may touch the user's cache. Sharing one saves compiling the kernels again.
void UseTestCache(const char* program) {
  std::filesystem::path cache = tessocl::Getenv("TEST_CACHE");
  if (cache.empty()) {
    cache = std::filesystem::absolute(program).parent_path() / "cache";
  }
  std::filesystem::create_directories(cache / "pocl");
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  setenv("POCL_CACHE_DIR", (cache / "pocl").c_str(), 1);
}

}  // namespace

int main(int argc, char** argv) {
  UseTestCache(argv[0]);
  testing::InitGoogleTest(&argc, argv);
  if (RUN_ALL_TESTS() != 0) {
    return EXIT_FAILURE;
  }
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const bool skipped = tests.skipped_test_count() > 0 &&
                       (tests.successful_test_count() == 0 || tessocl::TestDeviceInfo() == nullptr);
  return skipped ? kSkipped : EXIT_SUCCESS;
}
