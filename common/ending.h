// SPDX-License-Identifier: Apache-2.0

#ifndef TESSOCL_COMMON_ENDING_H_
#define TESSOCL_COMMON_ENDING_H_

namespace tessocl {

// No code of a driver runs any more, and no stream is flushed.
[[noreturn]] void EndAtOnce(int status);

}  // namespace tessocl

#endif  // TESSOCL_COMMON_ENDING_H_
