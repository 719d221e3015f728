// SPDX-License-Identifier: Apache-2.0

#include "common/ending.h"

#ifdef _WIN32
#include <windows.h>
#endif

#include <cstdlib>

namespace tessocl {

void EndAtOnce(int status) {
#ifdef _WIN32
  // _Exit would stop the other threads where they are, and then call each library's exit code.
  TerminateProcess(GetCurrentProcess(), status);
#endif
  std::_Exit(status);
}

}  // namespace tessocl
