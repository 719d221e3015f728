// SPDX-License-Identifier: Apache-2.0
//
// A watchdog that ends the process if an OpenCL driver hangs. That is never Tesseract's process,
// since only the servers and the tool load drivers.

#ifndef TESSOCL_RUNTIME_WATCH_H_
#define TESSOCL_RUNTIME_WATCH_H_

namespace tessocl {

// Starting a driver or compiling may take this many times the timeout.
constexpr double kBuildPatience = 6;

// While it lives, its thread must call NoteProgress within `patience` times the timeout. Otherwise
// the process ends with a message and status 1.
class Watch {
 public:
  explicit Watch(double patience = 1);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
};

void NoteProgress();

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_WATCH_H_
