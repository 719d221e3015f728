// SPDX-License-Identifier: Apache-2.0
//
// Shares a large copy in memory among a few threads, since one core copies at only a fifth of the
// speed of a GPU's bus.

#ifndef TESSOCL_RUNTIME_COPIES_H_
#define TESSOCL_RUNTIME_COPIES_H_

#include <functional>
#include <vector>

#include "runtime/bytes.h"

namespace tessocl {

// Calls work(from, to) to cover the bytes, in chunks that stay in a core's cache. It must not
// throw.
void InChunks(size_t bytes, const std::function<void(size_t from, size_t to)>& work);

// Both take the pieces as one, and copy its bytes from `from` to `to`. A piece without data is
// passed over.
void Gather(const std::vector<Bytes>& pieces, size_t from, size_t to, char* target);
void Scatter(const std::vector<MutableBytes>& pieces, size_t from, size_t to, const char* source);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_COPIES_H_
