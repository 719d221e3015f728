// SPDX-License-Identifier: Apache-2.0
//
// Runs the network on the calling thread, with the processor's vector instructions. Several lines
// take each time step together, so that a weight is fetched once for all of them.

#ifndef TESSOCL_NATIVE_NETWORK_H_
#define TESSOCL_NATIVE_NETWORK_H_

#include <vector>

#include "native/instruction_sets.h"

namespace tessocl::native {

class Network {
 public:
  Network(ModelPtr model, const InstructionSet& set);

  const ModelPtr& model() const { return model_; }

  // Sets `done` in the lines that the model takes. Any number of threads may call it at once.
  void Run(NetworkLine* lines, size_t count) const;

 private:
  class Batch;

  const ModelPtr model_;
  const InstructionSet set_;
  const Activations activations_;
  const std::vector<Filters> filters_;
  std::vector<Matrix> matrices_;  // By layer.
};

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_NETWORK_H_
