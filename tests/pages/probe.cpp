// SPDX-License-Identifier: Apache-2.0
//
// A library to preload into Tesseract, stock or patched. It acts when a thread begins to process
// the page that it has decoded.
//
//   PROBE_LOG=FILE    gets a line for each page: "main" or "other", by its thread.
//   PROBE_MEET=N      holds the first N pages until all of them have begun.
//   PROBE_OVERTAKE=N  holds a file named *slow* until N pages have begun.
//   PROBE_RUN=COMMAND is run when that file goes on.
//   PROBE_LINES=WHERE raises SIGFPE as a colour page's line is cut out, on "any" thread or only on
//                     a "helper" of the page's own. That counts as a page begun.
//
// A file named *signal* gets SIGFPE, and one named *assert* fails an assertion of Tesseract's.

#include <allheaders.h>
#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <string>

namespace {

constexpr std::chrono::seconds kPatience{30};

std::mutex mutex;
std::condition_variable page_begun;
int pages_begun = 0;
bool line_crashed = false;

thread_local const PIX* decoded = nullptr;
thread_local std::string decoded_name;
thread_local std::string latest_path;

template <typename Function>
Function* Original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

PIX* Remember(PIX* pix, const std::string& path) {
  decoded = pix;
  decoded_name = path.substr(path.rfind('/') + 1);
  return pix;
}

bool Named(const char* word) {
  return decoded_name.find(word) != std::string::npos;
}

void Log(const char* line) {
  if (const char* const file = std::getenv("PROBE_LOG")) {
    std::ofstream(file, std::ios::app) << line << '\n';
  }
}

template <typename Condition>
void Await(std::unique_lock<std::mutex>& lock, const Condition& condition) {
  if (!page_begun.wait_for(lock, kPatience, condition)) {
    Log("waited in vain");
  }
}

void Arrive() {
  std::unique_lock lock(mutex);
  Log(gettid() == getpid() ? "main" : "other");
  ++pages_begun;
  page_begun.notify_all();
  const char* const text = std::getenv(Named("slow") ? "PROBE_OVERTAKE" : "PROBE_MEET");
  const int awaited = text != nullptr ? std::stoi(text) : 0;
  Await(lock, [&] { return pages_begun >= awaited; });
  const char* const command = std::getenv("PROBE_RUN");
  if (command != nullptr && Named("slow") && std::system(command) != 0) {
    Log("ran in vain");
  }
}

void CrashInLine(const std::string& where) {
  std::unique_lock lock(mutex);
  if (where == "helper" && !decoded_name.empty()) {
    Await(lock, [] { return line_crashed; });
    return;
  }
  line_crashed = true;
  ++pages_begun;
  page_begun.notify_all();
  lock.unlock();
  std::raise(SIGFPE);
}

void FailAssertion() {
  // ERRCODE::error. An ERRCODE is a pointer to its text, and action 2 is ABORT.
  const char* const code = "Assert failed";
  Original<void(const void*, const char*, int, const char*, ...)>(
      "_ZNK9tesseract7ERRCODE5errorEPKcNS_16TessErrorLogCodeES2_z")(&code, "probe", 2, "here");
}

}  // namespace

PIX* pixRead(const char* filename) {
  return Remember(Original<decltype(pixRead)>(__func__)(filename), filename);
}

PIX* pixReadFromMultipageTiff(const char* fname, size_t* poffset) {
  return Remember(Original<decltype(pixReadFromMultipageTiff)>(__func__)(fname, poffset), "");
}

PIX* pixReadMemFromMultipageTiff(const l_uint8* cdata, size_t size, size_t* poffset) {
  return Remember(Original<decltype(pixReadMemFromMultipageTiff)>(__func__)(cdata, size, poffset),
                  "");
}

// With the module's decoders, this comes first.
char* genPathname(const char* dir, const char* fname) {
  latest_path = dir != nullptr ? dir : "";
  return Original<decltype(genPathname)>(__func__)(dir, fname);
}

// And this once the image is there.
l_ok pixSetText(PIX* pix, const char* textstring) {
  if (Dl_info caller{}; dladdr(__builtin_return_address(0), &caller) != 0 &&
                        std::strstr(caller.dli_fname, "libtesseract") != nullptr) {
    Remember(pix, latest_path);
  }
  return Original<decltype(pixSetText)>(__func__)(pix, textstring);
}

PIX* pixClipRectangle(PIX* pixs, BOX* box, BOX** pboxc) {
  const char* const where = std::getenv("PROBE_LINES");
  if (where != nullptr && pixGetDepth(pixs) == 32) {
    CrashInLine(where);
  }
  return Original<decltype(pixClipRectangle)>(__func__)(pixs, box, pboxc);
}

// SetImage asks this first.
l_int32 pixGetSpp(const PIX* pix) {
  if (pix != nullptr && pix == decoded) {
    decoded = nullptr;
    Arrive();
    if (Named("signal")) {
      std::raise(SIGFPE);
    }
    if (Named("assert")) {
      FailAssertion();
    }
  }
  static const auto original = Original<decltype(pixGetSpp)>(__func__);
  return original(pix);
}
