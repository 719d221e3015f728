// SPDX-License-Identifier: Apache-2.0
//
// Builds and tests one device's kernels for training, and opens the arenas that use them.

#ifndef TESSOCL_TRAINING_RUNNER_H_
#define TESSOCL_TRAINING_RUNNER_H_

#include <memory>
#include <string>

#include "runtime/verified_program.h"
#include "training/kernels.h"

namespace tessocl::training {

// Any thread may call any function. They, and their arenas' functions, throw Declined or Failure.
class Runner {
 public:
  // An empty `variant` means the one that suits the device.
  Runner(std::shared_ptr<Device> device, std::string variant);

  // Builds the kernels and tests them against the twin.
  Kernels Prepare(ModelKind kind);
  std::unique_ptr<Arena> Open(const ModelPtr& model);

 private:
  Kernels Build(ModelKind kind) const;

  const std::shared_ptr<Device> device_;
  const std::string variant_;
  BuiltOnce<Kernels> built_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_RUNNER_H_
