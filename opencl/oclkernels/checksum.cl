// SPDX-License-Identifier: Apache-2.0
//
// Computes the checksum of some bytes of a buffer, by which a copy to or from the device is
// checked, and adds it to tally[counter]. It is a sum over their words, each mixed with its
// position, so any wrong word changes it. Unless `copy_at` is 0, the words also go to that place
// behind the tally, and come down with it.
//
// A work-group takes one stretch of the words. Its work-items take every nth word of that, and each
// adds its own sum.

kernel void checksum(LAUNCH, global const uchar* buffer, uint offset, uint bytes, uint counter,
                     uint copy_at) {
  const uint words = (bytes + 3) / 4;
  const uint stretch = (words + (uint)get_num_groups(0) - 1) / (uint)get_num_groups(0);
  const uint first = group_number(first_group) * stretch;
  uint sum = 0;
  for (uint i = first + get_local_id(0); i < min(first + stretch, words); i += get_local_size(0)) {
    uint word = 0;
    if (offset % 4 == 0 && 4 * i + 4 <= bytes) {
      word = ((global const uint*)buffer)[offset / 4 + i];
    } else {
      for (uint at = 4 * i; at < min(4 * i + 4, bytes); ++at) {
#ifdef __ENDIAN_LITTLE__
        word |= (uint)buffer[offset + at] << 8 * (at % 4);
#else
        word |= (uint)buffer[offset + at] << (24 - 8 * (at % 4));
#endif
      }
    }
    if (copy_at != 0) {
      tally[copy_at + i] = word;
    }
    word += i * 0x9e3779b1u;
    word = (word ^ word >> 16) * 0x85ebca6bu;
    sum += word ^ word >> 15;
  }
  if (sum != 0) {
    atomic_add(&tally[counter], sum);
  }
  reach_end(tally, turns);
}
