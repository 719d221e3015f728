// SPDX-License-Identifier: Apache-2.0
//
// The backend that sends its work to `tesseract-opencl serve`.

#ifndef TESSOCL_SERVER_CLIENT_H_
#define TESSOCL_SERVER_CLIENT_H_

#include <memory>
#include <string>

#include "backend.h"

namespace tessocl {

// Throws Failure if no server of this user and this protocol answers at `socket_path`.
std::shared_ptr<Backend> ConnectToServer(const std::string& socket_path);

}  // namespace tessocl

#endif  // TESSOCL_SERVER_CLIENT_H_
