// SPDX-License-Identifier: Apache-2.0
//
// Each array stage, and the network on boxes, under a driver that fails or lies. Try sees to it
// that no wrong result comes through.

#include <set>

#include "faults/trial.h"
#include "stages/greys.h"

namespace tessocl {
namespace {

class ShortSweep : public FaultTest {
 protected:
  void Sweep() {
    for (const std::string fault :
         {"fail=once", "fail=lost", "fail=event", "fail=garble call=clEnqueueReadBuffer",
          "fail=garble call=clEnqueueWriteBuffer", "fail=wrong call=clEnqueueNDRangeKernel"}) {
      int left_to_the_host = 0;
      for (int use = 1; !HasFailure(); use += SlowTests() ? 1 : use) {
        const Trial trial = Try("pace=1 " + fault + " use=" + std::to_string(use), UsualJob());
        if (trial.Logged("injected").empty()) {
          break;
        }
        left_to_the_host += trial.pages[0].on_host;
      }
      EXPECT_GT(left_to_the_host, 0) << fault;
    }
  }
};

class ArrayStageFaults : public ShortSweep, public testing::WithParamInterface<const ArrayStage*> {
 protected:
  static void SetUpTestSuite() { ArrayStages().push_back(&greys::kStage); }
  static void TearDownTestSuite() { ArrayStages().pop_back(); }
  const Job& UsualJob() const override { return job_; }

 private:
  const Job job_{*GetParam()};
};

TEST_P(ArrayStageFaults, AreFoundOutAtAnyUse) {
  Sweep();
}

INSTANTIATE_TEST_SUITE_P(Faults, ArrayStageFaults, testing::ValuesIn(StagesWithKernels()),
                         [](const auto& named) { return std::string(named.param->name); });

class BoxFaults : public ShortSweep {
 protected:
  const Job& UsualJob() const override { return job_; }

 private:
  const Job job_{};
};

TEST_F(BoxFaults, AreFoundOutAtAnyUse) {
  Sweep();
}

TEST_F(BoxFaults, TheControlCoversEveryKernel) {
  const std::vector<std::string> launches = Try("", UsualJob()).Logged("launch");
  std::set<std::string> kernels(launches.begin(), launches.end());
  kernels.erase("checksum");
  EXPECT_EQ(kernels.count("scale_lines") + kernels.count("rank_steps"), 2U);
  for (const std::string& kernel : kernels) {
    EXPECT_EQ(Try("hide=1 idle=" + kernel, UsualJob()).pages[0].on_device, 0) << kernel;
  }
}

}  // namespace
}  // namespace tessocl
