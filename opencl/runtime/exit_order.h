// SPDX-License-Identifier: Apache-2.0
//
// exit() runs the handlers that were registered last first, and a driver registers its own all the
// time that it starts or compiles. Ours must come before them, to wait for that work.

#ifndef TESSOCL_RUNTIME_EXIT_ORDER_H_
#define TESSOCL_RUNTIME_EXIT_ORDER_H_

#include <functional>

namespace tessocl {

// It runs once.
void SetExitHandler(void (*handler)());

// Puts the handler first again, if a driver may have registered one since.
void RenewExitHandler();

// Runs `work`, and meanwhile renews the handler every few milliseconds.
void KeepingExitHandlerFirst(const std::function<void()>& work);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_EXIT_ORDER_H_
