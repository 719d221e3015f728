// SPDX-License-Identifier: Apache-2.0

#include "common/settings.h"

#include "runtime/scratch.h"

namespace tessocl {
namespace {

Settings With(const char* name, const char* value) {
  const ScopedVariable variable(name, value);
  return Settings::FromEnvironment();
}

TEST(Settings, TakesWordsAsPeopleTypeAndSaveThem) {
  for (const char* text : {"gpu", "GPU", " Gpu\t", "gpu\r", "\"gpu\"", "'gpu'\r\n"}) {
    EXPECT_EQ(With("TESSERACT_OPENCL_DEVICE", text).device, "gpu") << text;
  }
  EXPECT_EQ(With("TESSERACT_OPENCL_DEVICE", " \"\" ").device, "");
  EXPECT_EQ(With("TESSERACT_OPENCL_LOG", "Info ").log, LogLevel::kInfo);
  EXPECT_EQ(With("TESSERACT_OPENCL_LOG", "loud").log, LogLevel::kNone);
}

TEST(Settings, IsStrictOnlyWhenAsked) {
  for (const char* text : {"1", "true", "YES", " on"}) {
    EXPECT_TRUE(With("TESSERACT_OPENCL_STRICT", text).strict) << text;
  }
  for (const char* text : {"", "0", "false", "no", "off"}) {
    EXPECT_FALSE(With("TESSERACT_OPENCL_STRICT", text).strict) << text;
  }
}

TEST(Settings, KeepsTheDefaultForAnUnusableNumber) {
  EXPECT_EQ(With("TESSERACT_OPENCL_TIMEOUT", " 5\r").timeout_seconds, 5);
  EXPECT_EQ(With("TESSERACT_OPENCL_MEMORY", "4095").memory_bytes, size_t{4095} << 20);
  for (const char* text : {"", "0", "-1", "1.5", "5x", "86401", "4294967297", "1e99"}) {
    EXPECT_EQ(With("TESSERACT_OPENCL_TIMEOUT", text).timeout_seconds, Settings().timeout_seconds);
    EXPECT_EQ(With("TESSERACT_OPENCL_MEMORY", text).memory_bytes, Settings().memory_bytes);
  }
}

TEST(Settings, FixesTheReportsPathAtOnce) {
  EXPECT_EQ(With("TESSERACT_OPENCL_REPORT", "A Report.json").report,
            std::filesystem::current_path() / "A Report.json");
}

}  // namespace
}  // namespace tessocl
