// SPDX-License-Identifier: Apache-2.0

#include "tool/base/common.h"

#include <uv.h>

#include "common/settings.h"
#include "network/samples.h"
#include "opencl_device_selection.h"
#include "runtime/errors.h"
#include "server/private_server.h"
#include "tool/base/files.h"

namespace tessocl {

DeviceInfo ChooseToolDevice(const std::string& setting) {
  if (ModeOf(setting) == DeviceMode::kOff) {
    return ChooseToolDevice(setting, {});
  }
  return ChooseToolDevice(setting, ListDevicesApart());
}

DeviceInfo ChooseToolDevice(const std::string& setting, const std::vector<DeviceInfo>& devices) {
  const std::optional<Profile> profile = LoadProfileFor(Cache(), devices);
  DeviceChoice choice = ChooseDevice(setting, devices, profile ? &*profile : nullptr);
  if (choice.device == nullptr && ModeOf(setting) == DeviceMode::kAuto) {
    choice = ChooseByProperties(devices);
  }
  if (choice.device == nullptr) {
    throw Failure(choice.reason + "; see 'tesseract-opencl devices'");
  }
  return *choice.device;
}

static std::string OwnProgram() {
  std::string path(1 << 15, 0);
  size_t size = path.size();
  if (const int error = uv_exepath(path.data(), &size)) {
    ThrowUvError(error, "cannot find this program");
  }
  return path.substr(0, size);
}

std::vector<DeviceInfo> ListDevicesApart(std::vector<std::string>* problems) {
  return PrivateServer(OwnProgram()).ListDevices(problems);
}

std::shared_ptr<Backend> OpenApart(const DeviceInfo& device, const std::string& variant) {
  const auto server = std::make_shared<PrivateServer>(OwnProgram());
  server->ListDevices();
  return {server, server->Open(device, variant.empty() ? GetSettings().variant : variant).get()};
}

std::string PrepareKind(Backend& backend, ModelKind kind, const std::string& stage) {
  const ModelPtr model =
      SampleModel({kind.integer, 6, 1, 1, {}, 2, {kind.dot_order, false, kind.fused}, 3}, 1);
  std::string variant;
  Call call{kPrepare, {TextInput("stage", stage)}, {}, model};
  if (stage == kIntegerNetwork.name) {
    call.results = {ResultIn("variant", TESSOCL_BYTES, variant)};
  }
  backend.Run(call);
  return variant;
}

std::vector<std::string> StageNames() {
  std::vector<std::string> names;
  for (const Stage* const stage : AllStages()) {
    names.emplace_back(stage->name);
  }
  return names;
}

}  // namespace tessocl
