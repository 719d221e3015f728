// SPDX-License-Identifier: Apache-2.0
//
// The kernels that tell true ruled lines from false ones and erase them, as layout/rules.cpp does
// on the CPU. The seed fills and connected components between these steps are in word_images.cl and
// components.cl. Unless a kernel says otherwise, one work-item takes one word of 32 pixels.
//
// `planes` holds four binary images of the page's size: the vertical lines, the horizontal lines,
// and then for each of the two the other ink, which is surely no such line.

#define OTHER_INK 2
#define SLICES 64
#define BAND 128

// BoxWork in layout/rule_kernels.cpp.
enum { MARK_SURROUNDINGS, SURVEY, CLEAR_IF_FALSE, CLEAR };

// One work-item an entry.
kernel void scatter_words(LAUNCH, uint items, global const uint2* list, int width, int height,
                          global uint* planes) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = unpacked(list[item].x);
    if (at.plane < 2 * OTHER_INK && 32 * at.column < width && at.row < height) {
      atomic_or(&planes[(at.plane * height + at.row) * ((width + 31) / 32) + at.column],
                list[item].y & pixels_within(at.column, 0, width));
    }
  }
  reach_end(tally, turns);
}

// These two list the black words in order, with one work-item a row of the planes. `sums` has the
// count of each row, and then of each BAND rows.
kernel void count_words(LAUNCH, uint items, PLANES, global uint* counters, uint counter,
                        global uint* sums) {
  const uint item = item_number(first_group);
  if (item < items) {
    const int words = (width + 31) / 32;
    uint count = 0;
    for (int column = 0; column < words; ++column) {
      count += planes[(first_plane * height + item) * words + column] != 0;
    }
    if (count != 0) {
      sums[item] = count;
      atomic_add(&sums[items + item / BAND], count);
      atomic_add(&counters[counter], count);
    }
  }
  reach_end(tally, turns);
}

kernel void list_words(LAUNCH, uint items, PLANES, global const uint* sums, uint room,
                       global uint2* list) {
  const uint item = item_number(first_group);
  if (item < items && sums[item] != 0) {
    uint index = 0;
    for (uint i = 0; i < item / BAND + item % BAND; ++i) {
      index += sums[i < item / BAND ? items + i : item - 1 - (i - item / BAND)];
    }
    const int words = (width + 31) / 32;
    Place at = {first_plane + item / height, 0, item % height};
    for (; at.column < words && index < room; ++at.column) {
      const uint bits = planes[(first_plane * height + item) * words + at.column];
      if (bits != 0) {
        list[index++] = (uint2)(packed(at), bits);
      }
    }
  }
  reach_end(tally, turns);
}

// As in DropFalseLines. `limits` has kThick, and the least length of a thick line.
bool is_false_line(Component line, int2 limits) {
  const int width = line.right - line.left;
  const int height = line.bottom - line.top;
  return (line.thickness > limits.x && min(width, height) >= limits.x &&
          max(width, height) < limits.y) ||
         (4L * line.ink > (long)width * height && line.crossings < 2);
}

// SLICES work-items share the words of a box. There are as many boxes as the counter and `given`
// say together. The surroundings are marked in the planes of the other ink.
kernel void work_on_boxes(LAUNCH, uint items, global uint* planes, int width, int height, int work,
                          int thick, int thick_length, global const uint* crossings,
                          global uint* counters, uint counter, uint given, uint room,
                          global Component* components) {
  const uint item = item_number(first_group);
  const uint count = item < items ? min(counters[counter] + given, room) : 0;
  const int4 whole = (int4)(width, height, width, height);
  int turns_left = MOST_TURNS;
  for (uint index = item / SLICES; index < count && --turns_left > 0; index += items / SLICES) {
    global Component* own = &components[index];
    if (work == CLEAR_IF_FALSE && !is_false_line(*own, (int2)(thick, thick_length))) {
      continue;
    }
    const int4 box = clamp((int4)(own->left, own->top, own->right, own->bottom), (int4)0, whole);
    const bool flat = box.z - box.x > box.w - box.y;
    const int margin = work <= SURVEY ? clamp(own->thickness, 0, 2 * MOST_RADIUS) : 0;
    const int across = work == SURVEY && flat ? 0 : margin;
    const int down = work == SURVEY && !flat ? 0 : margin;
    const int4 area = clamp(box + (int4)(-across, -down, across, down), (int4)0, whole);
    const int columns = max((area.z + 31) / 32 - area.x / 32, 0);
    global uint* plane =
        planes + ((own->plane & 1) + (work <= SURVEY ? OTHER_INK : 0)) * plane_size(width, height);
    int ink = 0;
    int crossed = 0;
    for (int i = item % SLICES; i < columns * (area.w - area.y) && --turns_left > 0; i += SLICES) {
      const int column = area.x / 32 + i % columns;
      const int row = area.y + i / columns;
      const uint bits = pixels_within(column, area.x, area.z);
      global uint* word = &plane[row * ((width + 31) / 32) + column];
      if (work == SURVEY) {
        ink += popcount(*word & bits);
        crossed += components_from(crossings, width, height, box, column, row, &turns_left);
      } else if (work == MARK_SURROUNDINGS) {
        atomic_or(word, bits);
      } else {
        atomic_and(word, ~bits);
      }
    }
    if ((ink | crossed) != 0) {
      atomic_add(&own->ink, ink);
      atomic_add(&own->crossings, crossed);
    }
  }
  if (turns_left <= 0) {
    atomic_or(&counters[GAVE_UP], 1);
  }
  reach_end(tally, turns);
}

uint ink_beside_lines(PAGE, global const uint* planes, int column, int row) {
  const uint ink = page_word(THE_PAGE, column, row);
  return ink == 0 ? 0
                  : ink & ~page_word(PLANE(planes, 0), column, row) &
                        ~page_word(PLANE(planes, 1), column, row);
}

// The seeds and masks of FindOtherInk, for both axes. The first fill leads from the lines'
// surroundings through the ink that is `unsure`. Once that is `explored`, the second one runs in
// the words that it has touched.
kernel void prepare_other_ink(LAUNCH, uint items, PAGE, global const uint* planes, int residue,
                              int explored, global const uint* unsure, global uint* seeds,
                              global uint* masks, global uint* crossings) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width, height);
    const uint ink = ink_beside_lines(THE_PAGE, planes, at.column, at.row);
    const uint near = planes[OTHER_INK * plane_size(width, height) + item];
    const bool wanted =
        ink != 0 &&
        (!explored || (page_word(THE_PAGE, at.column, at.row) &
                       (near | dilated_word(PLANE(unsure, at.plane), at.column, at.row, 1))) != 0);
    const ulong wide = wanted && at.plane == 0
                           ? joined(ink_beside_lines(THE_PAGE, planes, at.column - 1, at.row), ink,
                                    ink_beside_lines(THE_PAGE, planes, at.column + 1, at.row))
                           : 0;
    uint sure = wanted ? ink : 0;
    for (int shift = -residue / 2; shift < residue / 2 && sure != 0; ++shift) {
      sure &= at.plane == 0 ? (uint)(wide >> (16 - shift))
                            : ink_beside_lines(THE_PAGE, planes, at.column, at.row + shift);
    }
    seeds[item] = explored ? sure : near & ink & ~sure;
    masks[item] = !explored ? ink & ~sure : wanted ? ink : 0;
    if (at.plane == 0) {
      crossings[item] = planes[item] & planes[plane_size(width, height) + item];
    }
  }
  reach_end(tally, turns);
}

// Each axis's other ink is what was filled, and the other axis's lines.
kernel void finish_other_ink(LAUNCH, uint items, global const uint* filled, global uint* planes) {
  const uint item = item_number(first_group);
  if (item < items) {
    planes[items + item] = filled[item] | (planes[(item + items / 2) % items] & ~planes[item]);
  }
  reach_end(tally, turns);
}

// The seeds and the mask of WithResidue for an axis. Or, `at_crossings`, those of
// AddCrossingsResidue.
kernel void prepare_residue(LAUNCH, uint items, PAGE, global const uint* planes, int axis,
                            int at_crossings, global const uint* erased, global uint* seeds,
                            global uint* mask, global uint* crossings) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width, height);
    global const uint* lines = planes + axis * items;
    const uint gone = at_crossings ? erased[item] : lines[item];
    const uint open = page_word(THE_PAGE, at.column, at.row) & ~gone &
                      ~(at_crossings ? 0 : lines[OTHER_INK * items + item]);
    const uint near = open == 0 ? 0
                                : dilated_word(at_crossings ? crossings : lines, width, height,
                                               at.column, at.row, at_crossings ? 2 : 1);
    seeds[item] = gone | (near & open);
    mask[item] = open;
    if (!at_crossings) {
      crossings[item] = planes[item] & planes[items + item];
    }
  }
  reach_end(tally, turns);
}

// The black pixels that are erased replace the vertical lines' other ink.
kernel void take_off_page(LAUNCH, uint items, PAGE, global const uint* erased, global uint* planes,
                          global uint* rest) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width, height);
    const uint black = erased[item] & page_word(THE_PAGE, at.column, at.row);
    planes[OTHER_INK * items + item] = black;
    rest[item] = pixels[item] ^ black;
  }
  reach_end(tally, turns);
}
