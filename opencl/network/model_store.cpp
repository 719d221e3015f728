// SPDX-License-Identifier: Apache-2.0

#include "network/model_store.h"

#include <algorithm>

namespace tessocl {

std::shared_ptr<const LoadedModel> ModelStore::Find(const Model& model,
                                                    const NetworkKernels& kernels) {
  const auto found = std::find_if(models_.begin(), models_.end(), [&](const auto& loaded) {
    return loaded->model->identity() == model.identity() &&
           loaded->kernels.program == kernels.program;
  });
  if (found == models_.end()) {
    return nullptr;
  }
  models_.splice(models_.begin(), models_, found);
  return models_.front();
}

std::shared_ptr<const LoadedModel> ModelStore::Load(Lane& lane, const NetworkKernels& kernels,
                                                    const ModelPtr& model) {
  if (model->bytes().size() > max_bytes_) {
    throw Declined("the model does not fit the device's memory");
  }
  // The driver may hang, so it is never called under the lock, not even to free a buffer.
  Models dropped;
  if (const std::lock_guard lock(mutex_); auto loaded = Find(*model, kernels)) {
    return loaded;
  }
  auto fresh = std::make_shared<const LoadedModel>(lane, kernels, model);
  const std::lock_guard lock(mutex_);
  if (auto loaded = Find(*model, kernels)) {
    return loaded;
  }
  bytes_ += fresh->bytes;
  while (bytes_ > max_bytes_ && !models_.empty()) {
    bytes_ -= models_.back()->bytes;
    dropped.splice(dropped.end(), models_, std::prev(models_.end()));
  }
  models_.push_front(fresh);
  return fresh;
}

}  // namespace tessocl
