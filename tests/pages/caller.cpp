// SPDX-License-Identifier: Apache-2.0
//
// Usage: caller DOCUMENT HABIT
//
// A program that calls ProcessPages, and prints all that it sees. A habit that begins with "own-"
// is that of a renderer of its own.

#include <tesseract/baseapi.h>
#include <tesseract/renderer.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <thread>
#include <utility>

namespace {

using tesseract::TessBaseAPI;

void PrintPage(TessBaseAPI* api) {
  int page = 0;
  api->GetIntVariable("applybox_page", &page);
  std::cout << api->GetInputName() << ", applybox_page " << page << '\n'
            << std::unique_ptr<char[]>(api->GetTSVText(0)).get() << std::flush;
}

class Renderer : public tesseract::TessResultRenderer {
 public:
  Renderer(TessBaseAPI* api, std::string habit)
      : TessResultRenderer("-", "own"), api_(api), habit_(std::move(habit)) {}

 private:
  bool AddImageHandler(TessBaseAPI* api) override {
    const bool at_home = api == api_ && std::this_thread::get_id() == thread_;
    std::cout << (at_home ? "own thread and object\n" : "foreign thread or object\n");
    PrintPage(api);
    kept_ = kept_ != nullptr && habit_ == "own-keeps-a-pointer" ? kept_ : api->GetUnichar(20);
    std::cout << (kept_ == api->GetUnichar(20) ? "same pointer\n" : "another pointer\n");
    if (habit_ == "own-sets-a-variable" && imagenum() == 1) {
      api->SetVariable("tessedit_char_blacklist", "e");
    }
    if (habit_ == "own-calls-init" && imagenum() == 1) {
      api->Init(std::string(api->GetDatapath()).c_str(), "eng");
    }
    return true;
  }

  TessBaseAPI* const api_;
  const std::string habit_;
  const char* kept_ = nullptr;
  const std::thread::id thread_ = std::this_thread::get_id();
};

class DerivedApi : public TessBaseAPI {};

int Init(TessBaseAPI* api, const std::string& habit) {
  const int status = api->Init(nullptr, "eng");
  if (status != 0 || habit != "loads-from-memory") {
    return status;
  }
  std::ifstream file(std::string(api->GetDatapath()) + "eng.traineddata", std::ios::binary);
  const std::string model(std::istreambuf_iterator<char>(file), {});
  api->End();
  return api->Init(model.data(), static_cast<int>(model.size()), "eng", tesseract::OEM_DEFAULT,
                   nullptr, 0, nullptr, nullptr, false, nullptr);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    return 2;
  }
  const std::string habit = argv[2];
  const auto api =
      habit == "derives" ? std::make_unique<DerivedApi>() : std::make_unique<TessBaseAPI>();
  if (Init(api.get(), habit) != 0) {
    return 2;
  }
  api->SetVariable("tessedit_char_blacklist", "a");
  tesseract::TessHOcrRenderer renderer("out");
  renderer.insert(new tesseract::TessPDFRenderer("out", api->GetDatapath()));
  if (habit.rfind("own-", 0) == 0) {
    renderer.insert(new Renderer(api.get(), habit));
  }
  const bool done = api->ProcessPages(argv[1], habit == "retries" ? "digits" : nullptr,
                                      habit == "sets-timeout" ? 3'000'000 : 0, &renderer);
  std::cout << "result " << done << '\n';
  PrintPage(api.get());
  return 0;
}
