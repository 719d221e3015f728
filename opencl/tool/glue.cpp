// SPDX-License-Identifier: Apache-2.0
//
// The glue's code that the tool shares. Compiling it from here keeps objects out of patches/.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "control_groups.cpp"
#include "resources.cpp"
// NOLINTEND(bugprone-suspicious-include)
