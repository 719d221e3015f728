// SPDX-License-Identifier: Apache-2.0
//
// Runs networks on one device. It builds and tests the kernels, keeps the models' weights in the
// device's memory, and joins the lines of several threads into batches.

#ifndef TESSOCL_NETWORK_RUNNER_H_
#define TESSOCL_NETWORK_RUNNER_H_

#include <memory>
#include <string>

#include "network/batch.h"
#include "network/batcher.h"
#include "runtime/recently_used.h"
#include "runtime/verified_program.h"

namespace tessocl {

// Any thread may call any function. They throw Declined or Failure.
class NetworkRunner {
 public:
  // An empty `variant` means the first of VariantsFor that does not fail.
  NetworkRunner(std::shared_ptr<Device> device, std::string variant);

  // Builds and tests the kernels, and returns the name of their variant.
  std::string PrepareKernels(ModelKind kind) { return Kernels(kind).variant.name; }
  // Also copies the weights. The models used longest ago make room for them.
  void Prepare(const ModelPtr& model);

  // Lines that threads bring for one model at the same time share a batch. A line that the model
  // does not take, or that alone exceeds the device's memory, is left with `done` at 0.
  void Run(const ModelPtr& model, NetworkLine* lines, size_t count);

  // Runs one line and reads every layer back, for tests.
  LayerTrace Trace(const ModelPtr& model, const NetworkLine& line);
  const Batcher& batcher() const { return batcher_; }

 private:
  NetworkKernels Build(ModelKind kind);
  NetworkKernels Kernels(ModelKind kind);
  void WithModel(const ModelPtr& model, const std::function<void(Lane&, const LoadedModel&)>& work);
  void RunInBatches(const ModelPtr& model, Batcher::Lines lines);

  const std::shared_ptr<Device> device_;
  const std::string variant_;
  BuiltOnce<NetworkKernels> built_;
  RecentlyUsed<LoadedModel> models_;
  Batcher batcher_;
};

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_RUNNER_H_
