// SPDX-License-Identifier: Apache-2.0

#include "faults/trial.h"

#include <dlfcn.h>

#include <deque>

#include "engine.h"
#include "faults/fault_layer.h"
#include "network/variants.h"
#include "runtime/scratch.h"
#include "session/session.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

Session* session = nullptr;

// The module's own table has one session for the life of the process.
TessOclTable TableOfTheSession() {
  TessOclTable table{};
  table.run = [](const TessOclCall* call) { return session->Run(*call); };
  table.open_page = [] { return new TessOclPage; };
  table.close_page = [](TessOclPage* page) {
    if (const std::unique_ptr<TessOclPage> owned(page); owned) {
      session->ClosePage(*page);
    }
  };
  table.open_model = [](const TessOclNetwork* network) {
    return session->OpenModel(*network).release();
  };
  table.open_training = [](const TessOclNetwork* network, const TessOclLayerState* states,
                           int first_learner) {
    return session->OpenTraining(*network, states, first_learner).release();
  };
  table.close_model = [](TessOclModel* model) {
    session->CloseModel(std::unique_ptr<TessOclModel>(model));
    return 1;
  };
  table.count_line = [](int, double, double) {};
  return table;
}

const FaultControl& Layer() {
  static const auto* const control = static_cast<const FaultControl*>(
      dlsym(dlopen(Getenv("TEST_FAULT_LAYER").c_str(), RTLD_NOW), kFaultControlSymbol));
  return *control;
}

// The engine is in this process, where the layer can be armed. The session only borrows `engine`,
// since it must itself live for ever.
void StartSession(const Cache& cache, std::shared_ptr<Backend>& engine) {
  Settings settings;
  settings.device = std::to_string(TestDeviceInfo()->number);
  // Trying the next variant would only add its compilation.
  settings.variant = VariantsFor(*TestDeviceInfo(), {}).front();
  const ScopedVariable home("XDG_CACHE_HOME", cache.directory().parent_path().c_str());
  // It has no processor time for samples, so the calls are the same each time.
  Platform platform;
  platform.clock = [] { return 1e9; };
  platform.list_devices = [] { return ListDevices(); };
  platform.open_device = [cache, settings, &engine](const DeviceInfo& info) {
    engine = std::make_shared<Engine>(Device::Open(info, cache, settings.memory_bytes),
                                      settings.variant);
    return std::shared_ptr<Backend>(engine.get(), [](Backend*) {});
  };
  static auto* const sessions = new std::deque<Session>;
  session = &sessions->emplace_back(settings, platform);
}

}  // namespace

std::vector<std::string> Trial::Logged(const std::string& first_word) const {
  std::vector<std::string> found;
  for (const std::string& line : log) {
    if (line.rfind(first_word + " ", 0) == 0) {
      const size_t start = first_word.size() + 1;
      found.push_back(line.substr(start, line.find(' ', start) - start));
    }
  }
  return found;
}

void FaultTest::Arm(const std::string& plan) {
  Layer().arm(plan);
}

const Job& FaultTest::TinyJob() {
  static const Job job(45, 30, {12, 6});
  return job;
}

const Job& FaultTest::TinyTraining() {
  static const Job job({6, 30});
  return job;
}

void FaultTest::SetUp() {
  const std::string layer = Getenv("TEST_FAULT_LAYER");
  ASSERT_TRUE(fs::exists(layer)) << "source tests/env.sh first";
  setenv("OPENCL_LAYERS", layer.c_str(), 1);
  DeviceTest::SetUp();
  if (IsSkipped() || HasFailure()) {
    return;
  }
  cache_ = std::make_shared<Cache>();
  const Trial clean = Try("", UsualJob());
  ASSERT_EQ(clean.pages[0].on_host, 0);
  if (clean.log.empty()) {
    ASSERT_EQ(Getenv("TEST_DEVICE_REQUIRED"), "");
    GTEST_SKIP() << "this OpenCL loader takes no layers";
  }
  struct Private {
    ScratchDirectory scratch;
    Cache cache{scratch / "tesseract-opencl"};
  };
  const auto own = std::make_shared<Private>();
  own->cache.Reserve("", "");
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_->directory())) {
    const std::string name = entry.path().filename().string();
    std::error_code gone_meanwhile;
    if (name.rfind("kernels-", 0) == 0 || name.rfind("verdict-", 0) == 0) {
      fs::copy_file(entry, own->cache.directory() / name, gone_meanwhile);
    }
  }
  cache_ = {own, &own->cache};
}

Trial FaultTest::Try(const std::string& plan, const Job& job, int more_pages) const {
  SCOPED_TRACE(plan);
  Trial trial;
  std::shared_ptr<Backend> engine;
  Layer().arm(plan);
  testing::internal::CaptureStderr();
  StartSession(*cache_, engine);
  do {
    trial.pages.push_back(job.Run(TableOfTheSession()));
    EXPECT_EQ(trial.pages.back().wrong, "");
    const size_t lines_before = trial.log.size();
    trial.log = Layer().log();
    trial.last_page.assign(trial.log.begin() + lines_before, trial.log.end());
  } while (more_pages-- > 0 && !trial.Logged("injected").empty());
  engine.reset();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  trial.log = Layer().log();
  for (const std::string& line : trial.log) {
    EXPECT_NE(line.rfind("misuse", 0), 0U) << line;
  }
  EXPECT_EQ(Layer().objects(), 0U);
  return trial;
}

}  // namespace tessocl
