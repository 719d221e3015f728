// SPDX-License-Identifier: Apache-2.0
//
// Serves a call to the network whose lines are boxes of a page; arrays.h lists its arrays. A line
// that is read with little confidence is read again inverted, and the better result is kept. The
// device and the native back end share this, and each brings its own function to run the network.

#ifndef TESSOCL_LINES_READING_H_
#define TESSOCL_LINES_READING_H_

#include <functional>
#include <vector>

#include "lines/arrays.h"
#include "network/model.h"

namespace tessocl::lines {

// Gives each line the input of its cut, and runs the network.
using RunCuts = std::function<void(const std::vector<Cut>& cuts, std::vector<NetworkLine>& lines)>;

// Throws Declined for a malformed call.
void ReadBoxes(Call& call, const RunCuts& run);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_READING_H_
