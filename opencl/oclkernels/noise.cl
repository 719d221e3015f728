// SPDX-License-Identifier: Apache-2.0
//
// Measures the density of noise in each cell of a grid over the page, and marks the blobs that are
// too noisy to be text. The kernel runs four times: twice with a work-item for each cell, and then
// twice with one for each blob. The code for the CPU compiles all but the kernel too, as C++.
//
// The specks and the doubtful blobs count as noise. The cells' lists (see box_cells.cl) hold those
// and the letters.

enum { kKept, kNoText, kUnjudged };
// How many others a blob may mostly overlap, or be overlapped by. They are the kMax…OverlapsWith…
// of Tesseract's ccnontextdetect.cpp.
enum { kNoiseInLarge = 3, kNoiseInMedium = 12, kMediumInLarge = 12 };

struct NoiseJob {
  struct TessOclNoiseSearch search;
  struct BoxCells cells;
  global const struct TessOclBox* boxes;
  global const unsigned char* kinds;
  // For each cell, twice its count of noise, plus 1 if it has a letter.
  global int* counts;
  global int* density;
  global unsigned char* verdicts;
};

// A cell with more is dense.
static inline int MostNoise(const struct NoiseJob* job) {
  return job->search.grid.cell_size * job->search.grid.cell_size / 32;
}

static inline int CountOf(const struct NoiseJob* job, int cell) {
  int noise = 0;
  int letters = 0;
  for (int at = job->cells.firsts[cell]; at < job->cells.firsts[cell + 1]; ++at) {
    const int is_letter = job->kinds[job->cells.entries[at].tag >> kTagShift] == TESSOCL_LETTER;
    noise += !is_letter;
    letters |= is_letter;
  }
  return 2 * noise + letters;
}

// `pictures` is in Leptonica's words, with its rows from the top.
static inline int HasPicture(const struct NoiseJob* job, global const uint* pictures, int column,
                             int row) {
  const int size = job->search.grid.cell_size;
  const int left = column * size;
  const int right = min(left + size, job->search.width);
  const int bottom = job->search.height - row * size;
  uint bits = 0;
  for (int y = max(bottom - size, 0); y < bottom && bits == 0; ++y) {
    for (int word = left / 32; 32 * word < right; ++word) {
      bits |= pictures[y * ((job->search.width + 31) / 32) + word] &
              0xffffffffU >> max(left - 32 * word, 0) &
              0xffffffffU << max(32 * word + 32 - right, 0);
    }
  }
  return bits != 0;
}

// The noise of nine cells, if the middle one has at least two. A picture adds three eighths of the
// limit where that makes the cell dense, and a letter clears a cell that only its neighbours do.
static inline int DensityOf(const struct NoiseJob* job, global const uint* pictures, int column,
                            int row) {
  const struct TessOclGrid grid = job->search.grid;
  const int own = job->counts[row * grid.columns + column];
  if (own < 4) {
    return 0;
  }
  int sum = 0;
  for (int i = 0; i < 9; ++i) {
    const int y = clamp(row + i / 3 - 1, 0, grid.rows - 1);
    sum += job->counts[y * grid.columns + clamp(column + i % 3 - 1, 0, grid.columns - 1)] >> 1;
  }
  const int most = MostNoise(job);
  const int raised = sum + (3 * most + 4) / 8;
  if (sum > most) {
    return (own & 1) != 0 && own >> 1 <= most / 8 ? 0 : sum;
  }
  return raised > most && HasPicture(job, pictures, column, row) ? raised : sum;
}

static inline int SharesHalf(int start, int end, int other_start, int other_end) {
  return 2 * (min(end, other_end) - max(start, other_start)) >=
         min(end - start, other_end - other_start);
}

// A blob is no text if dense cells cover over half of its box, or if it overlaps too many others.
// The large ones come last, since they count the medium blobs that are kept. Each cell and entry
// takes one of `turns`.
static inline int VerdictOn(const struct NoiseJob* job, int self, int turns) {
  const struct BoxCells* const cells = &job->cells;
  const struct TessOclBox box = job->boxes[self];
  const int size = cells->grid.cell_size;
  const int large = self >= job->search.first_large;
  const int most_noise = large ? kNoiseInLarge : kNoiseInMedium;
  const int left = ColumnAt(cells, box.left);
  const int right = ColumnAt(cells, box.right);
  const int bottom = RowAt(cells, box.bottom);
  const int top = RowAt(cells, box.top);
  if ((turns -= (right - left + 1) * (top - bottom + 1)) < 0) {
    return kUnjudged;
  }
  int covered = 0;
  uint near = 0;
  for (int row = bottom; row <= top; ++row) {
    for (int column = left; column <= right; ++column) {
      const int cell = row * cells->grid.columns + column;
      near += job->counts[cell] >> 1;
      if (job->density[cell] > MostNoise(job)) {
        covered +=
            max(min((int)box.right, (column + 1) * size) - max((int)box.left, column * size), 0) *
            max(min((int)box.top, (row + 1) * size) - max((int)box.bottom, row * size), 0);
      }
    }
  }
  if (covered > (box.right - box.left) * (box.top - box.bottom) / 2) {
    return kNoText;
  }
  if (!large && (near <= kNoiseInMedium || job->kinds[self] == TESSOCL_SPECK)) {
    return kKept;
  }
  int noise = 0;
  int medium = 0;
  for (int row = bottom; row <= top; ++row) {
    const int second = FirstIn(cells, left + 1, row);
    for (int at = FirstIn(cells, left, row); at < FirstIn(cells, right + 1, row); ++at) {
      const struct TessOclBox other = cells->entries[at].box;
      const int tag = cells->entries[at].tag;
      // Each counts in the first cell that they share.
      if ((~tag & ((row > bottom ? kLowestCell : 0) | (at >= second ? kLeftmostCell : 0))) == 0 &&
          SharesHalf(box.left, box.right, other.left, other.right) &&
          SharesHalf(box.bottom, box.top, other.bottom, other.top)) {
        const int kind = job->kinds[tag >> kTagShift];
        const int verdict =
            large && kind != TESSOCL_SPECK ? job->verdicts[tag >> kTagShift] : (int)kNoText;
        noise += kind != TESSOCL_LETTER;
        medium += verdict == kKept;
        if (noise > most_noise || medium > kMediumInLarge) {
          return kNoText;
        }
        turns = verdict == kUnjudged ? 0 : turns;
      }
      if (--turns < 0) {
        return kUnjudged;
      }
    }
  }
  return kKept;
}

#ifdef __OPENCL_VERSION__

// The four steps are the counts, the density, the blobs before the large ones, and those.
kernel void find_noise(LAUNCH, uint items, int step, global const uint* arrays,
                       global const uchar* kinds, global const uint* pictures, int most_turns,
                       global int* counts, global int* density, global uchar* verdicts) {
  const int item = item_number(first_group);
  if ((uint)item < items) {
    global const struct TessOclNoiseSearch* const search = PARAMETERS(TessOclNoiseSearch);
    const struct NoiseJob job = {*search,
                                 CellsOf(search->grid, FIRSTS, ENTRIES),
                                 RECORDS(TessOclBox),
                                 kinds,
                                 counts,
                                 density,
                                 verdicts};
    if (step == 0) {
      counts[item] = CountOf(&job, item);
    } else if (step == 1) {
      density[item] =
          DensityOf(&job, pictures, item % search->grid.columns, item / search->grid.columns);
    } else {
      const int blob = step == 2 ? item : search->first_large + item;
      verdicts[blob] = VerdictOn(&job, blob, most_turns);
    }
  }
  reach_end(tally, turns);
}

#endif
