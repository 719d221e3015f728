// SPDX-License-Identifier: Apache-2.0

#include "runtime/program.h"

#include "oclkernels/embedded.h"
#include "runtime/bytes.h"
#include "runtime/log.h"
#include "runtime/opencl.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "kernels";

// Returns a null program if the driver will not take the binary.
cl::Program FromBinary(const cl::Context& context, const cl::Device& device,
                       const std::string& binary, const std::string& options) {
  try {
    cl::Program program(context, {device}, {{binary.begin(), binary.end()}});
    program.build({device}, options.c_str());
    return program;
  } catch (const cl::Error& error) {
    Log(LogLevel::kInfo, "a cached kernel binary is refused: " + Describe(error));
    return {};
  }
}

cl::Program FromSource(const cl::Context& context, const cl::Device& device,
                       const ProgramSource& source) {
  cl::Program program(context, source.text);
  try {
    program.build({device}, source.options.c_str());
  } catch (const cl::BuildError& error) {
    if (error.err() != CL_BUILD_PROGRAM_FAILURE) {
      throw;
    }
    for (const auto& [unused, log] : error.getBuildLog()) {
      Log(LogLevel::kDebug, "the compiler says:\n" + log);
    }
    throw CompileError(Describe(error) + " for the " + source.name + " kernels");
  }
  return program;
}

}  // namespace

ProgramSource ProgramSource::Assemble(const DeviceInfo& device, std::string name,
                                      const std::vector<std::string_view>& files,
                                      std::string options) {
  std::string text(kernels::kCommon);
  for (const std::string_view file : files) {
    text += file;
  }
  // -w: some compilers count their warnings on standard error.
  options += " -cl-std=CL1.2 -w";
  if (device.exact_division && device.denormals) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt -DEXACT_DIVISION";
  }
  return {std::move(name), std::move(text), std::move(options)};
}

std::string ProgramSource::Key(const DeviceInfo& device) const {
  return device.Identity() + "\n" + options + "\n" + Hash(BytesOf(text));
}

Program::Program(const cl::Context& context, const DeviceInfo& device, const ProgramSource& source,
                 const Cache& cache)
    : handle_(std::make_unique<cl::Program>()) {
  const std::string key = source.Key(device);
  const Stopwatch stopwatch;
  const cl::Device target(static_cast<cl_device_id>(device.id));
  if (const std::optional<std::string> binary = cache.Load(kKind, key)) {
    *handle_ = FromBinary(context, target, *binary, source.options);
  }
  const bool cached = (*handle_)() != nullptr;
  if (!cached) {
    *handle_ = FromSource(context, target, source);
    // Some drivers compile a second time to give a binary, so ask only if it can be kept.
    if (!cache.Reserve(kKind, key).empty()) {
      const auto binaries = handle_->getInfo<CL_PROGRAM_BINARIES>();
      if (binaries.size() == 1 && !binaries[0].empty()) {
        cache.Store(kKind, key, std::string(binaries[0].begin(), binaries[0].end()));
      }
    }
  }
  Log(LogLevel::kDebug, "the " + source.name + " kernels were " +
                            (cached ? "loaded from the cache" : "compiled") + " in " +
                            std::to_string(static_cast<int>(stopwatch.Milliseconds())) + " ms");
}

Program::~Program() = default;

Pacer& Program::PacerOf(const std::string& kernel) const {
  const std::lock_guard lock(mutex_);
  return pacers_.try_emplace(kernel, kernel).first->second;
}

}  // namespace tessocl
