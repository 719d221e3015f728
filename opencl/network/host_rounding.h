// SPDX-License-Identifier: Apache-2.0
//
// Finds out how the running Tesseract rounds, which depends on its compiler, the instruction set
// and the C library. It calls Tesseract's own functions on inputs that show the differences, so
// that the module can round in the same way.

#ifndef TESSOCL_NETWORK_HOST_ROUNDING_H_
#define TESSOCL_NETWORK_HOST_ROUNDING_H_

#include "network/model.h"

namespace tessocl {

// Throws Declined if the kernels cannot give the caller's bits.
HostRounding ProbeHost(const TessOclNetwork& network);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_HOST_ROUNDING_H_
