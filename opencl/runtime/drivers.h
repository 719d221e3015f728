// SPDX-License-Identifier: Apache-2.0
//
// What can be known of the installed drivers without loading one.

#ifndef TESSOCL_RUNTIME_DRIVERS_H_
#define TESSOCL_RUNTIME_DRIVERS_H_

#include <set>
#include <string>

namespace tessocl {

// The libraries that the ICD loader is told to load.
std::set<std::string> InstalledDrivers();

// Text that changes when the host, its drivers or the devices that they show do.
std::string DriverFingerprint();

// Throws Failure unless there is room where drivers write. A compiler that finds none may end the
// process, or hang.
void RequireRoomToCompile();

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_DRIVERS_H_
