// SPDX-License-Identifier: Apache-2.0

#include "runtime/bytes.h"

#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

namespace tessocl {

std::string Hash(Bytes bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
  char text[kHashLength + 1];
  std::snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return text;
}

}  // namespace tessocl
