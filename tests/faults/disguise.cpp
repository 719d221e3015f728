// SPDX-License-Identifier: Apache-2.0
//
// The layer's inner half: a device with other limits, another timer, or wrong results.

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>

#include "faults/layer_state.h"

namespace tessocl {
namespace {

constexpr int64_t kBuffersInMemory = 4;

struct Command {
  bool failed = false;
  std::string kernel;
  size_t items = 0;
};

struct Records {
  std::mutex mutex;
  std::map<cl_event, Command> commands;
  int64_t allocated = 0;
};

Records& records = *new Records;
cl_icd_dispatch real;

// See reach_end in oclkernels/common.cl.
constexpr cl_uint kTallyArgument = 1;
thread_local cl_mem last_tally = nullptr;

// Every event that the caller gets passes through here, so an address may be used again.
cl_int Record(cl_int result, const cl_event* event, Command command) {
  if (result == CL_SUCCESS && event != nullptr) {
    const std::lock_guard lock(records.mutex);
    records.commands[*event] = std::move(command);
  }
  return result;
}

Command CommandOf(cl_event event) {
  const std::lock_guard lock(records.mutex);
  return records.commands[event];
}

cl_int Misuse(const std::string& what, cl_int error) {
  Note("misuse " + what);
  return error;
}

// Lower than the device's limit, as it is for a kernel that needs many registers.
size_t KernelGroupLimit() {
  return static_cast<size_t>(PlannedNumber("group", 0) + 1) / 2;
}

std::string DeviceText(cl_device_id device, cl_device_info name) {
  std::array<char, 16384> text{};
  real.clGetDeviceInfo(device, name, text.size(), text.data(), nullptr);
  return text.data();
}

cl_int GetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                     size_t* size) {
  const Query query = {room, value, size};
  size_t needed = 0;
  if (value != nullptr && real.clGetDeviceInfo(device, name, 0, nullptr, &needed) == CL_SUCCESS &&
      needed == sizeof(cl_uint) && room == sizeof(cl_ulong)) {
    Note("misuse property " + std::to_string(name) + " is read into a wider type");
  }
  const int64_t group = PlannedNumber("group", 0);
  const int64_t local = PlannedNumber("local", 0);
  const int64_t buffer = PlannedNumber("buffer", 0);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && group > 0) {
    return AnswerNumber<size_t>(group, query);
  }
  if (name == CL_DEVICE_LOCAL_MEM_SIZE && local > 0) {
    return AnswerNumber<cl_ulong>(local, query);
  }
  if ((name == CL_DEVICE_MAX_MEM_ALLOC_SIZE || name == CL_DEVICE_GLOBAL_MEM_SIZE) && buffer > 0) {
    return AnswerNumber<cl_ulong>(
        buffer * (name == CL_DEVICE_GLOBAL_MEM_SIZE ? kBuffersInMemory : 1), query);
  }
  if (name == CL_DEVICE_TYPE && Planned("gpu") == "1") {
    return AnswerNumber<cl_device_type>(CL_DEVICE_TYPE_GPU, query);
  }
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && Planned("double") == "0") {
    return AnswerNumber<cl_device_fp_config>(0, query);
  }
  if (name == CL_DEVICE_EXTENSIONS && Planned("double") == "0") {
    std::string text = DeviceText(device, name);
    const std::string extension = "cl_khr_fp64";
    return AnswerText(
        text.replace(std::min(text.find(extension), text.size()), extension.size(), ""), query);
  }
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && !Planned("exact").empty()) {
    return AnswerNumber<cl_device_fp_config>(
        CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN |
            (Planned("exact") == "division" ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : CL_FP_DENORM),
        query);
  }
  if (name == CL_DEVICE_PROFILE && !Planned("embedded").empty()) {
    return AnswerText("EMBEDDED_PROFILE", query);
  }
  const int64_t nvidia = PlannedNumber("nvidia", 0);
  if (name == CL_DEVICE_EXTENSIONS && (nvidia > 0 || !Planned("embedded").empty())) {
    return AnswerText(nvidia > 0 ? "cl_nv_device_attribute_query" : Planned("embedded"), query);
  }
  if (constexpr cl_device_info kMajor = 0x4000; nvidia > 0 && (name & ~1U) == kMajor) {
    return AnswerNumber<cl_uint>(name == kMajor ? nvidia / 10 : nvidia % 10, query);
  }
  if (name == CL_DRIVER_VERSION && !Planned("driver").empty()) {
    return AnswerText(Planned("driver"), query);
  }
  return real.clGetDeviceInfo(device, name, room, value, size);
}

cl_int GetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                              size_t room, void* value, size_t* size) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE && KernelGroupLimit() > 0) {
    return AnswerNumber(KernelGroupLimit(), {room, value, size});
  }
  return real.clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
}

cl_program CreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                   const size_t* lengths, cl_int* error) {
  for (cl_uint i = 0; i < count && Planned("double") == "0"; ++i) {
    std::istringstream lines(texts[i]);
    for (std::string line; std::getline(lines, line);) {
      if (line.substr(0, line.find("//")).find("double") != std::string::npos) {
        Note("misuse double in: " + line);
      }
    }
  }
  return real.clCreateProgramWithSource(context, count, texts, lengths, error);
}

void Allocate(int64_t bytes) {
  const std::lock_guard lock(records.mutex);
  records.allocated += bytes;
}

void OnFree(cl_mem /*buffer*/, void* bytes) {
  Allocate(-*static_cast<int64_t*>(bytes));
  delete static_cast<int64_t*>(bytes);
}

cl_mem CreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                    cl_int* error) {
  const int64_t limit = PlannedNumber("buffer", 0);
  const auto bytes = static_cast<int64_t>(size);
  if (const std::lock_guard lock(records.mutex);
      limit > 0 && (bytes > limit || records.allocated + bytes > kBuffersInMemory * limit)) {
    *error = Misuse("a buffer is beyond the limits", CL_INVALID_BUFFER_SIZE);
    return nullptr;
  }
  cl_mem buffer = real.clCreateBuffer(context, flags, size, host, error);
  if (buffer != nullptr && limit > 0) {
    Allocate(bytes);
    real.clSetMemObjectDestructorCallback(buffer, OnFree, new int64_t(bytes));
  }
  return buffer;
}

cl_int SetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (index == kTallyArgument) {
    last_tally = *static_cast<const cl_mem*>(value);
  }
  return real.clSetKernelArg(kernel, index, size, value);
}

void CountAsEnded(cl_command_queue queue, size_t groups) {
  cl_uint count = 0;
  real.clEnqueueReadBuffer(queue, last_tally, CL_TRUE, 0, sizeof count, &count, 0, nullptr,
                           nullptr);
  count += static_cast<cl_uint>(groups);
  real.clEnqueueWriteBuffer(queue, last_tally, CL_TRUE, 0, sizeof count, &count, 0, nullptr,
                            nullptr);
}

cl_int EnqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* items, const size_t* group,
                     cl_uint wait_count, const cl_event* waits, cl_event* event) {
  std::array<char, 128> name{};
  real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  cl_ulong local = 0;
  real.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local,
                                nullptr);
  if (KernelGroupLimit() > 0 && group != nullptr && *group > KernelGroupLimit()) {
    return Misuse(std::string("too large a group for ") + name.data(), CL_INVALID_WORK_GROUP_SIZE);
  }
  if (static_cast<int64_t>(local) > PlannedNumber("local", INT64_MAX)) {
    return Misuse(std::string("too much local memory for ") + name.data(), CL_OUT_OF_RESOURCES);
  }
  if (const std::chrono::nanoseconds delay(*items * PlannedNumber("slow", 0)); delay.count() > 0) {
    std::this_thread::sleep_for(delay);
    Note(std::string("slept ") + name.data() + " " + std::to_string(delay.count() / 1000000));
  }
  const bool is_checksum = std::string_view(name.data()) == "checksum";
  if (!is_checksum) {
    Note(std::string("launch ") + name.data() + " " +
         std::to_string(*items * PlannedNumber("pace", 0) / 1000000));
  }
  const bool wrong = KernelsAreWrong() && !is_checksum;
  const bool idle = wrong || Planned("idle") == name.data();
  if (idle && (wrong || Planned("hide") == "1") && group != nullptr) {
    CountAsEnded(queue, *items / *group);
  }
  const cl_int result = idle ? real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event)
                             : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items,
                                                           group, wait_count, waits, event);
  return Record(result, event, {false, name.data(), *items});
}

cl_int EnqueueRead(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                   size_t size, void* host, cl_uint wait_count, const cl_event* waits,
                   cl_event* event) {
  const bool garble = garble_this_call;
  const cl_int result = real.clEnqueueReadBuffer(queue, buffer, garble ? CL_TRUE : blocking, offset,
                                                 size, host, wait_count, waits, event);
  if (garble) {
    static_cast<unsigned char*>(host)[size / 2] ^= 1;
  }
  return Record(result, event, {});
}

cl_int EnqueueWrite(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                    size_t size, const void* host, cl_uint wait_count, const cl_event* waits,
                    cl_event* event) {
  std::string garbled;
  if (garble_this_call) {
    garbled.assign(static_cast<const char*>(host), size)[size / 2] ^= 1;
    host = garbled.data();
    blocking = CL_TRUE;
  }
  return Record(real.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, wait_count,
                                          waits, event),
                event, {});
}

cl_int EnqueueCopy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t size, cl_uint wait_count, const cl_event* waits,
                   cl_event* event) {
  return Record(real.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, wait_count,
                                         waits, event),
                event, {});
}

cl_int WaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int result = real.clWaitForEvents(count, events);
  const bool failed =
      std::any_of(events, events + count, [](cl_event event) { return CommandOf(event).failed; });
  return failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : result;
}

cl_int GetEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && PlannedNumber("late", 0) != 0) {
    return AnswerNumber<cl_int>(CL_RUNNING, {room, value, size});
  }
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && CommandOf(event).failed) {
    return AnswerNumber<cl_int>(CL_OUT_OF_RESOURCES, {room, value, size});
  }
  return real.clGetEventInfo(event, name, room, value, size);
}

cl_int GetProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value,
                        size_t* size) {
  if (PlannedNumber("late", 0) != 0) {
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  }
  const Command command = CommandOf(event);
  const int64_t pace = PlannedNumber("pace", -1);
  cl_ulong nanoseconds = name == CL_PROFILING_COMMAND_END ? command.items * pace : 0;
  if (pace < 0) {
    real.clGetEventProfilingInfo(event, name, sizeof nanoseconds, &nanoseconds, nullptr);
  }
  if (name == CL_PROFILING_COMMAND_END) {
    Note("timed " + command.kernel);
  }
  return AnswerNumber(nanoseconds, {room, value, size});
}

}  // namespace

cl_int EnqueueFailure(cl_command_queue queue, cl_event* event) {
  return Record(real.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event), event, {true, "", 0});
}

cl_icd_dispatch Disguise(const cl_icd_dispatch& driver) {
  real = driver;
  cl_icd_dispatch disguised = driver;
  disguised.clCreateBuffer = CreateBuffer;
  disguised.clCreateProgramWithSource = CreateProgramWithSource;
  disguised.clEnqueueCopyBuffer = EnqueueCopy;
  disguised.clEnqueueNDRangeKernel = EnqueueKernel;
  disguised.clEnqueueReadBuffer = EnqueueRead;
  disguised.clEnqueueWriteBuffer = EnqueueWrite;
  disguised.clGetDeviceInfo = GetDeviceInfo;
  disguised.clGetEventInfo = GetEventInfo;
  disguised.clGetEventProfilingInfo = GetProfilingInfo;
  disguised.clGetKernelWorkGroupInfo = GetKernelWorkGroupInfo;
  disguised.clSetKernelArg = SetKernelArg;
  disguised.clWaitForEvents = WaitForEvents;
  return disguised;
}

}  // namespace tessocl
