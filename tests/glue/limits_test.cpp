// SPDX-License-Identifier: Apache-2.0

#include <allheaders.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <climits>
#include <filesystem>
#include <fstream>

#include "base/reservation.h"
#include "common/control_groups.h"
#include "common/resources.h"
#include "pages/file_stamp.h"
#include "pages/image_size.h"
#include "runtime/scratch.h"

namespace tessocl::glue {
namespace {

class Limits : public testing::Test {
 protected:
  std::string Write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
    return root_ / name;
  }

  ControlGroups Groups(const std::string& membership) const {
    return {Write("membership", membership), root_ / "."};
  }

  const ScratchDirectory root_;
};

TEST_F(Limits, TheQuotaIsTheSmallestOnTheWayUp) {
  Write("a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(Groups("0::/a/b\n").Cores(), INT_MAX);
  Write("cpu.max", "800000 100000\n");
  Write("a/cpu.max", "250000 100000\n");
  EXPECT_EQ(Groups("0::/a/b\n").Cores(), 3);
  EXPECT_EQ(Groups("0::/elsewhere\n").Cores(), 8);
}

TEST_F(Limits, TheQuotaIsFoundInTheFirstVersionToo) {
  Write("cpu/job/cpu.cfs_period_us", "100000\n");
  Write("cpu/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(Groups("4:cpu,cpuacct:/job\n").Cores(), INT_MAX);
  Write("cpu/job/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(Groups("5:memory:/\n4:cpu,cpuacct:/job\n").Cores(), 1);
  EXPECT_EQ(Groups("4:cpuset:/job\n").Cores(), INT_MAX);
}

TEST_F(Limits, MemoryIsWhatTheTightestGroupLeavesWithoutItsCachedFiles) {
  const ControlGroups groups = Groups("0::/a/b\n");
  Write("a/b/memory.max", "max\n");
  EXPECT_EQ(groups.MemoryLeft(0), UINT64_MAX);
  Write("memory.max", "9000\n");
  EXPECT_EQ(groups.MemoryLeft(100), 8900);
  Write("a/memory.max", "5000\n");
  Write("a/memory.current", "4000\n");
  EXPECT_EQ(groups.MemoryLeft(100), 1000);
  Write("a/memory.stat", "anon 1000\nfile 3000\ninactive_file 700\nactive_file 2000\n");
  EXPECT_EQ(groups.MemoryLeft(100), 3700);
  EXPECT_EQ(groups.MemoryLeft(6000), 0);
}

TEST_F(Limits, MemoryEndsWhereThrottlingBegins) {
  const ControlGroups groups = Groups("0::/a\n");
  Write("a/memory.max", "max\n");
  Write("a/memory.high", "3000\n");
  Write("a/memory.current", "1000\n");
  EXPECT_EQ(groups.MemoryLeft(0), 2000);
  Write("a/memory.max", "2500\n");
  EXPECT_EQ(groups.MemoryLeft(0), 1500);
  Write("a/memory.high", "900\n");
  EXPECT_EQ(groups.MemoryLeft(0), 0);
}

TEST_F(Limits, ReclaimableSlabIsFreeButSharedMemoryIsNot) {
  Write("memory.max", "5000\n");
  Write("memory.current", "4000\n");
  Write("memory.stat",
        "file 900\nshmem 900\nslab_reclaimable 2000\nslab_unreclaimable 300\nslab 2300\n");
  EXPECT_EQ(Groups("0::/\n").MemoryLeft(0), 3000);
}

TEST_F(Limits, MemoryIsFoundInTheFirstVersionToo) {
  const ControlGroups groups = Groups("4:memory:/job\n0::/\n");
  Write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(groups.MemoryLeft(0), UINT64_MAX);
  Write("memory/job/memory.limit_in_bytes", "5000\n");
  Write("memory/job/memory.usage_in_bytes", "4000\n");
  Write("memory/job/memory.stat",
        "inactive_file 1\ntotal_inactive_file 700\ntotal_active_file 20\n");
  EXPECT_EQ(groups.MemoryLeft(0), 1720);
}

TEST_F(Limits, ReservationsShareHalfOfWhatIsLeft) {
  const uint64_t share = MemoryLeft() / 5;
  Reservation first;
  EXPECT_EQ(first.Add(9, share), 2);
  EXPECT_EQ(Reservation().Add(1, share), 0);
  first.Release();
  EXPECT_EQ(Reservation().Add(1, share), 1);
  EXPECT_EQ(Reservation().Add(9, share), 2);
  EXPECT_FALSE(ClaimMemoryForGood(3 * share));
}

TEST_F(Limits, DescriptorsAreCounted) {
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few = {50, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  const int spare = SpareDescriptors(100);
  const int file = open("/dev/null", O_RDONLY);
  EXPECT_EQ(SpareDescriptors(100), spare - 1);
  EXPECT_LE(spare, 47);
  EXPECT_EQ(SpareDescriptors(5), 5);
  close(file);
  setrlimit(RLIMIT_NOFILE, &before);
}

TEST_F(Limits, AStampShowsAChangeThatKeepsTheSize) {
  const std::string file = Write("page", "one");
  const std::optional<FileStamp> before = StampOf(file);
  ASSERT_TRUE(before);
  EXPECT_EQ(StampOf(file), before);
  Write("page", "two");
  EXPECT_NE(StampOf(file), before);
  EXPECT_FALSE(StampOf(root_ / "."));
  EXPECT_FALSE(StampOf(root_ / "missing"));
}

TEST_F(Limits, HeadersGiveThePixelsOfEachFormat) {
  Pix* pix = pixCreate(301, 259, 8);
  for (const int format : {IFF_BMP, IFF_GIF, IFF_JFIF_JPEG, IFF_PNG, IFF_PNM, IFF_TIFF_ZIP}) {
    l_uint8* data = nullptr;
    size_t size = 0;
    ASSERT_EQ(pixWriteMem(&data, &size, pix, format), 0);
    const std::string bytes(data, data + size);
    lept_free(data);
    EXPECT_EQ(PixelsIn(Write("page", bytes)), 301 * 259) << format;
    EXPECT_EQ(PixelsIn(Write("page", bytes.substr(0, 11))), 0) << format;
  }
  pixDestroy(&pix);
}

}  // namespace
}  // namespace tessocl::glue
