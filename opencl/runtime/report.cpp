// SPDX-License-Identifier: Apache-2.0

#include "runtime/report.h"

#include "runtime/json.h"

namespace tessocl {

void Report::SetDevice(const std::string& name) {
  const std::lock_guard lock(mutex_);
  device_ = name;
}

void Report::SetNative(const std::string& instruction_set) {
  const std::lock_guard lock(mutex_);
  native_ = instruction_set;
}

void Report::Add(const std::string& stage, const Totals& amounts) {
  const std::lock_guard lock(mutex_);
  Totals& total = stages_[stage];
  total.device += amounts.device;
  total.host += amounts.host;
  total.milliseconds += amounts.milliseconds;
  total.host_milliseconds += amounts.host_milliseconds;
  total.host_work += amounts.host_work;
}

void Report::AddFailure() {
  const std::lock_guard lock(mutex_);
  ++failures_;
}

void Report::NoteModel(bool integer) {
  const std::lock_guard lock(mutex_);
  float_model_ = float_model_ || !integer;
}

void Report::NoteFused(bool fused) {
  const std::lock_guard lock(mutex_);
  fused_ = fused;
}

std::string Report::Json() const {
  const std::lock_guard lock(mutex_);
  JsonValue stages;
  for (const auto& [name, stage] : stages_) {
    stages[name] = {{"device", stage.device},
                    {"host", stage.host},
                    {"ms", stage.milliseconds},
                    {"host_ms", stage.host_milliseconds},
                    {"host_work", stage.host_work}};
  }
  stages["network"]["float"] = float_model_;
  stages["network"]["fused"] = fused_;
  stages["network"]["native"] = native_;
  return ToText({{"device", device_}, {"stages", stages}, {"failures", failures_}}) + "\n";
}

}  // namespace tessocl
