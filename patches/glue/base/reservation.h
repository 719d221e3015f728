// SPDX-License-Identifier: Apache-2.0
//
// Keeps account of the memory that we use beyond what stock Tesseract would: for the pages and
// lines that other threads work on, and for a driver. Such work begins only if its memory can be
// reserved.
//
// A process that is killed for want of memory cannot try again. So all such work together gets at
// most half of what is left, and the other half stays with the caller's own page.

#ifndef TESSOCL_GLUE_BASE_RESERVATION_H_
#define TESSOCL_GLUE_BASE_RESERVATION_H_

#include <cstdint>

namespace tessocl::glue {

class Reservation {
 public:
  Reservation() = default;
  ~Reservation() { Release(); }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // Reserves room for as many of `count` more things as fit, and returns their number.
  int Add(int count, uint64_t bytes_each);
  void Release();

 private:
  uint64_t bytes_ = 0;
};

// Reserves memory for the rest of the process. It takes precedence over the present reservations,
// which end soon and would otherwise never leave room for it.
bool ClaimMemoryForGood(uint64_t bytes);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_RESERVATION_H_
