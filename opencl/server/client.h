// SPDX-License-Identifier: Apache-2.0
//
// The backend that sends its work to `tesseract-opencl serve`.
//
// It holds no descriptor and no lock between calls, so a forked child may go on using it. It gives
// up after one timeout, or when three calls in a row get no proper answer.

#ifndef TESSOCL_SERVER_CLIENT_H_
#define TESSOCL_SERVER_CLIENT_H_

#include <memory>
#include <string>

#include "backend.h"
#include "common/settings.h"

namespace tessocl {

// Throws Failure if no server of this user and this protocol answers at `socket_path`. The
// word "auto" stands for the default sockets.
std::shared_ptr<Backend> ConnectToServer(const std::string& socket_path,
                                         double timeout_seconds = GetSettings().timeout_seconds);

}  // namespace tessocl

#endif  // TESSOCL_SERVER_CLIENT_H_
