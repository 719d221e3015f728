// SPDX-License-Identifier: Apache-2.0
//
// ArrayStage describes a stage whose inputs and results may be any arrays, such as those of layout
// analysis: its code for the CPU, its kernels if it has any, and its test data. The backends, the
// self-test, the checks during a job, the report, `auto` and the tests all work from this
// description, and know no stage by name. tests/stages/greys.h is a small example.

#ifndef TESSOCL_STAGES_ARRAY_STAGE_H_
#define TESSOCL_STAGES_ARRAY_STAGE_H_

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/call.h"
#include "runtime/program.h"
#include "runtime/stage.h"

namespace tessocl {

class StageWork;
struct LayoutRoutines;

// A call that owns its arrays.
class StageSample {
 public:
  explicit StageSample(std::string stage) : call{std::move(stage)} {}
  StageSample(const StageSample&) = delete;
  StageSample& operator=(const StageSample&) = delete;

  template <typename T>
  void AddInput(std::string name, int32_t type, const std::vector<T>& values) {
    const size_t bytes = BytesOf(values).size;
    const auto* const first = reinterpret_cast<const char*>(values.data());
    call.inputs.push_back(
        {std::move(name), type, inputs_.emplace_back(first, first + bytes).data(), bytes});
  }
  void AddResult(std::string name, int32_t type) {
    call.results.push_back(ResultIn(std::move(name), type, results.emplace_back()));
  }

  Call call;
  std::list<std::vector<char>> results;

 private:
  std::list<std::vector<char>> inputs_;
};

// A control is a small job with a known result that follows each call on a device, to check the
// kernels. So it is the smallest sample that runs all of them.
enum class SamplePurpose { kControl, kTest };

// `native` computes the stage on the CPU, and Stage::host_milliseconds is its time for a byte of
// the inputs. `run` computes it on a device.
//
// Both give the same bytes, padding included. A server cannot trust its clients' inputs, so `run`
// throws Declined for numbers that would take a kernel out of its buffers.
struct ArrayStage : Stage {
  // Every input has its data.
  void (&native)(Call& call);
  // Adds seeded inputs, and asks for every result.
  void (&sample)(StageSample& sample, uint32_t seed, SamplePurpose purpose);
  // Null for a stage that only has a native form.
  void (*run)(StageWork& work) = nullptr;
  // Texts of oclkernels/embedded.h. They make a program, which stages with the same texts share.
  std::vector<std::string_view> kernels = {};
  // The native form once more, if the native back end has vector code for it. Null routines mean
  // none.
  void (*with_routines)(Call& call, const LayoutRoutines* routines) = nullptr;
};

// A test may add one of its own.
std::vector<const ArrayStage*>& ArrayStages();
// Null if there is none.
const ArrayStage* FindArrayStage(std::string_view name);

inline ProgramSource ProgramSourceOf(const ArrayStage& stage, const DeviceInfo& device) {
  return ProgramSource::Assemble(device, stage.name, stage.kernels, "");
}

// What the native form gives for a sample.
std::list<std::vector<char>> NativeResults(const ArrayStage& stage, uint32_t seed,
                                           SamplePurpose purpose);

}  // namespace tessocl

#endif  // TESSOCL_STAGES_ARRAY_STAGE_H_
