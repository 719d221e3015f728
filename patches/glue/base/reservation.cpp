// SPDX-License-Identifier: Apache-2.0

#include "base/reservation.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "common/resources.h"

namespace tessocl::glue {
namespace {

std::atomic<uint64_t> reserved{0};

// What reservations already use counts twice, which makes up for estimates that are too low.
uint64_t Budget() {
  return MemoryLeft() / 2;
}

}  // namespace

int Reservation::Add(int count, uint64_t bytes_each) {
  const uint64_t budget = Budget();
  uint64_t before = reserved;
  uint64_t granted = 0;
  do {
    granted = std::min<uint64_t>(count, (budget - std::min(budget, before)) / bytes_each);
  } while (!reserved.compare_exchange_weak(before, before + granted * bytes_each));
  bytes_ += granted * bytes_each;
  return static_cast<int>(granted);
}

void Reservation::Release() {
  reserved -= std::exchange(bytes_, 0);
}

bool ClaimMemoryForGood(uint64_t bytes) {
  const bool fits = bytes <= Budget();
  reserved += fits ? bytes : 0;
  return fits;
}

}  // namespace tessocl::glue
