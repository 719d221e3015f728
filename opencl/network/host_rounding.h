// SPDX-License-Identifier: Apache-2.0
//
// Finds out how the caller's compiler, instruction set and C library round.

#ifndef TESSOCL_NETWORK_HOST_ROUNDING_H_
#define TESSOCL_NETWORK_HOST_ROUNDING_H_

#include "network/model.h"

namespace tessocl {

// Throws Declined if the kernels cannot give the caller's bits.
HostRounding ProbeHost(const TessOclNetwork& network);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_HOST_ROUNDING_H_
