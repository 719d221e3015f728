// SPDX-License-Identifier: Apache-2.0
//
// The function table. Each entry passes its call to the process's session.

#include "openclwrapper.h"

#include <algorithm>
#include <cfenv>

#include "runtime/crash_guard.h"
#include "runtime/exit_order.h"
#include "session/process.h"

namespace tessocl {
namespace {

// The tesseract program runs with floating-point traps on, which neither we nor a driver expect.
class MaskedTraps {
 public:
  MaskedTraps() { std::feholdexcept(&callers_); }
  ~MaskedTraps() { std::fesetenv(&callers_); }
  MaskedTraps(const MaskedTraps&) = delete;
  MaskedTraps& operator=(const MaskedTraps&) = delete;

 private:
  std::fenv_t callers_{};
};

// The session handles a device's errors. What still arrives here is a lack of memory, and the
// answer is that of a refusal.
template <typename Call>
auto Enter(const Call& call) noexcept -> decltype(call()) {
  const MaskedTraps masked;
  try {
    return call();
  } catch (...) {
    return decltype(call())();
  }
}

int AcceptsImage(const TessOclImageJob* job) {
  return Enter([&] { return ThisSession().AcceptsImage(*job) ? 1 : 0; });
}

int RunImage(const TessOclImageJob* job, const void* source, void* const* results) {
  return Enter([&] {
    ImageCall call{*job, source, {}};
    std::copy_n(results, call.results.size(), call.results.begin());
    return ThisSession().RunImage(call) ? 1 : 0;
  });
}

int WantsNetwork(int integer, double work) {
  return Enter([&] { return ThisSession().WantsNetwork(integer != 0, work) ? 1 : 0; });
}

TessOclModel* OpenModel(const TessOclNetwork* network) {
  return Enter([&] { return ThisSession().OpenModel(*network).release(); });
}

void CloseModel(TessOclModel* model) {
  delete model;
}

int ModelReady(TessOclModel* model) {
  return Enter([&] { return model != nullptr && ThisSession().ModelReady(*model) ? 1 : 0; });
}

void RunLines(TessOclModel* model, TessOclLine* lines, int32_t count) {
  std::for_each(lines, lines + std::max(count, 0), [](TessOclLine& line) { line.done = 0; });
  if (model != nullptr && count > 0) {
    Enter([&] { ThisSession().RunLines(*model, lines, static_cast<size_t>(count)); });
  }
}

void CountLine(int on_device, double work, double host_milliseconds) {
  Enter([&] { ThisSession().CountLine(on_device != 0, work, host_milliseconds); });
}

void LogReason(const char* stage, const char* reason) {
  Enter([&] { ThisSession().LogReason(stage, reason); });
}

int Finish() {
  Enter([] { ThisSession().Finish(); });
  return DriverIsLoaded() ? 1 : 0;
}

void SetHurry(int hurry) {
  Session::SetHurry(hurry != 0);
}

void CountHostTime(const char* stage, double size, double milliseconds) {
  Enter([&] { ThisSession().CountHostTime(stage, size, milliseconds); });
}

constexpr TessOclTable kTable = {TESSOCL_TABLE_VERSION,
                                 sizeof(TessOclTable),
                                 AcceptsImage,
                                 RunImage,
                                 WantsNetwork,
                                 OpenModel,
                                 CloseModel,
                                 ModelReady,
                                 RunLines,
                                 CountLine,
                                 LogReason,
                                 RenewExitHandler,
                                 Finish,
                                 ForgiveBeforeCrash,
                                 SetClaim,
                                 SetHurry,
                                 CountHostTime};

}  // namespace
}  // namespace tessocl

const TessOclTable* tessocl_table(uint32_t version) {
  return version == TESSOCL_TABLE_VERSION ? &tessocl::kTable : nullptr;
}
