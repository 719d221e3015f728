// SPDX-License-Identifier: Apache-2.0

#include "server/private_server.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <iomanip>
#include <sstream>

#include "common/settings.h"
#include "runtime/paths.h"

namespace tessocl {
namespace {

// A GPU's driver takes a while to free its memory.
constexpr double kSecondsToEnd = 5;

[[maybe_unused]] std::atomic<int> inherited = -1;

template <typename Info, typename Visit>
void EachField(Info& device, const Visit& visit) {
  visit(device.number, device.gpu, device.cpu, device.shares_host_memory, device.compute_units,
        device.megahertz, device.global_bytes, device.dp4a, std::quoted(device.name),
        std::quoted(device.platform), std::quoted(device.driver), std::quoted(device.unusable));
}

std::vector<DeviceInfo> ReadDevices(const std::string& list, std::vector<std::string>* problems) {
  std::istringstream text(list);
  text.imbue(std::locale::classic());
  for (std::string problem; text >> std::quoted(problem) && !problem.empty();) {
    if (problems != nullptr) {
      problems->push_back(problem);
    }
  }
  std::vector<DeviceInfo> devices;
  while (!(text >> std::ws).eof() && text) {
    EachField(devices.emplace_back(), [&](auto&&... fields) { (text >> ... >> fields); });
  }
  return devices;
}

}  // namespace

std::filesystem::path ServerBeside(const std::filesystem::path& module) {
  return module.parent_path() /
         (module.extension() == ".dll" ? "tessocl-server.exe" : "tessocl-server");
}

std::string WriteDevices(const std::vector<DeviceInfo>& devices,
                         const std::vector<std::string>& problems) {
  std::ostringstream text;
  for (const std::string& problem : problems) {
    text << std::quoted(problem);
  }
  text << std::quoted("");
  for (const DeviceInfo& device : devices) {
    EachField(device, [&](const auto&... fields) { ((text << fields << ' '), ...); });
  }
  return text.str();
}

// The server watches its own driver, and a call may take long. So a patient channel waits for as
// long as the server still greets new ones.
Channel PrivateServer::Connect(bool patient) {
  auto [ours, theirs] = Channel::Pair();
  const std::lock_guard lock(mutex_);
  control_->SendDescriptor(theirs);
  const std::function<void()> probe = [this] { Connect(false).Receive<protocol::Greeting>(); };
  return {std::move(ours), GetSettings().timeout_seconds, patient ? probe : nullptr};
}

std::vector<DeviceInfo> PrivateServer::ListDevices(std::vector<std::string>* problems) {
  std::unique_lock lock(mutex_);
  Require(!ended_, "the process is ending");
  if (std::error_code ignored; !std::filesystem::exists(AsPath(program_), ignored)) {
    throw Failure(program_ + " is not installed");
  }
  auto [ours, theirs] = Channel::Pair();
  process_ = HiddenProcess::Start(program_, std::move(theirs));
  control_.emplace(std::move(ours), GetSettings().timeout_seconds, nullptr, process_->id);
#ifndef _WIN32
  // Without a keeper, only this channel tells the server of our end. So a forked child must not
  // keep it open.
  inherited = control_->number();
  pthread_atfork(nullptr, nullptr, [] { Descriptor{inherited.exchange(-1)}; });
#endif
  lock.unlock();
  client_ = std::make_shared<Client>(
      Client::Server{"the driver's process " + program_, [this] { return Connect(true); }, 1});
  std::string list;
  Call call{protocol::kListDevices, {}, {ResultIn("list", TESSOCL_BYTES, list)}};
  client_->Run(call);
  return ReadDevices(list, problems);
}

std::shared_ptr<Backend> PrivateServer::Open(const DeviceInfo& device, const std::string& variant) {
  Call call{
      protocol::kOpenDevice,
      {{"number", TESSOCL_INTS, &device.number, sizeof(int32_t)}, TextInput("variant", variant)}};
  client_->Run(call);
  client_->set_name(device.name);
  return client_;
}

PrivateServer::~PrivateServer() {
  inherited = -1;
  End();
}

void PrivateServer::End() {
  std::unique_lock lock(mutex_);
  ended_ = true;
  if (control_) {
    lock.unlock();
    control_->Shut();
    process_->await(kSecondsToEnd);
  }
}

}  // namespace tessocl
