// SPDX-License-Identifier: Apache-2.0
//
// Starts and ends a private server: a process that loads the OpenCL drivers for one client, so that
// a driver's crash or hang cannot harm that client. private_service.cpp has the code that runs in
// the server.

#ifndef TESSOCL_SERVER_PRIVATE_SERVER_H_
#define TESSOCL_SERVER_PRIVATE_SERVER_H_

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/device_info.h"
#include "server/client.h"

namespace tessocl {

// Where the program is, for that file of the module.
std::filesystem::path ServerBeside(const std::filesystem::path& module);

// What choosing a device needs of each.
std::string WriteDevices(const std::vector<DeviceInfo>& devices,
                         const std::vector<std::string>& problems);

// For a program that was started with kPrivateArgument.
[[noreturn]] void ServePrivately();

// It must outlive its backend.
class PrivateServer {
 public:
  explicit PrivateServer(std::string program) : program_(std::move(program)) {}
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  // Starts the process. These two throw Failure.
  std::vector<DeviceInfo> ListDevices(std::vector<std::string>* problems = nullptr);
  std::shared_ptr<Backend> Open(const DeviceInfo& device, const std::string& variant);
  // Returns when the process has gone. Any thread may call it at any time.
  void End();

 private:
  Channel Connect(bool patient);

  const std::string program_;
  std::mutex mutex_;
  bool ended_ = false;
  std::optional<HiddenProcess> process_;
  // Each new connection goes to the server through this one.
  std::optional<Channel> control_;
  std::shared_ptr<Client> client_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_PRIVATE_SERVER_H_
