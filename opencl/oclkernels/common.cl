// SPDX-License-Identifier: Apache-2.0
//
// What all kernels share; it is put at the start of every program. It has the parameters that each
// kernel begins with, the check that each ends with, and arithmetic that must round exactly.

// Stock rounds each product before it adds.
#pragma OPENCL FP_CONTRACT OFF

// Every kernel's first parameters, which Lane (runtime/lane.h) supplies. A long job is cut into
// several launches, and `first_group` is the number of this one's first work-group.
#define LAUNCH uint first_group, global uint *tally, uint turns

// Every kernel's last step, which shows whether the driver has run it in full. tally[0] counts the
// work-groups that came this far. A driver may also allow a work-item only so many iterations of
// all its loops together, after which each loop runs once. So this runs a loop of three iterations,
// and tally[1] counts the work-items in which it ended early. `turns` is always 9.
void reach_end(global uint* tally, uint turns) {
  uint made = 0;
  for (uint rest = turns; rest != 0; rest /= 3) {
    ++made;
  }
  if (made != 3) {
    atomic_inc(&tally[1]);
  }
  if (get_local_id(0) == 0) {
    atomic_inc(&tally[0]);
  }
}

// For the self-test: one loop as long as those of a real launch. No compiler can foresee its end.
kernel void try_long_loop(LAUNCH, uint most, uint last, global uint* result) {
  uint count = 0;
  for (uint state = first_group; state != last && count < most; ++count) {
    state = state * 1664525u + 1013904223u;
  }
  *result = count;
  reach_end(tally, turns);
}

uint group_number(uint first_group) {
  return first_group + (uint)get_group_id(0);
}

uint item_number(uint first_group) {
  return group_number(first_group) * (uint)get_local_size(0) + (uint)get_local_id(0);
}

// Leptonica packs bytes into words from the most significant end.
uint byte_of(global const uint* row, uint index) {
  return (row[index >> 2] >> (24 - 8 * (index & 3))) & 255;
}

// Keeps the 53 significant bits that a 64-bit float has. Ties go to even.
ulong round_to_53_bits(ulong value) {
  const int excess = 11 - (int)clz(value);
  if (excess <= 0) {
    return value;
  }
  return (value + (1UL << (excess - 1)) - 1 + ((value >> excess) & 1)) >> excess << excess;
}

// The correctly rounded quotient of a finite number and a normal one. It may be subnormal.
float exact_divide(float dividend, float divisor) {
#ifdef EXACT_DIVISION
  return dividend / divisor;
#else
  const uint a = as_uint(dividend);
  const uint b = as_uint(divisor);
  const uint sign = (a ^ b) & 0x80000000u;
  if ((a & 0x7f800000u) == 0) {
    return as_float(sign);
  }
  const ulong top = (ulong)((a & 0x7fffffu) | 0x800000u) << 26;
  const ulong bottom = (b & 0x7fffffu) | 0x800000u;
  // 27 or 28 bits, the last of which stands for any remainder.
  const uint quotient = ((uint)(top / bottom) << 1) | (top % bottom != 0 ? 1u : 0u);
  const int high = quotient >> 27;
  const int exponent = (int)((a >> 23) & 255) - (int)((b >> 23) & 255) + 126 + high;
  const int dropped = min(3 + high + max(0, 1 - exponent), 31);
  const uint rounded =
      (quotient + (1u << (dropped - 1)) - 1 + ((quotient >> dropped) & 1)) >> dropped;
  return as_float(sign | (((uint)max(exponent - 1, 0) << 23) + rounded));
#endif
}
