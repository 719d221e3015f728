// SPDX-License-Identifier: Apache-2.0
//
// The models that a device holds. Those used longest ago make room for a new one.

#ifndef TESSOCL_NETWORK_MODEL_STORE_H_
#define TESSOCL_NETWORK_MODEL_STORE_H_

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "network/batch.h"

namespace tessocl {

class ModelStore {
 public:
  explicit ModelStore(size_t max_bytes) : max_bytes_(max_bytes) {}

  // Copies the weights to the device unless they are there. Any thread may call it.
  std::shared_ptr<const LoadedModel> Load(Lane& lane, const NetworkKernels& kernels,
                                          const ModelPtr& model);

 private:
  using Models = std::list<std::shared_ptr<const LoadedModel>>;

  std::shared_ptr<const LoadedModel> Find(const Model& model, const NetworkKernels& kernels);

  const size_t max_bytes_;
  std::mutex mutex_;
  Models models_;  // The last used first.
  size_t bytes_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_MODEL_STORE_H_
