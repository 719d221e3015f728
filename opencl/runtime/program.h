// SPDX-License-Identifier: Apache-2.0
//
// Assembles the source of an OpenCL program, and compiles it for one device. The binary is kept in
// the cache, and later runs load it from there.

#ifndef TESSOCL_RUNTIME_PROGRAM_H_
#define TESSOCL_RUNTIME_PROGRAM_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/cache.h"
#include "runtime/device_info.h"
#include "runtime/errors.h"
#include "runtime/pacer.h"

namespace cl {
class Context;
class Program;
}  // namespace cl

namespace tessocl {

struct ProgramSource {
  std::string name;  // For messages.
  std::string text;
  std::string options;

  // Joins common.cl and those texts of oclkernels/embedded.h, and adds the options that `device`
  // needs.
  static ProgramSource Assemble(const DeviceInfo& device, std::string name,
                                const std::vector<std::string_view>& files, std::string options);

  // Covers all that decides the binary.
  std::string Key(const DeviceInfo& device) const;
};

// The program cannot serve on this device, as opposed to a call that failed.
struct CompileError : Failure {
  using Failure::Failure;
};

class Program {
 public:
  Program(const cl::Context& context, const DeviceInfo& device, const ProgramSource& source,
          const Cache& cache);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const cl::Program& handle() const { return *handle_; }
  Pacer& PacerOf(const std::string& kernel) const;

 private:
  std::unique_ptr<cl::Program> handle_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Pacer> pacers_;
};

using ProgramPtr = std::shared_ptr<const Program>;

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_PROGRAM_H_
