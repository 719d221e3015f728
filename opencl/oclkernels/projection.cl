// SPDX-License-Identifier: Apache-2.0
//
// Draws Tesseract's text line projection, an image in which each pixel counts the boxes that cover
// it, up to 255, and smooths it by the mean of three by three. A work-item makes one word of four
// 8-bit pixels. In the last kernel it measures the image's gradients at the top and the bottom of
// one box. The code for the CPU compiles all but the kernels too, as C++.

// The same box in the image's pixels, ends included. Its `bottom` is the first row.
static inline struct TessOclBox InImage(struct TessOclProjection frame, struct TessOclBox box) {
  const struct TessOclBox scaled = {
      (short)clamp(box.left / frame.scale, 0, frame.width - 1),
      (short)clamp((frame.page_top - box.top) / frame.scale, 0, frame.height - 1),
      (short)clamp(box.right / frame.scale, 0, frame.width - 1),
      (short)clamp((frame.page_top - box.bottom) / frame.scale, 0, frame.height - 1)};
  return scaled;
}

// How many of the three places around one pixBlockconv takes in. It never reads the first.
static inline int PlacesAround(int place, int count) {
  return min(place + 1, count - 1) - max(place - 2, 0);
}

// pixBlockconv rounds a ninth of the sum, and only then makes up for the missing places.
static inline int Smoothed(int sum, int places) {
  return min((sum + 4) / 9 * 9 / places, 255);
}

// The mean of each of six rows around `y`, from three above to three below. Tesseract counts the
// last column but does not add it.
static inline void MeansAround(struct TessOclProjection frame, global const uint* image, int left,
                               int right, int y, int* means) {
  const int words = (frame.width + 3) / 4;
  const int count = right - left + 1;
  const int last = (right - 1) / 4;
  global const uint* rows[6];
  for (int i = 0; i < 6; ++i) {
    rows[i] = image + (size_t)clamp(y + i - (i < 3 ? 3 : 2), 0, frame.height - 1) * (size_t)words;
    means[i] = count / 2;
  }
  for (int word = left / 4; word <= last; ++word) {
    const uint mask =
        (~0U >> 8 * max(left - 4 * word, 0)) & (~0U << 8 * max(4 * word + 4 - right, 0));
    for (int i = 0; i < 6; ++i) {
      const uint pairs =
          (rows[i][word] & mask & 0xff00ff) + ((rows[i][word] & mask) >> 8 & 0xff00ff);
      means[i] += (int)((pairs >> 16) + (pairs & 0xffff));
    }
  }
  for (int i = 0; i < 6; ++i) {
    means[i] /= count;
  }
}

// Each is the steepest of three rises, over four rows.
static inline struct TessOclGradients GradientsOf(struct TessOclProjection frame,
                                                  global const uint* image, struct TessOclBox box) {
  const struct TessOclBox place = InImage(frame, box);
  struct TessOclGradients gradients = {0, 0};
  if (place.left < place.right) {
    int at[6];
    MeansAround(frame, image, place.left, place.right, place.bottom, at);
    gradients.top = (short)max(max(at[3] - at[0], at[4] - at[1]), at[5] - at[2]);
    MeansAround(frame, image, place.left, place.right, place.top, at);
    gradients.bottom = (short)max(max(at[0] - at[3], at[1] - at[4]), at[2] - at[5]);
  }
  return gradients;
}

#ifdef __OPENCL_VERSION__

struct ProjectionParameters {
  struct TessOclProjection frame;
  struct TessOclGrid cells;  // Their size is a multiple of 4.
};

kernel void pile_covers(LAUNCH, uint items, global const uint* arrays, global uint* piles) {
  const uint item = item_number(first_group);
  if (item < items) {
    const struct TessOclGrid grid = PARAMETERS(ProjectionParameters)->cells;
    const uint words = (PARAMETERS(ProjectionParameters)->frame.width + 3) / 4;
    const int x = item % words * 4;
    const int y = item / words;
    const int cell = y / grid.cell_size * grid.columns + x / grid.cell_size;
    const int4 columns = x + (int4)(0, 1, 2, 3);
    int4 counts = 0;
    for (int at = FIRSTS[cell]; at < FIRSTS[cell + 1]; ++at) {
      const struct TessOclBox box = ENTRIES[at].box;
      if (y >= box.bottom && y <= box.top) {
        counts -= (columns >= (int)box.left) & (columns <= (int)box.right);
      }
    }
    const uint4 bytes = convert_uint4(min(counts, (int4)(255)));
    piles[item] = bytes.s0 << 24 | bytes.s1 << 16 | bytes.s2 << 8 | bytes.s3;
  }
  reach_end(tally, turns);
}

kernel void smooth_piles(LAUNCH, uint items, global const uint* arrays, global const uint* piles,
                         global uint* image) {
  const uint item = item_number(first_group);
  if (item < items) {
    const struct TessOclProjection frame = PARAMETERS(ProjectionParameters)->frame;
    const uint words = (frame.width + 3) / 4;
    const int x = item % words * 4;
    const int y = item / words;
    int columns[6];
    for (int i = 0; i < 6; ++i) {
      const int column = x + i - 1;
      columns[i] = 0;
      for (int row = max(y - 1, 1); row <= min(y + 1, frame.height - 1); ++row) {
        columns[i] += column > 0 && column < frame.width ? byte_of(piles + row * words, column) : 0;
      }
    }
    uint word = 0;
    for (int i = 0; i < 4 && x + i < frame.width; ++i) {
      const int places = PlacesAround(x + i, frame.width) * PlacesAround(y, frame.height);
      word |= (uint)Smoothed(columns[i] + columns[i + 1] + columns[i + 2], places) << (24 - 8 * i);
    }
    image[item] = word;
  }
  reach_end(tally, turns);
}

kernel void measure_gradients(LAUNCH, uint items, global const uint* arrays,
                              global const uint* image, global struct TessOclGradients* gradients) {
  const uint item = item_number(first_group);
  if (item < items) {
    gradients[item] =
        GradientsOf(PARAMETERS(ProjectionParameters)->frame, image, RECORDS(TessOclBox)[item]);
  }
  reach_end(tally, turns);
}

#endif
