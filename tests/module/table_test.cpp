// SPDX-License-Identifier: Apache-2.0
//
// What a libtesseract that is already built expects of the function table. Add to these lists, but
// change nothing in them.

#include "table.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

namespace {

TEST(Table, KeepsItsFunctionsInPlace) {
  EXPECT_EQ(TESSOCL_TABLE_VERSION, 1);
  EXPECT_STREQ(TESSOCL_ENTRY_POINT, "tessocl_table");
  size_t expected = 2 * sizeof(uint32_t);
  for (const size_t offset :
       {offsetof(TessOclTable, accepts_image), offsetof(TessOclTable, run_image),
        offsetof(TessOclTable, wants_network), offsetof(TessOclTable, open_model),
        offsetof(TessOclTable, close_model), offsetof(TessOclTable, model_ready),
        offsetof(TessOclTable, run_lines), offsetof(TessOclTable, count_line),
        offsetof(TessOclTable, log_reason), offsetof(TessOclTable, settle),
        offsetof(TessOclTable, finish), offsetof(TessOclTable, excuse_driver),
        offsetof(TessOclTable, set_claim), offsetof(TessOclTable, set_hurry),
        offsetof(TessOclTable, count_host_time)}) {
    EXPECT_EQ(offset, expected);
    expected += sizeof(void*);
  }
  EXPECT_EQ(sizeof(TessOclTable), expected);
}

TEST(Table, KeepsItsNumbers) {
  const std::vector<int> in_order = {0, 1, 2, 3, 4, 5};
  EXPECT_EQ((std::vector<int>{TESSOCL_PACK, TESSOCL_GREY, TESSOCL_THRESHOLD, TESSOCL_LINE_MASKS,
                              TESSOCL_TILED_OTSU, TESSOCL_SAUVOLA}),
            in_order);
  EXPECT_EQ((std::vector<int>{TESSOCL_CONVOLUTION, TESSOCL_MAXPOOL, TESSOCL_COLUMN_LSTM,
                              TESSOCL_LSTM, TESSOCL_REVERSED_LSTM, TESSOCL_SOFTMAX}),
            in_order);
  EXPECT_EQ(TESSOCL_IMAGE_RESULTS, 3);
  EXPECT_EQ(TESSOCL_ACTIVATION_TABLE_SIZE, 4096);
}

// Unlike the table, these do not carry their size, so they cannot grow.
TEST(Table, KeepsTheSizesOfItsArguments) {
  constexpr size_t kPointer = sizeof(void*);
  EXPECT_EQ(sizeof(TessOclImageJob), 52U);
  EXPECT_EQ(sizeof(TessOclHistograms), 4100U);
  EXPECT_EQ(sizeof(TessOclLayer), 16 + 9 * kPointer);
  EXPECT_EQ(sizeof(TessOclNetwork), 16 + 9 * kPointer);
  EXPECT_EQ(sizeof(TessOclLine), 8 + 3 * kPointer);
}

}  // namespace
