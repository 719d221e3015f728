// SPDX-License-Identifier: Apache-2.0
//
// Measures the strokes' widths of all blobs at once, for the result of Tesseract's
// SetBlobStrokeWidth. The middle of a stroke is a ridge in the pixels' city-block distance from
// white. Tesseract finds that distance within each blob's box. It is the lesser of the distance on
// the page and the distance from the box's outside, so one map for the page, with a byte a pixel,
// serves all blobs.
//
// A work-item first fills part of a column of that map, then counts the ridges among 32 pixels of a
// box into the blob's histograms, and last finds the median of one histogram.

#define STRIP_ROWS 32
#define FARTHEST 255

typedef struct {
  int left;
  int top;
  int right;
  int bottom;
  uint first_item;  // Of count_ridges.
  uint histograms;  // The one across, and then the one down.
  uint bins;        // In each.
} Task;

int distance_in_row(PAGE, int x, int y, int most) {
  if (!is_black(THE_PAGE, x, y)) {
    return 0;
  }
  return min(most, min(end_of_stretch(THE_PAGE, x, 1, y, -1, most) - x,
                       x - end_of_stretch(THE_PAGE, x, -1, y, -1, most)));
}

// From the white in this row and those beyond it, downwards for a `way` of 1.
int distance_beyond(PAGE, int x, int y, int way) {
  int best = FARTHEST;
  for (int rows = 0; rows < best; ++rows) {
    best = rows + distance_in_row(THE_PAGE, x, y + way * rows, best - rows);
  }
  return best;
}

// One work-item goes down and up a column of a strip. A pixel is a byte.
kernel void find_distances(LAUNCH, uint items, PAGE, global uchar* distances) {
  const uint item = item_number(first_group);
  if (item < items) {
    const int x = item % width;
    const int top = item / width * STRIP_ROWS;
    const int bottom = min(top + STRIP_ROWS, height);
    int distance = distance_beyond(THE_PAGE, x, top - 1, -1);
    for (int y = top; y < bottom; ++y) {
      distance = distance_in_row(THE_PAGE, x, y, min(distance + 1, FARTHEST));
      distances[y * width + x] = distance;
    }
    distance = distance_beyond(THE_PAGE, x, bottom, 1);
    for (int y = bottom - 1; y >= top; --y) {
      distance = min(distance + 1, (int)distances[y * width + x]);
      distances[y * width + x] = distance;
    }
  }
  reach_end(tally, turns);
}

int distance_in_box(global const uchar* distances, int width, int4 box, int2 at) {
  const int2 room = min(at - box.xy + 1, box.zw - at);
  const int most = min(room.x, room.y);
  return most <= 0 ? 0 : min(most, (int)distances[at.y * width + at.x]);
}

// The stroke's width in the direction `step`, if a ridge begins at that black pixel, or else 0.
int ridge_width(global const uchar* distances, int width, int4 box, int2 at, int2 step) {
#define DISTANCE(place) distance_in_box(distances, width, box, place)
#define INSIDE(place) (all((place) >= box.xy) && all((place) < box.zw))
  const int here = DISTANCE(at);
  const int2 side = step.yx;
  if (DISTANCE(at - step) >= here || !INSIDE(at + step) ||
      (INSIDE(at - side) && DISTANCE(at - side) != here) ||
      (INSIDE(at + side) && DISTANCE(at + side) != here)) {
    return 0;
  }
  const int next = DISTANCE(at + step);
  const bool even = next == here && INSIDE(at + 2 * step) && DISTANCE(at + 2 * step) < here;
  return next < here ? 2 * here - 1 : even ? 2 * here : 0;
}

// One work-item takes 32 pixels of a row of a box.
kernel void count_ridges(LAUNCH, uint items, PAGE, global const uchar* distances,
                         global const Task* tasks, uint task_count, global uint* histograms) {
  const uint item = item_number(first_group);
  if (item < items) {
    uint index = 0;
    for (uint step = 0x80000000u >> clz(task_count); step != 0; step /= 2) {
      index += index + step < task_count && tasks[index + step].first_item <= item ? step : 0;
    }
    const Task task = tasks[index];
    const int4 box = clamp((int4)(task.left, task.top, task.right, task.bottom), (int4)(0),
                           (int4)(width, height, width, height));
    const uint words = max((box.z - box.x + 31) / 32, 1);
    const int left = box.x + (item - task.first_item) % words * 32;
    const int y = box.y + (item - task.first_item) / words;
    const ulong two =
        upsample(page_word(THE_PAGE, left >> 5, y), page_word(THE_PAGE, (left >> 5) + 1, y));
    uint bits = (uint)(two >> (32 - (left & 31))) & 0xffffffffu << max(left + 32 - box.z, 0);
    while (bits != 0) {
      const int2 at = (int2)(left + (int)clz(bits), y);
      bits &= ~(0x80000000u >> clz(bits));
      for (int down = 0; down < 2; ++down) {
        const uint found = ridge_width(distances, width, box, at, (int2)(1 - down, down));
        if (found != 0 && found < task.bins) {
          atomic_inc(&histograms[task.histograms + down * task.bins + found]);
        }
      }
    }
  }
  reach_end(tally, turns);
}

// One work-item a histogram. The result is Ridges in layout/outlines.h.
kernel void find_medians(LAUNCH, uint items, global const Task* tasks,
                         global const uint* histograms, global uint4* medians) {
  const uint item = item_number(first_group);
  if (item < items) {
    const uint bins = tasks[item / 2].bins;
    global const uint* counts = histograms + tasks[item / 2].histograms + item % 2 * bins;
    uint total = 0;
    for (uint bin = 0; bin < bins; ++bin) {
      total += counts[bin];
    }
    uint median = 0;
    uint sum = 0;
    while (2 * sum < total && median + 1 < bins) {
      sum += counts[++median];
    }
    medians[item] = (uint4)(total, median, counts[median], sum);
  }
  reach_end(tally, turns);
}
