// SPDX-License-Identifier: Apache-2.0

#include "server/model_cache.h"

#include <algorithm>

namespace tessocl {

ModelPtr ModelCache::MoveToFront(std::string_view identity) {
  const auto found = std::find_if(models_.begin(), models_.end(), [&](const ModelPtr& model) {
    return model->identity() == identity;
  });
  if (found == models_.end()) {
    return nullptr;
  }
  models_.splice(models_.begin(), models_, found);
  return models_.front();
}

ModelPtr ModelCache::Find(std::string_view identity) {
  const std::lock_guard lock(mutex_);
  return MoveToFront(identity);
}

ModelPtr ModelCache::Add(const ModelPtr& model) {
  const std::lock_guard lock(mutex_);
  if (ModelPtr known = MoveToFront(model->identity())) {
    return known;
  }
  models_.push_front(model);
  if (models_.size() > capacity_) {
    models_.pop_back();
  }
  return model;
}

}  // namespace tessocl
