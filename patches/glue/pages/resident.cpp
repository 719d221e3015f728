// SPDX-License-Identifier: Apache-2.0

#include "pages/resident.h"

#include <tesseract/baseapi.h>

#include <cstdlib>
#include <string>

#include "base/freed_memory.h"
#include "base/tool_channel.h"
#include "pages/page_order.h"

namespace tessocl::glue {
namespace {

constexpr const char* kTextOnly = "textonly_pdf";
constexpr int kFilesBetweenTrims = 64;

}  // namespace

bool StaysResident(const char* image, const char* output) {
  return output != nullptr && HasToolChannel(std::string(image) + output);
}

int ReadRequestedFiles(tesseract::TessBaseAPI& api, const char* first,
                       const std::function<bool(const char*)>& read) {
  bool good = read(first);
  for (int files = 1; ReasonForOrder(api, nullptr, false).empty(); ++files) {
    if (!ReplyToTool(good ? "0\n" : "1\n")) {
      break;
    }
    api.Clear();
    if (files % kFilesBetweenTrims == 0) {
      ReturnFreedMemory();
    }
    const std::string request = NextRequestOfTool();
    if (request.empty()) {
      return EXIT_SUCCESS;
    }
    api.SetVariable(kTextOnly, request[0] == 'T' ? "1" : "0");
    good = read(request.c_str() + 1);
  }
  return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace tessocl::glue
