// SPDX-License-Identifier: Apache-2.0
//
// tessocl-server, the module's private server.

#include "server/private_server.h"

int main() {
  tessocl::ServePrivately();
}
