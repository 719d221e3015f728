// SPDX-License-Identifier: Apache-2.0
//
// What a Session needs from the world outside it: the cache, the servers and the clocks. They are
// passed in as one struct, so that tests can supply fakes.

#ifndef TESSOCL_SESSION_PLATFORM_H_
#define TESSOCL_SESSION_PLATFORM_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backend.h"
#include "common/settings.h"
#include "runtime/cache.h"
#include "runtime/device_info.h"

namespace tessocl {

struct Platform {
  Cache cache;
  // The first starts the private server, and the last ends it.
  std::function<std::vector<DeviceInfo>()> list_devices;
  std::function<std::shared_ptr<Backend>(const DeviceInfo&)> open_device;
  std::function<void()> end_server = [] {};
  // To a shared server.
  std::function<std::shared_ptr<Backend>(const std::string&)> connect;
  std::function<double()> clock;  // Unix seconds.
  std::function<double()> processor_seconds = [] { return 0.0; };
  // As the interface's set_claim describes it.
  std::function<const char*(const TessOclNeeds&)> claim = [](const TessOclNeeds&) {
    return nullptr;
  };
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_PLATFORM_H_
