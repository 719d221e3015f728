// SPDX-License-Identifier: Apache-2.0
//
// The function table. Each entry passes its call to the process's session.

#include "openclwrapper.h"

#include <cfenv>
#include <cstddef>
#include <new>
#include <vector>

#include "runtime/crash_guard.h"
#include "runtime/errors.h"
#include "runtime/exit_order.h"
#include "session/calls.h"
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

// The session handles a device's errors. What still arrives here is an argument that this release
// does not know, or a lack of memory, and the answer is that of a refusal.
template <typename Call>
auto Enter(const Call& call) noexcept -> decltype(call()) {
  const MaskedTraps masked;
  try {
    try {
      return call();
    } catch (const Declined& reason) {
      ThisSession().LogReason("a call", reason.what());
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
  return decltype(call())();
}

int AcceptsImage(const TessOclImageJob* job) {
  return Enter([&] { return ThisSession().AcceptsImage(JobOf(*job)) ? 1 : 0; });
}

int RunImage(const TessOclImageJob* job, const void* source, void* const* results) {
  return Enter([&] {
    const ImageCall call{JobOf(*job), source, {results[0], results[1], results[2]}};
    return ThisSession().RunImage(call) == TESSOCL_DONE ? 1 : 0;
  });
}

TessOclPage* OpenPage() {
  return new (std::nothrow) TessOclPage;
}

void ClosePage(TessOclPage* page) {
  if (page != nullptr && page->identity != 0) {
    Enter([&] { ThisSession().ClosePage(*page); });
  }
  delete page;
}

int RunStage(const TessOclCall* call) {
  return Enter([&] {
    const TessOclCall known = Sized(call, call->size);
    return ThisSession().RunImage(CallOf(known), known.page);
  });
}

int WantsNetwork(int integer, double work) {
  return Enter([&] { return ThisSession().WantsNetwork(integer != 0, work) ? 1 : 0; });
}

template <auto kOpen>
TessOclModel* OpenNetwork(const TessOclNetwork* network, uint32_t size, uint32_t layer_size) {
  return Enter([&] {
    TessOclNetwork known = Sized(network, size);
    const std::vector<TessOclLayer> layers = AllSized(known.layers, layer_size, known.layer_count);
    known.layers = layers.data();
    return (ThisSession().*kOpen)(known).release();
  });
}

// This is for callers of 1.0.0, whose structs end at these members.
TessOclModel* OpenModel(const TessOclNetwork* network) {
  return OpenNetwork<&Session::OpenModel>(
      network, offsetof(TessOclNetwork, arithmetic) + sizeof(TessOclArithmetic),
      offsetof(TessOclLayer, scales) + sizeof(TessOclLayer::scales));
}

void CloseModel(TessOclModel* model) {
  delete model;
}

int ModelReady(TessOclModel* model) {
  return Enter([&] { return model != nullptr && ThisSession().ModelReady(*model) ? 1 : 0; });
}

void ReadLines(TessOclModel* model, TessOclFullLine* lines, int32_t count, uint32_t line_size) {
  const auto done = [&](size_t index) -> int32_t& {
    return reinterpret_cast<TessOclFullLine*>(reinterpret_cast<char*>(lines) + index * line_size)
        ->done;
  };
  for (int i = 0; i < count; ++i) {
    done(i) = 0;
  }
  if (model != nullptr && count > 0) {
    Enter([&] {
      std::vector<TessOclFullLine> known = AllSized(lines, line_size, count);
      ThisSession().RunLines(*model, known.data(), known.size());
      for (size_t i = 0; i < known.size(); ++i) {
        done(i) = known[i].done;
      }
    });
  }
}

void RunLines(TessOclModel* model, TessOclLine* lines, int32_t count) {
  ReadLines(model, reinterpret_cast<TessOclFullLine*>(lines), count, sizeof *lines);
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

TessOclTrainer* OpenTrainer(const TessOclTraining* training) {
  return Enter([&] {
    const TessOclTraining known = Sized(training, training->size);
    TessOclNetwork network = Sized(known.network, known.network_size);
    const auto layers = AllSized(network.layers, known.layer_size, network.layer_count);
    network.layers = layers.data();
    std::unique_ptr<TessOclTrainer> handle = ThisSession().OpenTrainer(
        network, AllSized(known.states, known.state_size, network.layer_count),
        known.first_learner);
    if (handle) {
      handle->line_size = known.line_size;
      handle->update_size = known.update_size;
    }
    return handle.release();
  });
}

int TrainForward(TessOclTrainer* handle, const TessOclFullLine* line) {
  return Enter(
      [&] { return ThisSession().TrainForward(*handle, Sized(line, handle->line_size)) ? 1 : 0; });
}

int TrainBackward(TessOclTrainer* handle, const float* deltas, const TessOclUpdate* updates) {
  return Enter([&]() -> int {
    training::Trainer& trainer = handle->trainer;
    trainer.Backward(deltas,
                     AllSized(updates, handle->update_size, trainer.model().network().layer_count));
    return trainer.on_device() ? TESSOCL_LEARNT_ON_DEVICE : TESSOCL_LEARNT_ON_HOST;
  });
}

int CloseTrainer(TessOclTrainer* handle) {
  return Enter([&] {
    std::unique_ptr<TessOclTrainer>(handle)->trainer.WriteBack();
    return 1;
  });
}

void CountTraining(int on_device, double work, double milliseconds) {
  Enter([&] { ThisSession().CountTraining(on_device != 0, work, milliseconds); });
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
                                 CountHostTime,
                                 OpenPage,
                                 ClosePage,
                                 RunStage,
                                 OpenNetwork<&Session::OpenModel>,
                                 ReadLines,
                                 OpenNetwork<&Session::OpenNative>,
                                 OpenTrainer,
                                 TrainForward,
                                 TrainBackward,
                                 CloseTrainer,
                                 CountTraining};

}  // namespace
}  // namespace tessocl

const TessOclTable* tessocl_table(uint32_t version) {
  return version == TESSOCL_TABLE_VERSION ? &tessocl::kTable : nullptr;
}
