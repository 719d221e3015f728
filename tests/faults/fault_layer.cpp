// SPDX-License-Identifier: Apache-2.0
//
// The layer's outer half: it fails calls, and follows the life of each object.

#include "faults/fault_layer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>
#include <type_traits>

#include "faults/layer_state.h"

namespace tessocl {
namespace {

struct State {
  std::recursive_mutex mutex;
  std::map<std::string, std::string> plan;
  int64_t uses = 0;
  std::string struck;  // The call at which the fault came.
  std::vector<std::string> log;
  int log_file = -1;
  std::map<const void*, int> references;
};

// Never destroyed: a driver's caller may still run during exit().
State& state = *new State;
cl_icd_dispatch inner;
cl_icd_dispatch outer;

void Arm(const std::string& plan) {
  const std::lock_guard lock(state.mutex);
  state.plan.clear();
  std::istringstream words(plan);
  for (std::string word; words >> word;) {
    state.plan[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  state.uses = 0;
  state.struck.clear();
  state.log.clear();
}

// The kind of fault that this use of the call meets; empty for none.
std::string FaultFor(const std::string& call, bool is_queued) {
  const std::lock_guard lock(state.mutex);
  Note("call " + call + " " + std::to_string(state.references.size()));
  std::string fault = Planned("fail");
  const std::string target = Planned("call");
  const bool counts = (target.empty() || target == call) && (fault != "event" || is_queued);
  if (!fault.empty() && counts && ++state.uses == PlannedNumber("use", 1)) {
    state.struck = call;
  } else if (state.struck.empty() ||
             !(fault == "lost" || (fault == "always" && call == state.struck))) {
    return "";
  }
  Note("injected " + call);
  return fault;
}

[[noreturn]] void NeverReturn(const std::string& fault) {
  if (fault == "signal") {
    const auto number = static_cast<int>(PlannedNumber("signal", SIGSEGV));
    std::raise(number);  // The program's handler sees a fault as it would a real one.
    std::signal(number, SIG_DFL);
    kill(getpid(), number);
  } else if (fault == "stop") {
    kill(getpid(), SIGSTOP);
  } else if (fault == "exit") {
    std::exit(0);
  }
  while (true) {
    pause();
  }
}

cl_int ErrorFor(const std::string& call, const std::string& fault) {
  if (fault != "always") {
    return CL_OUT_OF_RESOURCES;
  }
  return call == "clBuildProgram" ? CL_BUILD_PROGRAM_FAILURE : CL_OUT_OF_HOST_MEMORY;
}

void Count(const void* object, int change) {
  const std::lock_guard lock(state.mutex);
  if (object != nullptr && (state.references[object] += change) <= 0) {
    state.references.erase(object);
  }
}

template <typename T>
constexpr bool kIsCounted = std::is_same_v<T, cl_context> || std::is_same_v<T, cl_command_queue> ||
                            std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_program> ||
                            std::is_same_v<T, cl_kernel> || std::is_same_v<T, cl_event>;

template <typename T>
void CheckAlive(const std::string& call, T argument) {
  if constexpr (kIsCounted<T>) {
    const std::lock_guard lock(state.mutex);
    if (state.references.count(argument) == 0) {
      Note("misuse " + call + " of an object that is not held");
    }
  }
}

// The argument of that type, or null.
template <typename Wanted, typename... Args>
Wanted Find(Args... arguments) {
  Wanted found = nullptr;
  const auto consider = [&](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), Wanted>) {
      found = argument;
    }
  };
  (consider(arguments), ...);
  return found;
}

enum class Role { kPlain, kRetain, kRelease, kUnmap };

template <auto kEntry, Role kRole, typename = decltype(kEntry)>
struct Hook;

template <auto kEntry, Role kRole, typename Result, typename... Args>
struct Hook<kEntry, kRole, Result (*cl_icd_dispatch::*)(Args...)> {
  static inline const char* name = nullptr;

  static void Install(const char* call) {
    name = call;
    outer.*kEntry = Call;
    Note(std::string("covers ") + call);
  }

  static Result Forward(Args... arguments) {
    if constexpr (kRole == Role::kUnmap) {
      Count(Find<void*>(arguments...), -1);
    } else if constexpr (kRole != Role::kPlain) {
      // Before a release, after which another thread may get the same address.
      Count(arguments..., kRole == Role::kRetain ? 1 : -1);
    }
    const Result result = (inner.*kEntry)(arguments...);
    if constexpr (std::is_pointer_v<Result>) {
      Count(result, 1);
    } else if (auto* const event = Find<cl_event*>(arguments...); event && result == CL_SUCCESS) {
      Count(*event, 1);
    }
    return result;
  }

  static Result Call(Args... arguments) {
    (CheckAlive(name, arguments), ...);
    auto* const event = Find<cl_event*>(arguments...);
    const std::string fault =
        FaultFor(name, kRole != Role::kUnmap && (std::is_same_v<Args, cl_event*> || ...));
    garble_this_call = fault == "garble";
    if (fault.empty() || fault == "garble" || fault == "wrong") {
      return Forward(arguments...);
    }
    if (fault == "hang" || fault == "signal" || fault == "stop" || fault == "exit") {
      NeverReturn(fault);
    }
    if constexpr (std::is_pointer_v<Result>) {
      if (auto* const error = Find<cl_int*>(arguments...)) {
        *error = ErrorFor(name, fault);
      }
      return nullptr;
    } else {
      if (fault == "event") {
        const cl_int error = EnqueueFailure(Find<cl_command_queue>(arguments...), event);
        if (event != nullptr) {
          Count(*event, 1);
        }
        return error;
      }
      // No caller could mend the leak of a driver that refuses to free.
      if (kRole == Role::kRelease || kRole == Role::kUnmap) {
        Forward(arguments...);
      }
      return ErrorFor(name, fault);
    }
  }
};

void InstallHooks() {
#define HOOK(call, role) Hook<&cl_icd_dispatch::call, Role::role>::Install(#call)
#define HOOK_LIFE(object)          \
  HOOK(clRetain##object, kRetain); \
  HOOK(clRelease##object, kRelease)
  HOOK_LIFE(CommandQueue);
  HOOK_LIFE(Context);
  HOOK_LIFE(Event);
  HOOK_LIFE(Kernel);
  HOOK_LIFE(MemObject);
  HOOK_LIFE(Program);
  HOOK(clBuildProgram, kPlain);
  HOOK(clCreateBuffer, kPlain);
  HOOK(clCreateCommandQueue, kPlain);
  HOOK(clCreateContext, kPlain);
  HOOK(clCreateKernel, kPlain);
  HOOK(clCreateProgramWithBinary, kPlain);
  HOOK(clCreateProgramWithSource, kPlain);
  HOOK(clEnqueueCopyBuffer, kPlain);
  HOOK(clEnqueueMapBuffer, kPlain);
  HOOK(clEnqueueNDRangeKernel, kPlain);
  HOOK(clEnqueueReadBuffer, kPlain);
  HOOK(clEnqueueUnmapMemObject, kUnmap);
  HOOK(clEnqueueWriteBuffer, kPlain);
  HOOK(clFinish, kPlain);
  HOOK(clFlush, kPlain);
  HOOK(clGetDeviceIDs, kPlain);
  HOOK(clGetDeviceInfo, kPlain);
  HOOK(clGetEventInfo, kPlain);
  HOOK(clGetEventProfilingInfo, kPlain);
  HOOK(clGetKernelWorkGroupInfo, kPlain);
  HOOK(clGetPlatformIDs, kPlain);
  HOOK(clGetPlatformInfo, kPlain);
  HOOK(clGetProgramBuildInfo, kPlain);
  HOOK(clGetProgramInfo, kPlain);
  // Devices that were never divided have no count.
  HOOK(clReleaseDevice, kPlain);
  HOOK(clRetainDevice, kPlain);
  HOOK(clSetKernelArg, kPlain);
  HOOK(clWaitForEvents, kPlain);
#undef HOOK_LIFE
#undef HOOK
}

}  // namespace

std::string Planned(const std::string& key) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.plan.find(key);
  return found == state.plan.end() ? "" : found->second;
}

int64_t PlannedNumber(const std::string& key, int64_t otherwise) {
  const std::string text = Planned(key);
  return text.empty() ? otherwise : std::stoll(text);
}

bool KernelsAreWrong() {
  const std::lock_guard lock(state.mutex);
  return Planned("fail") == "wrong" && !state.struck.empty();
}

void Note(const std::string& line) {
  const std::lock_guard lock(state.mutex);
  if (state.log_file < 0) {
    state.log.push_back(line);
  } else if (write(state.log_file, (line + "\n").c_str(), line.size() + 1) < 0) {
    std::abort();
  }
}

extern "C" {

FaultControl fault_control = {Arm,
                              [] {
                                const std::lock_guard lock(state.mutex);
                                return state.log;
                              },
                              [] {
                                const std::lock_guard lock(state.mutex);
                                return state.references.size();
                              }};

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) {
    return CL_INVALID_VALUE;
  }
  return Answer(&version, sizeof version, {param_value_size, param_value, param_value_size_ret});
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  const size_t bytes = std::min(sizeof outer, num_entries * sizeof(void*));
  std::memcpy(&outer, target_dispatch, bytes);
  inner = Disguise(outer);
  if (const char* const plan = std::getenv("TEST_FAULT")) {
    Arm(plan);
  }
  if (char* const names = std::getenv("OCL_ICD_FILENAMES");
      names != nullptr && Planned("cut") == "1") {
    names[std::strcspn(names, ":")] = '\0';
  }
  if (const char* const log = std::getenv("TEST_FAULT_LOG")) {
    state.log_file = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  }
  Note("process " + std::to_string(getpid()));
  InstallHooks();
  *num_entries_ret = static_cast<cl_uint>(bytes / sizeof(void*));
  *layer_dispatch_ret = &outer;
  return CL_SUCCESS;
}

}  // extern "C"

}  // namespace tessocl
