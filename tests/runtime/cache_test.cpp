// SPDX-License-Identifier: Apache-2.0

#include "runtime/cache.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "runtime/scratch.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobody = 65534;

class CacheTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(cache_.Store("kind", "key", "content")); }

  std::optional<std::string> Load() const { return cache_.Load("kind", "key"); }
  fs::path File() const { return cache_.Reserve("kind", "key"); }

  size_t FileCount() const { return std::distance(fs::directory_iterator(cache_.directory()), {}); }

  static void Age(const fs::path& path, int hours) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
  }

  ScratchDirectory scratch_;
  Cache cache_{scratch_ / "a directory/cache"};
};

TEST_F(CacheTest, KeepsAnyBytesPrivately) {
  for (const std::string& content : {std::string(), std::string("\0\xff\r\n", 4)}) {
    ASSERT_TRUE(cache_.Store("kind", "key", content));
    EXPECT_EQ(Load(), content);
  }
  EXPECT_EQ(FileCount(), 1U);
  EXPECT_EQ(fs::status(cache_.directory()).permissions(), fs::perms::owner_all);
}

TEST_F(CacheTest, KeysStayInsideTheDirectory) {
  EXPECT_EQ(cache_.Reserve("kind", "../../a device\n").parent_path(), cache_.directory());
}

TEST_F(CacheTest, ReadingCreatesNothing) {
  EXPECT_FALSE(Cache(scratch_ / "absent").Load("kind", "key"));
  EXPECT_FALSE(fs::exists(scratch_ / "absent"));
}

TEST_F(CacheTest, RefusesEveryTruncationAndRebuilds) {
  const std::string whole = ReadFile(File());
  for (size_t size = 0; size < whole.size(); ++size) {
    WriteFile(File(), whole.substr(0, size));
    EXPECT_FALSE(Load()) << size;
  }
  EXPECT_TRUE(cache_.Store("kind", "key", "again"));
  EXPECT_EQ(Load(), "again");
}

TEST_F(CacheTest, RefusesEveryFlippedBit) {
  const std::string whole = ReadFile(File());
  for (size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    std::string damaged = whole;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    WriteFile(File(), damaged);
    EXPECT_FALSE(Load()) << bit;
  }
}

TEST_F(CacheTest, RefusesAnotherKeysEntry) {
  EXPECT_FALSE(cache_.Load("kind", "a newer driver"));
  fs::copy_file(File(), cache_.Reserve("kind", "a newer driver"));
  EXPECT_FALSE(cache_.Load("kind", "a newer driver"));
}

TEST_F(CacheTest, RefusesWhatOthersCanWrite) {
  for (const fs::path& path : {File(), cache_.directory()}) {
    for (const fs::perms bit : {fs::perms::group_write, fs::perms::others_write}) {
      fs::permissions(path, bit, fs::perm_options::add);
      EXPECT_FALSE(Load()) << path;
      fs::permissions(path, bit, fs::perm_options::remove);
      EXPECT_TRUE(Load());
    }
  }
}

TEST_F(CacheTest, RefusesWhatAnotherUserOwns) {
  if (geteuid() != 0) {
    EXPECT_TRUE(Cache("/").Reserve("kind", "key").empty());
    return;
  }
  for (const fs::path& path : {File(), cache_.directory()}) {
    ASSERT_EQ(chown(path.c_str(), kNobody, kNobody), 0);
    EXPECT_FALSE(Load()) << path;
  }
  EXPECT_FALSE(cache_.Store("kind", "key", "content"));
}

TEST_F(CacheTest, FollowsTheUsersOwnLinkToTheDirectory) {
  fs::create_directory_symlink(cache_.directory(), scratch_ / "link");
  EXPECT_EQ(Cache(scratch_ / "link").Load("kind", "key"), "content");
}

TEST_F(CacheTest, ReadsOnlyRegularFiles) {
  const fs::path file = File();
  fs::rename(file, scratch_ / "elsewhere");
  fs::create_symlink(scratch_ / "elsewhere", file);
  EXPECT_FALSE(Load());
  fs::remove(file);
  ASSERT_EQ(mkfifo(file.c_str(), S_IRUSR | S_IWUSR), 0);
  EXPECT_FALSE(Load());
  fs::remove(file);
  fs::create_directory(file);
  EXPECT_FALSE(Load());
  EXPECT_FALSE(cache_.Store("kind", "key", "content"));
  EXPECT_EQ(FileCount(), 1U);
}

TEST_F(CacheTest, DoesWithoutADirectoryThatCannotBeMade) {
  const Cache blocked(File() / "cache");
  EXPECT_FALSE(blocked.Store("kind", "key", "content"));
  EXPECT_FALSE(blocked.Load("kind", "key"));
}

TEST_F(CacheTest, ReadsButDoesNotWriteAReadOnlyDirectory) {
  const bool root = geteuid() == 0;
  if (root) {
    for (const fs::path& path :
         {File(), cache_.directory(), cache_.directory().parent_path(), scratch_ / ""}) {
      ASSERT_EQ(chown(path.c_str(), kNobody, kNobody), 0);
    }
  }
  fs::permissions(cache_.directory(), fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_EQ(StatusOf(StartChild([&] {
              return (!root || setuid(kNobody) == 0) && !cache_.Store("kind", "key", "new") &&
                     Load() == "content";
            })),
            0);
  fs::permissions(cache_.directory(), fs::perms::owner_all);
}

TEST_F(CacheTest, AFullDiskCostsNoEntryAndLeavesNoDraft) {
  EXPECT_EQ(StatusOf(StartChild([&] {
              const rlimit room = {100, 100};
              std::signal(SIGXFSZ, SIG_IGN);
              return setrlimit(RLIMIT_FSIZE, &room) == 0 &&
                     !cache_.Store("kind", "key", std::string(1000, 'x'));
            })),
            0);
  EXPECT_EQ(Load(), "content");
  EXPECT_EQ(FileCount(), 1U);
}

TEST_F(CacheTest, FollowsTheXdgRules) {
  const ScopedVariable home("HOME", "/home/a user");
  for (const char* ignored : {static_cast<const char*>(nullptr), "", "relative"}) {
    const ScopedVariable cache_home("XDG_CACHE_HOME", ignored);
    EXPECT_EQ(Cache().directory(), "/home/a user/.cache/tesseract-opencl");
    const ScopedVariable no_home("HOME", ignored);
    EXPECT_TRUE(Cache().directory().empty());
    EXPECT_FALSE(Cache().Store("kind", "key", "content"));
    EXPECT_FALSE(Cache().Load("kind", "key"));
  }
  const ScopedVariable cache_home("XDG_CACHE_HOME", "/var/cache/");
  EXPECT_EQ(Cache().directory(), "/var/cache/tesseract-opencl");
}

TEST_F(CacheTest, DropsTheOldestLargeEntriesAtItsLimit) {
  const Cache small(cache_.directory(), 40000);
  Age(File(), 100);
  for (int entry = 0; entry < 10; ++entry) {
    ASSERT_TRUE(small.Store("large", std::to_string(entry), std::string(10000, 'x')));
    Age(small.Reserve("large", std::to_string(entry)), 50 - entry);
  }
  for (int entry = 0; entry < 10; ++entry) {
    EXPECT_EQ(small.Load("large", std::to_string(entry)).has_value(), entry >= 7) << entry;
  }
  EXPECT_TRUE(Load());
  EXPECT_FALSE(small.Store("large", "too large", std::string(40000, 'x')));
}

TEST_F(CacheTest, BoundsTheNumberOfSmallEntries) {
  const Cache small(cache_.directory(), 40960);
  for (int entry = 0; entry < 30; ++entry) {
    small.Store("tiny", std::to_string(entry), "");
  }
  EXPECT_EQ(FileCount(), 10U);
}

TEST_F(CacheTest, RemovesOnlyItsOwnFilesOfThatKind) {
  const fs::path users = cache_.directory() / "kind-notes.txt";
  WriteFile(users, std::string(100000, 'x'));
  ASSERT_TRUE(Cache(cache_.directory(), 40000).Store("kinder", "key", "content"));
  cache_.RemoveAll("kind");
  EXPECT_FALSE(Load());
  EXPECT_TRUE(cache_.Load("kinder", "key"));
  EXPECT_TRUE(fs::exists(users));
}

TEST_F(CacheTest, WritersThatAreKilledLeaveAWholeEntry) {
  constexpr size_t kBytes = 200000;
  ASSERT_TRUE(cache_.Store("kind", "key", std::string(kBytes, 'a')));
  for (int round = 0; round < 10; ++round) {
    std::vector<pid_t> writers;
    for (const char letter : {'b', 'c', 'd'}) {
      writers.push_back(StartChild([&] {
        while (cache_.Store("kind", "key", std::string(kBytes, letter))) {
        }
        return false;
      }));
    }
    for (const pid_t writer : writers) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1 + round));
      kill(writer, SIGKILL);
      EXPECT_EQ(StatusOf(writer), 128 + SIGKILL);
      const std::string found = Load().value_or("?");
      EXPECT_TRUE(found == std::string(kBytes, found[0]));
    }
  }
}

TEST_F(CacheTest, ClearsAwayTheDraftOfAWriterThatDied) {
  EXPECT_EQ(StatusOf(StartChild([&] {
              // The signal for this limit comes in the middle of the write.
              const rlimit nothing = {0, 0};
              setrlimit(RLIMIT_CORE, &nothing);
              setrlimit(RLIMIT_FSIZE, &nothing);
              std::signal(SIGXFSZ, SIG_DFL);
              return cache_.Store("kind", "key", "new");
            })),
            128 + SIGXFSZ);
  EXPECT_EQ(Load(), "content");
  EXPECT_EQ(FileCount(), 2U);
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_.directory())) {
    Age(entry.path(), 2);
  }
  cache_.Store("kind", "key", "new");
  EXPECT_EQ(FileCount(), 1U);
}

}  // namespace
}  // namespace tessocl
