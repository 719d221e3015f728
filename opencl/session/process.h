// SPDX-License-Identifier: Apache-2.0
//
// Holds the one Session of the calling process, which is the module's whole state. It gives a
// forked child a new one, and finishes the session at exit().

#ifndef TESSOCL_SESSION_PROCESS_H_
#define TESSOCL_SESSION_PROCESS_H_

#include "session/session.h"

namespace tessocl {

// Made at the first call in each process. A child never touches its parent's session, whose locks
// and threads did not survive the fork, nor its parent's private server.
Session& ThisSession();

void SetClaim(const char* (*claim)(const TessOclNeeds* needs));

}  // namespace tessocl

#endif  // TESSOCL_SESSION_PROCESS_H_
