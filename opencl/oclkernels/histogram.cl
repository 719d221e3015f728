// SPDX-License-Identifier: Apache-2.0
//
// Makes a histogram of 256 bins for each channel of an image, for Otsu's thresholding. One
// work-group counts one channel of a few rows in local memory, and then adds its counts to the
// totals. A work-item adds a whole run of equal values at once, because most of a page has one
// value, and atomic operations on one address wait for each other.

void count_rectangle(global const uint* rows, uint words, uint first_byte, uint byte_step,
                     uint width, uint height, local uint* counts, global uint* total) {
  const uint item = get_local_id(0);
  const uint size = get_local_size(0);
  for (uint bin = item; bin < 256; bin += size) {
    counts[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint value = 0;
  uint run = 0;
  for (uint i = item; i < width * height; i += size) {
    const uint next = byte_of(rows + i / width * words, first_byte + i % width * byte_step);
    if (next != value) {
      atomic_add(&counts[value], run);
      value = next;
      run = 0;
    }
    ++run;
  }
  atomic_add(&counts[value], run);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = item; bin < 256; bin += size) {
    if (counts[bin] != 0) {
      atomic_add(&total[bin], counts[bin]);
    }
  }
}

kernel void histogram(LAUNCH, global const uint* source, uint words, uint channels, uint left,
                      uint width, uint height, uint group_rows, global uint* totals) {
  local uint counts[256];
  const uint channel = group_number(first_group) % channels;
  const uint top = group_number(first_group) / channels * group_rows;
  count_rectangle(source + top * words, words, left * channels + channel, channels, width,
                  min(group_rows, height - top), counts, totals + channel * 256);
  reach_end(tally, turns);
}

// Oclgrind takes what clEnqueueFillBuffer wrote for uninitialised, so a kernel clears the totals.
kernel void clear_totals(LAUNCH, uint items, global uint* totals) {
  const uint item = item_number(first_group);
  if (item < items) {
    totals[item] = 0;
  }
  reach_end(tally, turns);
}
