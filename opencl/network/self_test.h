// SPDX-License-Identifier: Apache-2.0
//
// Known answers for the network's kernels.

#ifndef TESSOCL_NETWORK_SELF_TEST_H_
#define TESSOCL_NETWORK_SELF_TEST_H_

#include "network/batch.h"

namespace tessocl {

// Whether every kernel gave the host's bits. Call it inside Device::Execute.
bool TestNetworkKernels(Lane& lane, const NetworkKernels& kernels, ModelKind kind);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_SELF_TEST_H_
