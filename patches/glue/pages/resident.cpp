// SPDX-License-Identifier: Apache-2.0

#include "pages/resident.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <tesseract/baseapi.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/freed_memory.h"
#include "common/settings.h"
#include "pages/page_order.h"

namespace tessocl::glue {
namespace {

constexpr const char* kVariable = "TESSERACT_OPENCL_RESIDENT";
constexpr const char* kTextOnly = "textonly_pdf";
constexpr int kChannel = 3;
constexpr int kFilesBetweenTrims = 64;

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

// Empty at the end of the pipe.
std::string NextRequest() {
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

}  // namespace

bool StaysResident(const char* image, const char* output) {
  return kHasChannel && output != nullptr && Getenv(kVariable) == std::string(image) + output;
}

int ReadRequestedFiles(tesseract::TessBaseAPI& api, const char* first,
                       const std::function<bool(const char*)>& read) {
  bool good = read(first);
  for (int files = 1; ReasonForOrder(api, nullptr, false).empty(); ++files) {
    std::fflush(nullptr);
    if (write(kChannel, good ? "0\n" : "1\n", 2) != 2) {
      break;
    }
    api.Clear();
    if (files % kFilesBetweenTrims == 0) {
      ReturnFreedMemory();
    }
    const std::string request = NextRequest();
    if (request.empty()) {
      return EXIT_SUCCESS;
    }
    api.SetVariable(kTextOnly, request[0] == 'T' ? "1" : "0");
    good = read(request.c_str() + 1);
  }
  return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace tessocl::glue
