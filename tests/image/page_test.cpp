// SPDX-License-Identifier: Apache-2.0
//
// A page's images stay on the device from one stage to the next.

#include "image/fixture.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

constexpr int kWidth = 803;
constexpr int kHeight = 600;
constexpr size_t kPixels = size_t{kWidth} * kHeight;
constexpr size_t kBinaryBytes = RowBytes(kWidth, 1) * kHeight;

class Pages : public ImageTest {
 protected:
  void TearDown() override {
    if (!IsSkipped()) {
      harness().kept().Forget(page_);
    }
  }

  // Runs a stage on the last one's first result, which the host has only from the twin and does not
  // pass. Returns the bytes that were transferred.
  size_t Advance(const char* stage, bool read = false, const ImageHarness& device = harness()) {
    const ImageJob job = TypicalJob(stage, kWidth, kHeight);
    ImageResults found(job);
    ImageCall call{
        job, number_ == 0 ? image_.data() : nullptr, {read ? found.words[0].data() : nullptr}};
    call.page = page_;
    call.source_number = number_;
    call.keep_as[0] = ++number_;
    const size_t transferred = device.Run(call);
    image_ = HostResults(job, image_).words[0];
    EXPECT_TRUE(!read || found.words[0] == image_) << stage;
    return transferred;
  }

  Words image_ = SampleSource(TypicalJob("pack", kWidth, kHeight), 1);
  uint64_t page_ = 1;
  uint32_t number_ = 0;
};

TEST_F(Pages, GoUpOnceAndOnlyWhatIsReadComesDown) {
  EXPECT_EQ(Advance("pack"), 3 * kPixels);
  EXPECT_LT(Advance("threshold", true) - kBinaryBytes, 6000U);  // The histograms.
}

TEST_F(Pages, WindowedThresholdsAddOnlyTheirTables) {
  const Words start = image_;
  for (const char* const stage : {"tiled_otsu", "sauvola"}) {
    harness().kept().Forget(page_);
    image_ = start;
    number_ = 0;
    Advance("pack");
    EXPECT_EQ(Advance("grey"), 0U);
    EXPECT_LT(Advance(stage, true) - kBinaryBytes, kPixels / 2);
  }
}

TEST_F(Pages, AKeptImageGoesThroughInBands) {
  const ImageHarness small(OpenTestDevice(size_t{10} << 20));
  image_ = SampleSource(TypicalJob("grey", kWidth, kHeight), 1);
  Advance("grey", false, small);
  Advance("sauvola", true, small);
}

TEST_F(Pages, ASourceIsSentOnlyIfItIsLackingAndIsLostWithItsPage) {
  const ImageJob job = WithRectangle(TypicalJob("grey", 200, 100), 3, 5, 150, 90);
  const Words source = SampleSource(job, 1);
  ImageResults found(job);
  ImageCall call = found.Call(job, source.data());
  call.page = page_;
  call.source_number = 7;
  const size_t with_upload = harness().Run(call);
  EXPECT_EQ(harness().Run(call), with_upload - BytesOf(source).size);
  EXPECT_EQ(Compare(job, HostResults(job, source), found), "");
  call.source = nullptr;
  EXPECT_NO_THROW(harness().Run(call));
  ++call.page;
  EXPECT_THROW(harness().Run(call), SourceLost);
  harness().kept().Forget(--call.page);
  EXPECT_THROW(harness().Run(call), SourceLost);
}

TEST_F(Pages, TheOldestImageMakesRoom) {
  KeptImages kept(3 * 1200000);
  harness().device().Execute([&](Lane& lane) {
    for (uint32_t number = 1; number <= 4; ++number) {
      kept.Keep(1, number, 1000000, kept.Take(lane, 1000000));
      EXPECT_NE(kept.Find(1, 1, 1000000), nullptr);
    }
    EXPECT_EQ(kept.Find(1, 2, 1000000), nullptr);
    EXPECT_EQ(kept.Find(1, 3, 999999), nullptr);
    EXPECT_EQ(kept.Take(lane, 4000000), nullptr);
    const auto in_use = kept.Find(1, 3, 1000000);
    kept.Forget(1);
    const std::array taken = {kept.Take(lane, 1000000), kept.Take(lane, 1000000),
                              kept.Take(lane, 1000000)};
    EXPECT_TRUE(taken[0] && taken[1] && taken[0] != in_use && taken[1] != in_use);
    EXPECT_EQ(taken[2], nullptr);
  });
}

}  // namespace
}  // namespace tessocl
