// SPDX-License-Identifier: Apache-2.0
//
// Usage: api_caller HABIT IMAGE
//
// Uses the public API as a desktop program does, and prints all that it gets back.

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/ocrclass.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <future>
#include <iostream>
#include <map>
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

void Blot(Pix* page) {
  pixRasterop(page, 200, 0, 300, pixGetHeight(page), PIX_NOT(PIX_DST), nullptr, 0, 0);
}

// Runs `change` in the progress function, before the second line.
void ReadDisturbed(TessBaseAPI& api, Pix* page, const std::function<void()>& change) {
  int calls = 0;
  std::function<void()> progress = [&] { ++calls == 2 ? change() : void(); };
  ETEXT_DESC monitor;
  monitor.cancel_this = &progress;
  monitor.progress_callback2 = [](ETEXT_DESC* self, int, int, int, int) {
    (*static_cast<std::function<void()>*>(self->cancel_this))();
    return true;
  };
  api.SetImage(page);
  api.Recognize(&monitor);
  PrintResults(api);
}

void ChangeMeanwhile(TessBaseAPI& api, Pix* page) {
  api.SetPageSegMode(tesseract::PSM_SINGLE_BLOCK);
  ReadDisturbed(api, page, [&] { Blot(api.GetInputImage()); });
  ReadDisturbed(api, page, [&] { api.SetVariable("tessedit_do_invert", "0"); });
}

void EditBetweenCalls(TessBaseAPI& api, Pix* page) {
  for (const char* const method : {"0", "2"}) {
    api.SetVariable("thresholding_method", "0");
    api.SetImage(page);
    api.Recognize(nullptr);
    Blot(api.GetInputImage());
    api.SetVariable("thresholding_method", method);
    api.Recognize(nullptr);
    PrintResults(api);
  }
  // An input image of another size sends the recognizer to the grey one.
  api.SetVariable("thresholding_method", "0");
  api.SetImage(page);
  delete api.AnalyseLayout();
  Blot(api.GetInputImage());
  api.SetInputImage(pixCreate(9, 9, 8));
  api.Recognize(nullptr);
  PrintResults(api);
}

void OverrideThreshold(TessBaseAPI& /*api*/, Pix* page) {
  struct Own : TessBaseAPI {
    bool Threshold(Pix** binary) override {
      *binary = pixConvertTo1(GetInputImage(), 128);
      SetInputImage(pixCreate(9, 9, 8));
      return true;
    }
  } api;
  api.Init(nullptr, "eng");
  api.SetImage(page);
  PrintResults(api);
}

void AskFromThreads(TessBaseAPI& api, Pix* page) {
  std::array<std::future<std::string>, 8> answers;
  for (auto& answer : answers) {
    answer = std::async(std::launch::async, [&api] {
      std::string known;
      for (const char* const text : {"a", "ff", "rn", "\xc3\xa9", "the", "ing"}) {
        known += api.IsValidCharacter(text) ? '1' : '0';
      }
      return known + api.GetUnichar(120);
    });
  }
  for (auto& answer : answers) {
    std::cout << answer.get() << "\n";
  }
  api.SetImage(page);
  PrintResults(api);
}

void UseOwnAllocator(TessBaseAPI& api, Pix* page) {
  static const std::thread::id own = std::this_thread::get_id();
  static std::atomic<bool> elsewhere = false;
  setPixMemoryManager(
      [](size_t size) {
        elsewhere = elsewhere || std::this_thread::get_id() != own;
        return std::malloc(size);
      },
      std::free);
  for (const char* const method : {"0", "1"}) {
    api.SetVariable("thresholding_method", method);
    api.SetImage(page);
    PrintResults(api);
  }
  std::cout << (elsewhere ? "called on another thread\n" : "called on its own thread\n");
}

void ReadByDeadline(TessBaseAPI& api, Pix* page) {
  std::cout << "done " << api.ProcessPage(page, 0, "page", nullptr, 30'000, nullptr) << "\n";
  PrintResults(api);
  // A driver that hangs would hold up exit().
  std::cout.flush();
  std::_Exit(0);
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
  const std::map<std::string, void (*)(tesseract::TessBaseAPI&, Pix*)> habits = {
      {"allocator", tessocl::UseOwnAllocator}, {"buffers", tessocl::ReadBuffers},
      {"changes", tessocl::ChangeMeanwhile},   {"deadline", tessocl::ReadByDeadline},
      {"edits", tessocl::EditBetweenCalls},    {"monitor", tessocl::ReadWatched},
      {"rectangles", tessocl::ReadRectangles}, {"subclass", tessocl::OverrideThreshold},
      {"threads", tessocl::AskFromThreads}};
  habits.at(argv[1])(api, page.get());
  return 0;
}
