// SPDX-License-Identifier: Apache-2.0
//
// Usage: api_caller buffers|rectangles|monitor IMAGE
//
// Uses the public API as a desktop program does, and prints all that it gets back.

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/ocrclass.h>

#include <array>
#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "image/pix.h"

namespace tessocl {
namespace {

using tesseract::ETEXT_DESC;
using tesseract::TessBaseAPI;

void PrintImage(const PixPtr& pix) {
  const Bytes bytes = BytesOf(pix);
  std::cout << pixGetWidth(pix.get()) << "x" << pixGetHeight(pix.get()) << "x"
            << pixGetDepth(pix.get()) << ", " << pixGetSpp(pix.get()) << " samples, "
            << pixGetYRes(pix.get()) << " dpi, hash "
            << std::hash<std::string_view>()({static_cast<const char*>(bytes.data), bytes.size})
            << "\n";
}

void PrintResults(TessBaseAPI& api) {
  PrintImage(Own(api.GetThresholdedImage()));
  const std::unique_ptr<char[]> table(api.GetTSVText(0));  // NOLINT(modernize-avoid-c-arrays)
  std::cout << (table ? table.get() : "no text\n");
}

void ReadBuffers(TessBaseAPI& api, Pix* page) {
  const int width = pixGetWidth(page);
  const int height = pixGetHeight(page);
  for (const int channels : {3, 4, 1}) {
    const int stride = width * channels + 5;
    std::vector<unsigned char> buffer(static_cast<size_t>(stride) * height, 0x55);
    for (int y = 0; y < height; ++y) {
      const l_uint32* const row = pixGetData(page) + static_cast<size_t>(y) * pixGetWpl(page);
      for (int x = 0; x < width * channels; ++x) {
        buffer[static_cast<size_t>(y) * stride + x] =
            row[x / channels] >> (24 - 8 * (x % channels));
      }
    }
    api.SetImage(buffer.data(), width, height, channels, stride);
    api.SetSourceResolution(300);
    PrintImage(Own(pixClone(api.GetInputImage())));
    PrintResults(api);
  }
}

void ReadRectangles(TessBaseAPI& api, Pix* page) {
  const int width = pixGetWidth(page);
  const int height = pixGetHeight(page);
  const std::vector<std::array<int, 4>> rectangles = {
      {33, 7, 701, height / 2},
      {0, 0, width, height},
      {width - 1, height - 1, 1, 1},
      {width / 2 + 1, 51, width / 2 - 1, height - 51}};
  api.SetImage(page);
  for (const char* const method : {"0", "1"}) {
    api.SetVariable("thresholding_method", method);
    for (const auto& [left, top, rectangle_width, rectangle_height] : rectangles) {
      api.SetRectangle(left, top, rectangle_width, rectangle_height);
      PrintResults(api);
    }
  }
}

struct Watch {
  std::thread::id thread = std::this_thread::get_id();
  int calls = 0;
  int cancel_at = 0;
  int late_at = 0;
};

bool NoteProgress(ETEXT_DESC* monitor, int left, int right, int top, int bottom) {
  Watch& watch = *static_cast<Watch*>(monitor->cancel_this);
  std::cout << "progress " << monitor->progress << " at " << left << " " << right << " " << top
            << " " << bottom
            << (watch.thread == std::this_thread::get_id() ? "\n" : " on another thread\n");
  if (++watch.calls == watch.late_at) {
    monitor->set_deadline_msecs(1);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void ReadWatched(TessBaseAPI& api, Pix* page) {
  for (const auto& [cancel_at, late_at] : {std::pair{0, 0}, {1, 0}, {3, 0}, {0, 3}, {0, 0}}) {
    Watch watch;
    watch.cancel_at = cancel_at;
    watch.late_at = late_at;
    ETEXT_DESC monitor;
    monitor.cancel_this = &watch;
    monitor.progress_callback2 = NoteProgress;
    monitor.cancel = [](void* self, int /*words*/) {
      return static_cast<Watch*>(self)->calls == static_cast<Watch*>(self)->cancel_at;
    };
    api.SetImage(page);
    const int status = api.Recognize(&monitor);
    std::cout << "status " << status << " after " << watch.calls << " calls\n";
    PrintResults(api);
  }
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  tesseract::TessBaseAPI api;
  const tessocl::PixPtr page(argc == 3 ? pixRead(argv[2]) : nullptr);
  if (!page || api.Init(nullptr, "eng") != 0) {
    return 2;
  }
  api.SetPageSegMode(tesseract::PSM_AUTO);
  const std::string mode = argv[1];
  (mode == "buffers"      ? tessocl::ReadBuffers
   : mode == "rectangles" ? tessocl::ReadRectangles
                          : tessocl::ReadWatched)(api, page.get());
  return 0;
}
