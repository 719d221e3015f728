// SPDX-License-Identifier: Apache-2.0

#include "base/tool_channel.h"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cstdio>

#include "common/settings.h"

namespace tessocl::glue {
namespace {

constexpr const char* kVariable = "TESSERACT_OPENCL_RESIDENT";
constexpr int kChannel = 3;

bool TakeChannel() {
  struct stat status {};
  if (Getenv(kVariable).empty() || fstat(kChannel, &status) != 0) {
    return false;
  }
#ifdef _WIN32
  return _setmode(kChannel, _O_BINARY) != -1;
#else
  return S_ISSOCK(status.st_mode) && fcntl(kChannel, F_SETFD, FD_CLOEXEC) == 0;
#endif
}

// Before main, since any file that is opened later may get that number.
const bool kHasChannel = TakeChannel();

}  // namespace

bool HasToolChannel(const std::string& arguments) {
  return kHasChannel && Getenv(kVariable) == arguments;
}

bool ReplyToTool(std::string_view line) {
  std::fflush(nullptr);
  return static_cast<size_t>(write(kChannel, line.data(), line.size())) == line.size();
}

std::string NextRequestOfTool() {
  std::string request;
  while (request.empty() || request.back() != '\0') {
    char block[512];
    const auto size = read(kChannel, block, sizeof block);
    if (size <= 0) {
      return "";
    }
    request.append(block, static_cast<size_t>(size));
  }
  return request;
}

}  // namespace tessocl::glue
