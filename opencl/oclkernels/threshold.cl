// SPDX-License-Identifier: Apache-2.0
//
// Makes a binary image from one with up to four 8-bit channels, by one threshold for each channel.
// One work-item makes one word of 32 binary pixels. The padding at the end of a row is 0.

// As ThresholdRectToPix: a pixel is black if any channel is. Byte c of `levels` is channel c's
// threshold. Bit c of `black_above` or of `black_up_to` says on which side of it black lies.
kernel void threshold(LAUNCH, uint items, global const uint* source, uint source_words,
                      uint channels, uint left, uint width, uint levels, uint black_above,
                      uint black_up_to, uint binary_words, global uint* binary) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global const uint* row = source + item / binary_words * source_words;
  const uint first = item % binary_words * 32;
  const uint count = min(32u, width - first);
  uint word = 0;
  for (uint i = 0; i < count; ++i) {
    uint above = 0;
    for (uint c = 0; c < channels; ++c) {
      const uint value = byte_of(row, (left + first + i) * channels + c);
      above |= value > ((levels >> (8 * c)) & 255) ? 1u << c : 0;
    }
    word |= ((above & black_above) | (~above & black_up_to)) != 0 ? 0x80000000u >> i : 0;
  }
  binary[item] = word;
  reach_end(tally, turns);
}
