// SPDX-License-Identifier: Apache-2.0

#include "server/default_socket.h"

#include <sys/stat.h>
#include <unistd.h>

#include "runtime/errors.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

constexpr const char* kName = "/tesseract-opencl.sock";

// Empty unless it is this user's: `su` and containers pass on another's.
std::string RuntimeDirectory() {
  const std::string path = Getenv("XDG_RUNTIME_DIR");
  struct stat status {};
  const bool ours = path[0] == '/' && stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                    status.st_uid == geteuid();
  return ours ? path : "";
}

}  // namespace

std::vector<std::string> DefaultSockets() {
  const std::string spare = os::SpareDirectory().string() + kName;
  if (const std::string runtime = RuntimeDirectory(); !runtime.empty()) {
    return {runtime + kName, spare};
  }
  // Where systemd has the directory.
  return {spare, "/run/user/" + std::to_string(geteuid()) + kName};
}

std::string PrepareDefaultSocket() {
  if (RuntimeDirectory().empty() && !os::EnsurePrivateDirectory(os::SpareDirectory())) {
    throw Failure("cannot have " + os::SpareDirectory().string() +
                  " as a private directory; set TMPDIR, or name a socket");
  }
  return DefaultSockets().front();
}

}  // namespace tessocl
