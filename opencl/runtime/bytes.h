// SPDX-License-Identifier: Apache-2.0
//
// Small helpers for memory: a pointer with a length, a hash of such bytes, and the rounding up of
// sizes.

#ifndef TESSOCL_RUNTIME_BYTES_H_
#define TESSOCL_RUNTIME_BYTES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tessocl {

struct Bytes {
  const void* data = nullptr;
  size_t size = 0;
};

struct MutableBytes {
  void* data = nullptr;
  size_t size = 0;
};

template <typename T>
Bytes BytesOf(const std::vector<T>& values) {
  return {values.data(), values.size() * sizeof(T)};
}

template <typename T>
MutableBytes MutableBytesOf(std::vector<T>& values) {
  return {values.data(), values.size() * sizeof(T)};
}

inline Bytes BytesOf(std::string_view text) {
  return {text.data(), text.size()};
}

template <typename Piece>
size_t TotalSize(const std::vector<Piece>& pieces) {
  size_t total = 0;
  for (const Piece& piece : pieces) {
    total += piece.size;
  }
  return total;
}

constexpr size_t kHashLength = 32;

// 128 bits of XXH3, as kHashLength hexadecimal digits.
std::string Hash(Bytes bytes);

constexpr size_t DivideUp(size_t value, size_t unit) {
  return (value + unit - 1) / unit;
}

constexpr size_t RoundUp(size_t value, size_t unit) {
  return DivideUp(value, unit) * unit;
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_BYTES_H_
