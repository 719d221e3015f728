// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/servers.h"

#include <algorithm>
#include <ctime>

#include "common/settings.h"
#include "opencl_device_selection.h"
#include "session/earlier_runs.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"
#include "tool/devices/devices.h"

namespace tessocl::batch {
namespace {

#ifdef TESSOCL_WITH_SERVER
constexpr bool kWithServer = true;
#else
constexpr bool kWithServer = false;
#endif

constexpr const char* kDevice = "TESSERACT_OPENCL_DEVICE";
constexpr const char* kServer = "TESSERACT_OPENCL_SERVER";
constexpr std::string_view kPrefix = "tesseract-opencl: ";

// A worker looks for the server only once. With more than this many pages it had better judge for
// itself whether to start a driver than go without.
constexpr uint64_t kLongDocument = 8;

}  // namespace

Servers::Servers(const Options& options, const Folder& temporary, uint64_t files, uint64_t jobs,
                 Sink log)
    : options_(options), temporary_(temporary), log_(std::move(log)), files_(files), jobs_(jobs) {
  const Settings& settings = GetSettings();
  const DeviceMode mode = ModeOf(settings.device);
  if (!kWithServer || files == 0 ||
      (options.devices.empty() && (mode == DeviceMode::kOff || !settings.server.empty()))) {
    return;
  }
  if (options.devices.empty() && mode == DeviceMode::kAuto) {
    automatic_ = true;
    return;
  }
  try {
    Start(options.devices.empty() ? std::vector{settings.device} : options.devices);
    std::unique_lock lock(mutex_);
    settled_.wait(lock, [&] { return starting_ == 0 || !failure_.empty(); });
    ThrowIfStopped();
    // Workers deal with a bad variable as Tesseract always does.
    if (!failure_.empty() && !options.devices.empty()) {
      throw WrongCall(failure_);
    }
  } catch (...) {
    Stop();
    throw;
  }
}

Servers::~Servers() {
  Stop();
}

void Servers::Stop() {
  ending_ = true;
  search_ = {};
  servers_.clear();
}

void Servers::Start(const std::vector<std::string>& devices) {
  const std::lock_guard lock(mutex_);
  for (const std::string& device : devices) {
    const std::string socket = temporary_ / (std::to_string(servers_.size()) + ".sock");
    servers_.push_back(
        std::async(std::launch::async, [this, device, socket] { Serve(device, socket); }));
    ++starting_;
  }
}

// The drivers are listed by another process, which need not be waited for when all is read.
void Servers::StartOnGpus() {
  const EarlierRuns earlier_runs{Cache()};
  const auto now = static_cast<double>(std::time(nullptr));
  std::string listing;
  if (earlier_runs.FoundNothing(now)) {
    return;
  }
  Process lister({{options_.tool, "devices", "--json"}, {}, Into(listing)});
  while (lister.Follow()) {
    if (ending_) {
      return;
    }
  }
  if (!lister.Failure().empty()) {
    return;
  }
  const std::vector<std::string> devices = BatchDevicesIn(listing);
  if (devices.empty()) {
    earlier_runs.SetFoundNothing(now);
  } else if (!ending_) {
    Start(devices);
  }
}

void Servers::Serve(const std::string& device, const std::string& socket) {
  bool ready = false;
  std::string cause;
  const auto take = [&](std::string_view line) {
    cause = line.substr(StartsWith(line, kPrefix) ? kPrefix.size() : 0);
    if (GetSettings().log != LogLevel::kNone) {
      log_(line);
    }
    if (StartsWith(cause, "serving ") && !std::exchange(ready, true)) {
      const std::lock_guard lock(mutex_);
      sockets_.push_back(socket);
      --starting_;
      settled_.notify_all();
    }
  };
  try {
    Process server({{options_.tool, "serve", "--device=" + device, socket}, {}, {}, ByLine(take)});
    while (!ending_ && !StopIsAsked() && server.Follow()) {
    }
  } catch (const std::exception& error) {
    cause = error.what();
  }
  const std::lock_guard lock(mutex_);
  sockets_.erase(std::remove(sockets_.begin(), sockets_.end(), socket), sockets_.end());
  starting_ -= ready ? 0 : 1;
  failure_ = failure_.empty() ? "device " + device + " cannot be used: " + cause : failure_;
  settled_.notify_all();
  if (!ending_ && !StopIsAsked() && (ready || searching_)) {
    log_(std::string(kPrefix) + "going on without device " + device +
         (StartsWith(cause, "serving ") ? ", whose server has ended" : ": " + cause));
  }
}

void Servers::Expect(uint64_t pages, bool in_one_call) {
  const std::lock_guard lock(mutex_);
  const bool worthwhile =
      files_ > jobs_ || (pages >= kLongDocument && (files_ > 1 || !in_one_call));
  if (automatic_ && worthwhile && !std::exchange(searching_, true)) {
    search_ = std::async(std::launch::async, [this] { StartOnGpus(); });
  }
}

std::map<std::string, std::string> Servers::Route(size_t worker, uint64_t pages, bool small) {
  const std::lock_guard lock(mutex_);
  const bool long_call = pages > kLongDocument;
  if (automatic_ && small) {
    return {{kDevice, "off"}};
  }
  if (!sockets_.empty()) {
    return {{kServer, sockets_[worker % sockets_.size()]}, {kDevice, ""}};
  }
  if (!kWithServer && !options_.devices.empty()) {
    return {{kDevice, options_.devices[worker % options_.devices.size()]}};
  }
  if (!options_.devices.empty() || (searching_ && !long_call)) {
    return {{kDevice, "off"}};
  }
  return {};
}

}  // namespace tessocl::batch
