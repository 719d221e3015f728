// SPDX-License-Identifier: Apache-2.0
//
// Makes the network's input from boxes of a page, by the rules of lines/cut.h. In scale_lines a
// work-item cuts out and scales one pixel, and in finish_lines it sharpens four and makes them
// grey. In level_lines a work-group finds one line's levels: the network's input for each grey.
//
// `scaled` has a word for each pixel, with a grey value in the byte where a colour has its red. Its
// rows are padded to four pixels. A finished line is its 256 levels, and then rows of bytes.

typedef struct {
  int from;
  int to;
  float step;
  int page_x;
  int page_y;
} Axis;

typedef struct {
  Axis across;
  Axis down;
  int page_x;
  int page_y;
  int stretch;
  int rounding;
  int reach;
  int colour;
  int inverted;
  uint first_word;  // How many words of pixels the lines before it have.
  uint finished;    // Its offset among the finished lines.
} Cut;

uint cut_of_word(global const Cut* cuts, uint count, uint word) {
  uint low = 0;
  while (count > 1) {
    const uint skipped = count / 2;
    low += cuts[low + skipped].first_word <= word ? skipped : 0;
    count -= skipped;
  }
  return low;
}

uint3 channels_of(uint pixel) {
  return (uint3)(pixel >> 24, pixel >> 16 & 255, pixel >> 8 & 255);
}

uint pixel_of(uint3 channels) {
  return channels.x << 24 | channels.y << 16 | channels.z << 8;
}

uint page_pixel(global const uint* page, uint row_words, uint depth, global const Cut* cut, int x,
                int y) {
  const uint page_x = cut->page_x + x * cut->across.page_x + y * cut->down.page_x;
  const uint page_y = cut->page_y + x * cut->across.page_y + y * cut->down.page_y;
  global const uint* row = page + (size_t)page_y * row_words;
  return depth == 32  ? row[page_x]
         : depth == 8 ? byte_of(row, page_x) << 24
                      : ((row[page_x >> 5] >> (31 - (page_x & 31)) & 1) - 1) << 24;
}

// Leptonica finds a stretch's start in float, and its end in double, where that product is exact.
int2 stretch_of(float step, int stretch, int index) {
  const int begin = (int)(step * (float)index);
  const uint bits = as_uint(step);
  const ulong product = (ulong)((bits & 0x7fffffu) | 0x800000u) * (uint)(index + 1);
  return (int2)(begin, stretch != 0 ? begin + stretch : (int)(product >> (150 - (bits >> 23))));
}

// A work-item makes one pixel of the `count` lines from `first` on, which are all from this page.
kernel void scale_lines(LAUNCH, uint items, global const uint* page, uint row_words, uint depth,
                        global const Cut* cuts, uint first, uint count, global uint* scaled) {
  if (item_number(first_group) >= items) {
    return;
  }
  const uint item = item_number(first_group) + 4 * cuts[first].first_word;
  global const Cut* cut = cuts + first + cut_of_word(cuts + first, count, item / 4);
  const uint stride = (cut->across.to + 3) & ~3;
  const uint place = item - 4 * cut->first_word;
  const int2 across =
      stretch_of(cut->across.step, cut->stretch, min((int)(place % stride), cut->across.to - 1));
  const int2 down = stretch_of(cut->down.step, cut->stretch, place / stride);
  const int last_x = cut->across.from - 1;
  const int last_y = cut->down.from - 1;
  if (cut->stretch == 0 && (across.y / 16 >= last_x || down.y / 16 >= last_y)) {
    // Near the far edges, pixScaleAreaMap takes one pixel alone.
    scaled[item] = page_pixel(page, row_words, depth, cut, across.x / 16, down.x / 16);
  } else {
    uint3 sums = (uint3)(cut->rounding);
    for (int y = down.x & ~15; y < down.y; y += 16) {
      const uint height = min(y + 16, down.y) - max(y, down.x);
      for (int x = across.x & ~15; x < across.y; x += 16) {
        const uint width = min(x + 16, across.y) - max(x, across.x);
        sums += width * height *
                channels_of(page_pixel(page, row_words, depth, cut, min(x / 16, last_x),
                                       min(y / 16, last_y)));
      }
    }
    scaled[item] = pixel_of(sums / (uint)((across.y - across.x) * (down.y - down.x)));
  }
  reach_end(tally, turns);
}

// pixUnsharpMasking. The exact values are multiples of 1/45 and 1/125, too far from a half for
// Leptonica's floating point to round them differently.
uint sharpened(global const uint* centre, int stride, int reach) {
  uint3 blur = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      blur += channels_of(centre[y * stride + x]);
    }
  }
  const uint3 own = channels_of(*centre);
  const uint3 weighed = reach == 1 ? 54 * own + 22 : 175 * own + 62;
  const uint3 excess = weighed - min(weighed, blur * (uint)reach);
  return pixel_of(min(reach == 1 ? excess / 45 : excess / 125, (uint3)(255)));
}

// A work-item makes one word of four grey pixels. Padding is 0.
kernel void finish_lines(LAUNCH, uint items, global const Cut* cuts, uint count,
                         global const uint* scaled, global uint* lines) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global const Cut* cut = cuts + cut_of_word(cuts, count, item);
  const int width = cut->across.to;
  const int reach = cut->reach;
  const int row_words = (width + 3) / 4;
  const int place = item - cut->first_word;
  const int y = place / row_words;
  uint word = 0;
  for (int i = 0; i < 4; ++i) {
    const int x = place % row_words * 4 + i;
    global const uint* centre = scaled + 4 * item + i;
    const bool inside =
        reach > 0 && min(x, y) >= reach && x < width - reach && y < cut->down.to - reach;
    const uint plain = inside ? sharpened(centre, 4 * row_words, reach) : *centre;
    const uint pixel = cut->inverted ? ~plain : plain;
    word = word << 8 | (x >= width ? 0 : cut->colour ? luminance(pixel) : pixel >> 24);
  }
  lines[cut->finished + 256 + place] = word;
  reach_end(tally, turns);
}

// As Quartile in lines/on_host.cpp.
float quartile(local const uint* counts, uint quarters, float if_none) {
  uint total = 0;
  for (uint grey = 0; grey < 256; ++grey) {
    total += counts[grey];
  }
  if (total == 0) {
    return if_none;
  }
  uint rest = max(quarters * total, 4u);
  uint grey = 0;
  for (; grey < 255 && rest > 4 * counts[grey]; ++grey) {
    rest -= 4 * counts[grey];
  }
  return exact_divide((float)(4 * counts[grey] * grey + rest), (float)(4 * counts[grey]));
}

// A work-group makes one line's levels, from the dips and the peaks of its middle row.
kernel void level_lines(LAUNCH, global const Cut* cuts, uint integer, global uint* lines) {
  local uint counts[2 * 256];
  local float ends[2];
  global const Cut* cut = cuts + group_number(first_group);
  const uint width = cut->across.to;
  const uint own = get_local_id(0);
  const uint size = get_local_size(0);
  global const uint* row = lines + cut->finished + 256 + cut->down.to / 2 * ((width + 3) / 4);
  for (uint i = own; i < 2 * 256; i += size) {
    counts[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint x = 1 + own; x + 1 < width; x += size) {
    const int grey = byte_of(row, x);
    const int bend = clamp(grey - (int)byte_of(row, x - 1), -1, 1) +
                     clamp(grey - (int)byte_of(row, x + 1), -1, 1);
    if (bend != 0) {
      atomic_inc(&counts[(bend > 0 ? 256 : 0) + grey]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint end = own; end < 2; end += size) {
    ends[end] = quartile(counts + 256 * end, 1 + 2 * end, end == 0 ? 1.0f : 256.0f);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const float contrast = ends[1] > ends[0] ? (ends[1] - ends[0]) * 0.5f : 1.0f;
  for (uint grey = own; grey < 256; grey += size) {
    const float level = exact_divide((float)grey - ends[0], max(contrast, 0.5f)) - 1.0f;
    const int whole = min((int)(fabs(128.0f * level) + 0.5f), 127);
    lines[cut->finished + grey] =
        contrast < 0.5f ? 0 : as_uint(integer ? (float)(level < 0.0f ? -whole : whole) : level);
  }
  reach_end(tally, turns);
}
