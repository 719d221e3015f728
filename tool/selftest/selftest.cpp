// SPDX-License-Identifier: Apache-2.0

#include "tool/selftest/selftest.h"

#include <algorithm>
#include <functional>

#include "runtime/errors.h"
#include "runtime/verified_program.h"
#include "session/earlier_runs.h"
#include "stage_costs.h"
#include "stages/array_stage.h"
#include "tool/base/printing.h"
#include "training/stages.h"

namespace tessocl {
namespace {

class Selftest {
 public:
  explicit Selftest(const SelftestOptions& options) : options_(options) {}

  const JsonValue& rows() const { return rows_; }
  bool passed() const { return Count("failed") == 0 && Count("passed") > 0; }

  void Test(const DeviceInfo& device) {
    device_ = device;
    for (const std::string& stage : options_.stages) {
      const ImageStage* const image = FindImageStage(stage);
      if (image != nullptr || FindArrayStage(stage) != nullptr) {
        Try(stage, "", "", [&](Backend& backend) {
          backend.Prepare(stage);
          return "";
        });
      }
      if (image != nullptr) {
        rows_.back()["reached_by"] =
            image->reached_by != nullptr ? JsonValue(image->reached_by) : JsonValue();
      }
      for (const ModelKind kind : ModelKind::All(options_.fused)) {
        if (stage == NetworkName(kind.integer)) {
          TestNetwork(stage, kind);
        }
        if (stage == training::kStageName && !kind.integer) {
          Try(stage, kind.Name(), "",
              [&](Backend& backend) { return PrepareKind(backend, kind, stage); });
        }
      }
    }
    backend_.reset();
  }

 private:
  void TestNetwork(const std::string& stage, ModelKind kind) {
    for (const std::string& variant :
         options_.all_variants ? VariantsFor(device_, kind) : std::vector<std::string>(1)) {
      Try(stage, kind.Name(), variant,
          [&](Backend& backend) { return PrepareKind(backend, kind); });
    }
  }

  // `test` returns the variant that served.
  void Try(const std::string& stage, const std::string& model, const std::string& variant,
           const std::function<std::string(Backend&)>& test) {
    JsonValue& row = rows_.emplace_back(JsonValue{{"number", device_.number},
                                                  {"device", device_.name},
                                                  {"stage", stage},
                                                  {"model", model},
                                                  {"variant", variant},
                                                  {"result", "passed"},
                                                  {"reason", ""}});
    try {
      // One failure must not hide the other results.
      if (!backend_ || backend_->given_up() || variant != variant_) {
        backend_.reset();
        backend_ = OpenApart(device_, variant);
        variant_ = variant;
      }
      row["variant"] = test(*backend_);
    } catch (const Declined& reason) {
      row.update({{"result", "declined"}, {"reason", reason.what()}});
    } catch (const std::exception& error) {
      row.update({{"result", "failed"}, {"reason", error.what()}});
    }
  }

  ptrdiff_t Count(const char* result) const {
    return std::count_if(rows_.begin(), rows_.end(),
                         [&](const JsonValue& row) { return row["result"] == result; });
  }

  const SelftestOptions& options_;
  JsonValue rows_ = JsonValue::array();
  DeviceInfo device_;
  std::shared_ptr<Backend> backend_;
  std::string variant_;
};

}  // namespace

std::vector<std::string> SelftestNames() {
  std::vector<std::string> names = StageNames();
  for (const ArrayStage* const stage : ArrayStages()) {
    if (stage->run != nullptr) {
      names.emplace_back(stage->name);
    }
  }
  names.emplace_back(training::kStageName);
  return names;
}

int RunSelftest(const SelftestOptions& options) {
  const Cache cache;
  EarlierRuns(cache).ForgetCrashes();
  ClearVerdicts(cache);
  EarlierRuns(cache).ForgetFoundNothing();

  const std::vector<DeviceInfo> devices = ListDevicesApart();
  const int chosen = ChooseToolDevice(options.device, devices).number;
  Selftest selftest(options);
  for (const DeviceInfo& device : devices) {
    if (options.device.empty() ? device.unusable.empty() : device.number == chosen) {
      selftest.Test(device);
    }
  }
  if (options.json) {
    PrintJson({{"passed", selftest.passed()}, {"tests", selftest.rows()}});
  } else {
    PrintTable({{"number", "#"},
                {"device", "device"},
                {"stage", "stage"},
                {"model", "model"},
                {"variant", "variant"},
                {"result", "result"},
                {"reason", ""}},
               selftest.rows());
  }
  return selftest.passed() ? 0 : 1;
}

}  // namespace tessocl
