// SPDX-License-Identifier: Apache-2.0
//
// The server with a real device behind it.

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>

#include "engine.h"
#include "image/stage_names.h"
#include "runtime/os.h"
#include "server/fixture.h"
#include "support/device.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tessocl {
namespace {

class OnDevice : public ServerTest {
 protected:
  void SetUp() override {
    if (TestDeviceInfo() == nullptr) {
      ASSERT_EQ(Getenv("TEST_DEVICE_REQUIRED"), "");
      GTEST_SKIP() << "needs an OpenCL device";
    }
    engine_ = std::make_shared<Engine>(TestDevice());
    engine_->PrepareImageStage(*FindImageStage("grey"));
    engine_->network().PrepareKernels(ModelKind());
  }

  std::shared_ptr<Engine> engine_;
};

TEST_F(OnDevice, APageStaysInTheServerFromStageToStage) {
  Start(engine_);
  const ImageJob grey = TypicalJob("grey", 300, 200);
  const ImageJob sauvola = TypicalJob("sauvola", 300, 200);
  const std::vector<uint32_t> colour = SampleSource(grey, 1);
  ImageResults between(grey);
  ImageResults expected(sauvola);
  RunTwin(between.Call(grey, colour.data()));
  RunTwin(expected.Call(sauvola, between.words[0].data()));

  const auto run = [&](const ImageJob& job, const void* source, ImageResults* results) {
    ImageArrays arrays(job, source, results);
    arrays.call.owner = 5;
    if (results == nullptr) {
      arrays.call.results = {{"grey", TESSOCL_WORDS, nullptr, 1}};
    } else {
      arrays.call.inputs[2].number = 1;
    }
    Connect()->Run(arrays.call);
  };
  run(grey, colour.data(), nullptr);
  ImageResults found(sauvola);
  run(sauvola, nullptr, &found);
  EXPECT_EQ(found.words, expected.words);
  // Had these wrong pixels been uploaded, the results would differ.
  run(sauvola, colour.data(), &found);
  EXPECT_EQ(found.words, expected.words);

  Connect()->Forget(5);
  EXPECT_THROW(run(sauvola, nullptr, &found), SourceLost);
  run(sauvola, colour.data(), &found);
  EXPECT_NE(found.words, expected.words);
}

// Keeps all of a device's lanes busy while it lives.
class Blockade {
 public:
  explicit Blockade(Device& device) {
    for (size_t lane = 0; lane < device.lane_count(); ++lane) {
      threads_.emplace_back([&] {
        device.Execute(
            [&](Lane&) {
              ++holding_;
              EXPECT_TRUE(Eventually([&] { return lifted_.load(); }));
            },
            kPatientSeconds);
      });
    }
    EXPECT_TRUE(Eventually([&] { return holding_ == device.lane_count(); }));
  }

  ~Blockade() {
    lifted_ = true;
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

 private:
  std::atomic<size_t> holding_ = 0;
  std::atomic<bool> lifted_ = false;
  std::vector<std::thread> threads_;
};

TEST_F(OnDevice, ClientsWithEqualModelsShareABatch) {
  constexpr uint32_t kClients = 16;
  constexpr uint32_t kModels = 2;
  Start(engine_);
  const Batcher& batcher = engine_->network().batcher();
  std::vector<std::future<testing::AssertionResult>> clients;
  {
    const Blockade blockade(engine_->device());
    for (uint32_t seed = 0; seed < kClients; ++seed) {
      clients.push_back(std::async(std::launch::async, [this, seed] {
        return RunsLines(*Connect(), TinyModel(seed % kModels), {20 + static_cast<int>(seed), 90},
                         seed);
      }));
    }
    EXPECT_TRUE(Eventually([&] { return batcher.pending_calls() == kClients; }));
  }
  for (auto& client : clients) {
    EXPECT_TRUE(client.get());
  }
  // The first callers each took a lane's turn before the others came.
  EXPECT_LE(batcher.batches(), engine_->device().lane_count() + kModels);
}

#ifdef __GLIBC__
struct Usage {
  static Usage Now() {
    const struct mallinfo2 heap = mallinfo2();
    malloc_trim(0);
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return {static_cast<long>(heap.uordblks + heap.hblkhd), pages * sysconf(_SC_PAGESIZE),
            Entries("/proc/self/fd"), Entries("/proc/self/task")};
  }

  static long Entries(const char* directory) {
    return std::distance(std::filesystem::directory_iterator(directory), {});
  }

  long heap_bytes;
  long resident_bytes;
  long descriptors;
  long threads;
};

TEST_F(OnDevice, MemoryStaysFlatOverTenThousandRequests) {
  limits_.models = 2;
  // One memory is kept then, whether or not two calls have overlapped before.
  limits_.buffer_bytes = 6 << 20;
  limits_.queue_seconds = kPatientSeconds;
  Start(engine_);
  const std::vector<ModelPtr> models = {TinyModel(1), TinyModel(2), TinyModel(3)};
  const auto request = [&](int count) {
    for (int number = 0; number < count && !HasFailure(); ++number) {
      if (number % 10 == 0) {
        Greeted().channel.Send(BytesOf(Raw(protocol::Request())));
      } else if (number % 2 == 0) {
        EXPECT_TRUE(RunsLines(*Connect(), models[number % 3], {9, 12 + number % 20}, number));
      } else {
        EXPECT_TRUE(RunsImage(*Connect(), TypicalJob("grey", 33 + number % 50, 9), number));
      }
    }
  };
  request(600);
  const Usage before = Usage::Now();
  request(10000);
  // The last connections may still be ending, and the runtime keeps a few threads.
  Usage after{};
  EXPECT_TRUE(Eventually([&] {
    after = Usage::Now();
    return after.threads <= before.threads + 4 && after.descriptors <= before.descriptors &&
           after.heap_bytes < before.heap_bytes + 300000;
  }));
  std::printf("heap %ld -> %ld, resident %ld -> %ld\n", before.heap_bytes, after.heap_bytes,
              before.resident_bytes, after.resident_bytes);
  EXPECT_LT(after.resident_bytes - before.resident_bytes, 8 << 20);
}
#endif

}  // namespace
}  // namespace tessocl
