// SPDX-License-Identifier: Apache-2.0
//
// The models that clients have sent. Those used longest ago are dropped.

#ifndef TESSOCL_SERVER_MODEL_CACHE_H_
#define TESSOCL_SERVER_MODEL_CACHE_H_

#include <cstddef>
#include <list>
#include <mutex>
#include <string_view>

#include "network/model.h"

namespace tessocl {

class ModelCache {
 public:
  explicit ModelCache(size_t capacity) : capacity_(capacity) {}

  // Null if it is not there.
  ModelPtr Find(std::string_view identity);
  // Returns the one to use, which is an equal model if another client's came first.
  ModelPtr Add(const ModelPtr& model);

 private:
  ModelPtr MoveToFront(std::string_view identity);

  size_t capacity_;
  std::mutex mutex_;
  std::list<ModelPtr> models_;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_MODEL_CACHE_H_
