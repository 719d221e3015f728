// SPDX-License-Identifier: Apache-2.0

#include "session/models.h"

#include "network/host_rounding.h"
#include "runtime/errors.h"

namespace tessocl {

ModelPtr Models::Copy(const TessOclNetwork& network) {
  const HostRounding rounding = ProbeHost(network);
  report_.NoteFused(rounding.fused);
  return Model::FromNetwork(network, rounding);
}

ModelPtr Models::ForReading(const TessOclNetwork& network) {
  ModelPtr model = Copy(network);
  const std::lock_guard lock(mutex_);
  if (ModelPtr open = reading_[model->identity()].lock()) {
    return open;
  }
  reading_[model->identity()] = model;
  return model;
}

ModelPtr Models::ForTraining(TessOclNetwork network) {
  Require(network.integer == 0, "an integer model cannot be trained");
  network.noise_count = 0;  // Each line has its own.
  const ModelPtr model = Copy(network);
  const std::lock_guard lock(mutex_);
  if (!training_ || training_->ShapeIdentity() != model->ShapeIdentity()) {
    training_ = model;
  }
  return training_;
}

}  // namespace tessocl
