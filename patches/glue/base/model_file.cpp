// SPDX-License-Identifier: Apache-2.0

#include "base/model_file.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/system.h"

namespace tessocl::glue {
namespace {

thread_local const std::vector<char>* lent = nullptr;

}  // namespace

bool ReadComponents(const char* filename, std::vector<char>* components, size_t most) {
  std::error_code irregular;
  const uint64_t size = std::filesystem::file_size(filename, irregular);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      !irregular && size <= INT32_MAX ? std::fopen(filename, "rb") : nullptr, std::fclose);
  uint32_t count = 0;
  if (!file || std::fread(&count, sizeof count, 1, file.get()) != 1 || count == 0 || count > most) {
    return false;
  }
  std::vector<int64_t> places(count);
  if (std::fread(places.data(), sizeof places[0], count, file.get()) != count) {
    return false;
  }
  std::vector<size_t> sizes(count);
  auto end = static_cast<int64_t>(size);
  for (size_t i = count; i-- > 0;) {
    if (places[i] != -1) {
      if (places[i] < 0 || places[i] >= end) {
        return false;
      }
      sizes[i] = static_cast<size_t>(std::exchange(end, places[i]) - places[i]);
    }
  }
  if (end != std::ftell(file.get())) {
    return false;
  }
  std::vector<std::vector<char>> read(most);
  for (size_t i = 0; i < count; ++i) {
    read[i].resize(sizes[i]);
    if (sizes[i] > 0 && std::fread(read[i].data(), sizes[i], 1, file.get()) != 1) {
      return false;
    }
  }
  std::move(read.begin(), read.end(), components);
  return true;
}

void LendComponent(const std::vector<char>& component) {
  lent = InCommand() ? &component : nullptr;
}

const std::vector<char>* TakeLentComponent() {
  return std::exchange(lent, nullptr);
}

}  // namespace tessocl::glue
