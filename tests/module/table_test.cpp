// SPDX-License-Identifier: Apache-2.0
//
// What a libtesseract that is already built expects of the function table. Add to these lists, but
// change nothing in them.

#include "tessocl/interface.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

namespace {

TEST(Table, KeepsItsFunctionsInPlace) {
  EXPECT_EQ(TESSOCL_TABLE_VERSION, 1);
  EXPECT_STREQ(TESSOCL_ENTRY_POINT, "tessocl_table");
  size_t expected = 2 * sizeof(uint32_t);
  for (const size_t offset :
       {offsetof(TessOclTable, accepts_image),   offsetof(TessOclTable, run_image),
        offsetof(TessOclTable, wants_network),   offsetof(TessOclTable, open_model),
        offsetof(TessOclTable, close_model),     offsetof(TessOclTable, model_ready),
        offsetof(TessOclTable, run_lines),       offsetof(TessOclTable, count_line),
        offsetof(TessOclTable, log_reason),      offsetof(TessOclTable, settle),
        offsetof(TessOclTable, finish),          offsetof(TessOclTable, excuse_driver),
        offsetof(TessOclTable, set_claim),       offsetof(TessOclTable, set_hurry),
        offsetof(TessOclTable, count_host_time), offsetof(TessOclTable, open_page),
        offsetof(TessOclTable, close_page),      offsetof(TessOclTable, run_stage),
        offsetof(TessOclTable, open_network),    offsetof(TessOclTable, read_lines),
        offsetof(TessOclTable, open_native),     offsetof(TessOclTable, open_trainer),
        offsetof(TessOclTable, train_forward),   offsetof(TessOclTable, train_backward),
        offsetof(TessOclTable, close_trainer),   offsetof(TessOclTable, count_training)}) {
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

// These two are passed without their size, so they cannot grow.
TEST(Table, KeepsTheSizesOfItsArguments) {
  EXPECT_EQ(sizeof(TessOclImageJob), 52U);
  EXPECT_EQ(sizeof(TessOclHistograms), 4100U);
}

TEST(Table, KeepsTheLastMembersOfTheOthersInPlace) {
  constexpr size_t kPointer = sizeof(void*);
  EXPECT_EQ(offsetof(TessOclLayer, scales), 16 + 5 * kPointer);
  EXPECT_EQ(offsetof(TessOclNetwork, arithmetic), 16 + 4 * kPointer);
  EXPECT_EQ(sizeof(TessOclArithmetic), 5 * kPointer);
  EXPECT_EQ(offsetof(TessOclLine, done), 4 + 3 * kPointer);
  EXPECT_EQ(sizeof(TessOclLine), 8 + 3 * kPointer);
  EXPECT_EQ(offsetof(TessOclFullLine, done), offsetof(TessOclLine, done));
  EXPECT_EQ(offsetof(TessOclFullLine, noise), 8 + 3 * kPointer);
  EXPECT_EQ(offsetof(TessOclLayerState, squares), 8 * kPointer);
  EXPECT_EQ(offsetof(TessOclUpdate, epsilon), 16U);
  EXPECT_EQ(offsetof(TessOclTraining, first_learner), 24 + 2 * kPointer);
  EXPECT_EQ(offsetof(TessOclResult, keep_as), 2 * kPointer);
  EXPECT_EQ(offsetof(TessOclCall, result_count), 48 + 5 * kPointer);
}

}  // namespace
