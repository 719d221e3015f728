// SPDX-License-Identifier: Apache-2.0
//
// The self-test of the network's kernels. It runs a made-up network both on the device and on the
// CPU, and compares the bits.

#ifndef TESSOCL_NETWORK_SELF_TEST_H_
#define TESSOCL_NETWORK_SELF_TEST_H_

#include "network/batch.h"

namespace tessocl {

// Whether every kernel gave the same bits as the CPU. Call it inside Device::Execute.
bool TestNetworkKernels(Lane& lane, const NetworkKernels& kernels, ModelKind kind);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_SELF_TEST_H_
