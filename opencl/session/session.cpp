// SPDX-License-Identifier: Apache-2.0

#include "session/session.h"

#include <algorithm>
#include <utility>

#include "image/arrays.h"
#include "image/known_answers.h"
#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "stages/array_stage.h"

namespace tessocl {
namespace {

constexpr const char* kNetwork = kIntegerNetwork.name;
constexpr const char* kTraining = training::kStageName;
constexpr const char* kNative = "the native back end";

Call CallOf(const TessOclCall& given) {
  Call call{given.stage, {}, {}, given.model != nullptr ? given.model->model : nullptr};
  std::for_each_n(given.inputs, given.input_count, [&](const TessOclInput& input) {
    call.inputs.push_back(
        {input.name, input.type, input.data, static_cast<size_t>(input.bytes), input.number});
  });
  std::for_each_n(given.results, given.result_count, [&](const TessOclResult& result) {
    call.results.push_back({result.name, result.type, nullptr, result.keep_as});
    if (result.room != nullptr) {
      call.results.back().room = [&result](size_t bytes) {
        return result.room(result.context, bytes);
      };
    }
  });
  return call;
}

// With the caller's own function. The rows of a line that is not done are undefined.
void ApplySoftmax(const TessOclModel& handle, Call& call) {
  const std::vector<Result*> outputs = call.Results("outputs", TESSOCL_FLOATS);
  const std::vector<Result*> done = call.Results("done", TESSOCL_INTS);
  const size_t count = handle.model->outputs();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const bool skipped = !done.empty() && static_cast<const int32_t*>(done[0]->data)[i] == 0;
    for (size_t at = 0; !skipped && at < outputs[i]->bytes / sizeof(float); at += count) {
      handle.softmax(static_cast<int>(count), static_cast<float*>(outputs[i]->data) + at);
    }
  }
}

// Leaves out the inputs that the device should have, unless it has lost them.
void RunOnPage(Backend& backend, Call& call, TessOclPage& page) {
  // A forked child goes on with other images under the same numbers.
  if (page.process != os::ProcessId()) {
    page = {NewOwner(), os::ProcessId()};
  }
  call.owner = page.owner;
  const std::vector<Input> whole = call.inputs;
  bool left_out = false;
  for (Input& input : call.inputs) {
    if (input.number != 0 && !page.kept.insert(input.number).second) {
      left_out = std::exchange(input.data, nullptr) != nullptr || left_out;
    }
  }
  for (const Result& result : call.results) {
    page.kept.insert(result.keep_as);
  }
  try {
    backend.Run(call);
  } catch (const SourceLost&) {
    if (!left_out) {
      throw;
    }
    call.inputs = whole;
    backend.Run(call);
  }
}

}  // namespace

Session::Session(Settings settings, Platform platform)
    : settings_(std::move(settings)),
      platform_(std::move(platform)),
      fallback_(report_, settings_.strict, [this] { Finish(); }),
      policy_(platform_.cache, platform_.clock),
      device_(settings_, platform_, report_, fallback_, policy_),
      sampler_(platform_.processor_seconds) {
  for (const Stage* const stage : AllStages()) {
    if (stage->usual) {
      report_.Add(stage->name, {});
    }
  }
  for (const Stage* const stage : ArrayStages()) {
    if (stage->usual) {
      report_.Add(stage->name, {});
    }
  }
}

native::NativeBackend& Session::Native() {
  std::call_once(native_chosen_, [this] {
    std::optional<native::InstructionSet> set;
    fallback_.Attempt(kNative, [&] { set = native::ChooseInstructionSet(settings_.native); });
    native_.emplace(set);
    native_exists_ = true;
  });
  return *native_;
}

int Session::Run(const TessOclCall& given) {
  Call call = CallOf(given);
  return given.model == nullptr ? RunPageStage(call, given)
         : given.model->trainer ? Train(call, *given.model)
                                : RunLines(call, given);
}

int Session::RunOnDevice(Call& call, TessOclPage* page) {
  const Stopwatch stopwatch;
  // What the device gets may lack inputs, which the native back end would need.
  Call own = call;
  int outcome = TESSOCL_LEFT;
  device_.Attempt(call.stage.c_str(), [&] {
    try {
      sampler_.RunChecked(own, [&] {
        page != nullptr ? RunOnPage(device_.backend(), own, *page) : device_.backend().Run(own);
      });
      call.results = std::move(own.results);
      outcome = TESSOCL_ON_DEVICE;
    } catch (const SourceLost&) {
      outcome = TESSOCL_SOURCE_LOST;
    }
  });
  report_.Add(call.stage, {0, 0, stopwatch.Milliseconds()});
  return outcome;
}

int Session::RunNatively(Call& call) {
  return fallback_.Attempt(kNative, [&] { Native().Run(call); }) ? TESSOCL_NATIVE : TESSOCL_LEFT;
}

int Session::RunPageStage(Call& call, const TessOclCall& given) {
  const ArrayStage* const arrays = FindArrayStage(call.stage);
  ImageJob job;
  const bool offered =
      (given.places & TESSOCL_ON_DEVICE) != 0 && (arrays == nullptr || arrays->run != nullptr);
  // A shared server that gets every small call of many clients keeps them all waiting.
  const bool always = device_.named() && (arrays == nullptr || arrays->usual ||
                                          ModeOf(settings_.device) == DeviceMode::kNamed);
  bool ready = false;
  if (offered && !device_.IsClosed(given.stage)) {
    fallback_.Attempt(given.stage, [&] {
      job = arrays == nullptr ? JobOf(call) : job;
      Require(always || policy_.PrefersDevice(call.stage, call.InputBytes()),
              "that is faster for such an image");
      if (device_.Ready({arrays != nullptr ? arrays->name : job.stage->name, Kernels::kImages},
                        given.has_deadline != 0)) {
        job = arrays == nullptr ? FollowLeptonica(job) : job;
        ready = true;
      } else {
        policy_.CountHostImage(call.stage, call.InputBytes());
      }
    });
  }
  for (Input& input : call.inputs) {
    if (ready && arrays == nullptr && input.name == "parameters") {
      input.data = job.parameters.data();
    }
  }
  int outcome = ready ? RunOnDevice(call, given.page) : TESSOCL_LEFT;
  if (outcome == TESSOCL_LEFT && (given.places & TESSOCL_NATIVE) != 0) {
    outcome = call.HasAllData() ? RunNatively(call) : TESSOCL_SOURCE_LOST;
  }
  // What was kept from a device on purpose is no work that the device has missed.
  if (offered) {
    report_.Add(call.stage, {outcome == TESSOCL_ON_DEVICE,
                             outcome == TESSOCL_LEFT || outcome == TESSOCL_NATIVE});
  }
  return outcome;
}

void Session::ClosePage(const TessOclPage& page) {
  if (page.process == os::ProcessId() && !device_.IsClosed("device")) {
    device_.Attempt("device", [&] { device_.backend().Forget(page.owner); });
  }
}

int Session::ExpectLines(bool integer, double work) {
  report_.NoteModel(integer);
  bool wanted = false;
  if (!device_.IsClosed(kNetwork)) {
    if (device_.named()) {
      // It loads while the caller decodes its first page.
      device_.Prepare({"threshold", Kernels::kImages});
    }
    fallback_.Attempt(kNetwork, [&] {
      policy_.Announce(integer, work);
      wanted = device_.Want(NetworkKernels(integer));
      Require(wanted || work == 0, kNotWorthwhile);
    });
  }
  return wanted                                 ? TESSOCL_ON_DEVICE
         : work == 0 || Native().name().empty() ? TESSOCL_LEFT
                                                : TESSOCL_NATIVE;
}

std::unique_ptr<TessOclModel> Session::OpenModel(const TessOclNetwork& network) {
  std::unique_ptr<TessOclModel> handle;
  fallback_.Attempt(kNetwork, [&] {
    handle = std::make_unique<TessOclModel>(
        TessOclModel{models_.ForReading(network), network.arithmetic.softmax});
  });
  return handle;
}

int Session::PlaceForLines(const TessOclModel& handle, int places, bool has_deadline) {
  if (handle.trainer) {
    return handle.trainer->on_device() ? TESSOCL_ON_DEVICE : TESSOCL_NATIVE;
  }
  if ((places & TESSOCL_ON_DEVICE) != 0 &&
      device_.Ready({kNetwork, NetworkKernels(handle.model->integer()), handle.model},
                    has_deadline)) {
    return TESSOCL_ON_DEVICE;
  }
  return (places & TESSOCL_NATIVE) != 0 && !Native().name().empty() ? TESSOCL_NATIVE : TESSOCL_LEFT;
}

int Session::RunLines(Call& call, const TessOclCall& given) {
  int outcome = PlaceForLines(*given.model, given.places, given.has_deadline != 0);
  if (outcome == TESSOCL_ON_DEVICE && RunOnDevice(call, given.page) != TESSOCL_ON_DEVICE) {
    outcome = PlaceForLines(*given.model, given.places & TESSOCL_NATIVE, false);
  }
  if (outcome == TESSOCL_NATIVE && (outcome = RunNatively(call)) == TESSOCL_NATIVE) {
    report_.SetNative(Native().name());
  }
  if (outcome != TESSOCL_LEFT && call.model->rounding().host_softmax) {
    ApplySoftmax(*given.model, call);
  }
  return outcome;
}

std::unique_ptr<TessOclModel> Session::OpenTraining(const TessOclNetwork& network,
                                                    const TessOclLayerState* states,
                                                    int first_learner) {
  std::unique_ptr<TessOclModel> handle;
  fallback_.Attempt(kTraining, [&] {
    const ModelPtr model = models_.ForTraining(network);
    const bool on_device = device_.Ready({kTraining, Kernels::kTraining, model}, false) &&
                           (device_.named() || policy_.DeviceTrainsFaster() ||
                            fallback_.Decline(kTraining, "that has proved faster"));
    Require(on_device || !Native().name().empty(),
            "there is neither a device nor the native back end");
    const Trainer::Backends backends = {
        on_device ? &device_.backend() : nullptr, Native(), sampler_,
        [this](const std::function<void()>& work) { return device_.Attempt(kTraining, work); }};
    handle = std::make_unique<TessOclModel>(TessOclModel{
        model, network.arithmetic.softmax,
        std::make_unique<Trainer>(model, std::vector(states, states + network.layer_count),
                                  first_learner, backends)});
  });
  return handle;
}

int Session::Train(Call& call, const TessOclModel& handle) {
  if (!fallback_.Attempt(kTraining, [&] { handle.trainer->Run(call); })) {
    return TESSOCL_LEFT;
  }
  if (call.stage == "forward") {
    if (handle.model->rounding().host_softmax || Native().name().empty()) {
      ApplySoftmax(handle, call);
    } else {
      const Result& outputs = *call.Results("outputs", TESSOCL_FLOATS)[0];
      const size_t count = handle.model->outputs();
      Native().Softmax(static_cast<float*>(outputs.data), outputs.bytes / sizeof(float) / count,
                       count);
    }
  }
  if (handle.trainer->on_device()) {
    return TESSOCL_ON_DEVICE;
  }
  if (!Native().name().empty()) {
    report_.SetNative(Native().name());
  }
  return TESSOCL_NATIVE;
}

void Session::CloseModel(std::unique_ptr<TessOclModel> handle) {
  if (handle->trainer) {
    return handle->trainer->WriteBack();
  }
  handle.reset();
  sampler_.DropUnusedModels();
  if (native_exists_) {
    native_->DropUnusedModels();
  }
}

void Session::Finish() {
  if (finished_.exchange(true)) {
    return;
  }
  fallback_.Close();
  if (!settings_.report.empty() && !os::AppendToFile(settings_.report, report_.Json())) {
    Log(LogLevel::kError, "cannot append the report to " + settings_.report);
  }
  device_.Close("the process is ending");
}

}  // namespace tessocl
