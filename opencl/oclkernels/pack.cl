// SPDX-License-Identifier: Apache-2.0
//
// Converts rows of RGB or RGBA bytes to Leptonica's 32-bit image. One work-item turns one pixel's
// three or four bytes into a word, with red in the highest byte.

kernel void pack(LAUNCH, uint items, global const uchar* source, uint stride, uint channels,
                 uint width, global uint* packed) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global const uchar* pixel = source + item / width * stride + item % width * channels;
  const uint alpha = channels == 4 ? pixel[3] : 0;
  packed[item] = (uint)pixel[0] << 24 | (uint)pixel[1] << 16 | (uint)pixel[2] << 8 | alpha;
  reach_end(tally, turns);
}
