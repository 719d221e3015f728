// SPDX-License-Identifier: Apache-2.0
//
// Finds the blobs that may stand on a tab stop. A work-item judges the left and the right side of
// one blob by the blobs around it (see box_cells.cl), and writes one byte. The code for the CPU
// compiles all but the kernel too, as C++.
//
// The right side is treated as the left one in a mirror. The gutter is the strip outside the side.
// A blob nearby counts as follows:
//
//   it stands in the gutter      The side is not clear. No stop goes on in that blob's direction.
//   else, its edge is aligned    A vote for a stop in its direction, for each cell that it is in.
//   else, it straddles the edge  A vote against.
//   it is beside the blob, and reaches the gutter's end     The side is not ragged.
//
// The cells are taken in rings, as TabFind::TestBoxForTabs does, and none counts after the blob
// that rules out the last stop.

enum { kNoStopUp = 1, kNoStopDown = 2, kNotClear = 4, kNotRagged = 8, kRightShift = 4 };
enum { kNoStops = (kNoStopUp | kNoStopDown) * (1 + (1 << kRightShift)), kTabsUnfinished = 255 };

struct TabJob {
  struct TessOclTabSearch search;
  struct BoxCells cells;
  global const struct TessOclTabBlob* blobs;
};

struct Votes {
  int up;
  int down;
};

// Where a blob is, with x growing into the text. `up` and `down` say whether it is beyond the own
// blob's top and bottom, and `bars` which stops it would rule out.
struct Sighting {
  int near_edge;
  int middle;
  int far_edge;
  int up;
  int down;
  int beside;
  int bars;
};

static inline int Tell(struct Sighting other, int edge, int gutter, int alignment,
                       struct Votes* votes) {
  const int reaches = other.far_edge >= edge - gutter;
  const int in_gutter = (other.middle <= edge) & reaches;
  const int aligned = (other.near_edge >= edge - alignment) & (other.near_edge <= edge + alignment);
  const int straddles = (other.near_edge < edge) & (other.far_edge >= edge);
  const int vote = (aligned - (straddles & ~aligned)) & (in_gutter - 1);
  votes->up += vote & -other.up;
  votes->down += vote & -other.down;
  return ((kNotClear | other.bars) & -in_gutter) |
         kNotRagged * ((other.near_edge < edge) & other.beside & reaches);
}

// Whether no other box touches the stretch of the blob's height. The blob's `turns` may run out.
static inline int IsBare(const struct BoxCells* cells, struct TessOclBox own, int from, int to,
                         int* turns) {
  const int left = ColumnAt(cells, from);
  const int right = max(left, ColumnAt(cells, to));
  for (int row = RowAt(cells, own.bottom); row <= RowAt(cells, own.top); ++row) {
    const int end = FirstIn(cells, right + 1, row);
    int at = FirstIn(cells, left, row);
    for (*turns -= 1 + end - at; at < end && *turns >= 0; ++at) {
      const struct TessOclBox box = cells->entries[at].box;
      if (box.left <= to && box.right >= from && box.bottom <= own.top && box.top >= own.bottom &&
          (box.left != own.left || box.right != own.right || box.bottom != own.bottom ||
           box.top != own.top)) {
        return 0;
      }
    }
    if (*turns < 0) {
      return 0;
    }
  }
  return 1;
}

static inline int IsAligned(int told, struct Votes votes) {
  return !(told & kNotClear) || (!(told & kNoStopUp) && votes.up > 1) ||
         (!(told & kNoStopDown) && votes.down > 1);
}

// Each cell and entry takes one of `turns`.
static inline int TabSidesOf(const struct TabJob* job, int self, int turns) {
  const struct BoxCells* const cells = &job->cells;
  const struct TessOclTabBlob own = job->blobs[self];
  const struct TessOclBox box = own.box;
  const int all = kNoStopUp | kNoStopDown | kNotClear | kNotRagged;
  const int centre_x = ColumnAt(cells, (box.left + box.right) / 2);
  const int centre_y = RowAt(cells, (box.bottom + box.top) / 2);
  const int rings = min((5 * (box.top - box.bottom) - 1) / cells->grid.cell_size + 1,
                        cells->grid.columns + cells->grid.rows);
  int told = (own.flags & TESSOCL_LEADER_ON_LEFT ? all : 0) |
             (own.flags & TESSOCL_LEADER_ON_RIGHT ? all << kRightShift : 0);
  struct Votes left_votes = {0, 0};
  struct Votes right_votes = {0, 0};
  int open = (told & kNoStops) != kNoStops;
  for (int ring = 0; ring <= rings && open; ++ring) {
    // A diamond, anticlockwise from its left corner.
    int x = -ring;
    int y = 0;
    for (int left = max(4 * ring, 1); left > 0 && open; --left) {
      const int column = centre_x + x;
      const int row = centre_y + y;
      const int step_x = y < 0 || (y == 0 && x < 0) ? 1 : -1;
      y += x > 0 || (x == 0 && y < 0) ? 1 : -1;
      x += step_x;
      const int inside =
          ((uint)column < (uint)cells->grid.columns) & ((uint)row < (uint)cells->grid.rows);
      int at = inside ? FirstIn(cells, column, row) : 0;
      const int end = inside ? FirstIn(cells, column + 1, row) : 0;
      if ((turns -= 1 + end - at) < 0) {
        return kTabsUnfinished;
      }
      for (; at < end && open; ++at) {
        const int number = cells->entries[at].tag >> kTagShift;
        const struct TessOclBox other = cells->entries[at].box;
        if ((number == self) | (other.left < own.left_rule) | (other.right > own.right_rule) |
            (box.left < job->blobs[number].left_rule) |
            (box.right > job->blobs[number].right_rule)) {
          continue;
        }
        const int mid_x = (other.left + other.right) / 2;
        const int mid_y = (other.bottom + other.top) / 2;
        const int beside = (other.bottom <= box.top) & (other.top >= box.bottom);
        const int bars = kNoStopUp * (mid_y > box.bottom) | kNoStopDown * (mid_y < box.top);
        const int up = mid_y > box.top;
        const int down = mid_y < box.bottom;
        const struct Sighting plain = {other.left, mid_x, other.right, up, down, beside, bars};
        const struct Sighting mirrored = {-other.right, -mid_x, -other.left, up,
                                          down,         beside, bars};
        told |= Tell(plain, box.left, own.gutter, job->search.alignment, &left_votes) |
                Tell(mirrored, -box.right, own.gutter, job->search.alignment, &right_votes)
                    << kRightShift;
        open = (told & kNoStops) != kNoStops;
      }
    }
  }
  const int gutter = job->search.ragged_gutter;
  int sides = 0;
  for (int right = 0; right < 2; ++right, told >>= kRightShift) {
    if (IsAligned(told, right ? right_votes : left_votes)) {
      sides |= TESSOCL_ALIGNED_TAB << 2 * right;
    } else if (!(told & kNotRagged) &&
               IsBare(cells, box, right ? box.right : Wrapped(box.left - gutter),
                      right ? Wrapped(box.right + gutter) : box.left, &turns)) {
      sides |= TESSOCL_RAGGED_TAB << 2 * right;
    }
  }
  return turns < 0 ? kTabsUnfinished : sides;
}

#ifdef __OPENCL_VERSION__

kernel void judge_tab_sides(LAUNCH, uint items, global const uint* arrays, int most_turns,
                            global uchar* sides) {
  const uint self = item_number(first_group);
  if (self < items) {
    const struct TessOclTabSearch search = *PARAMETERS(TessOclTabSearch);
    const struct TabJob job = {search, CellsOf(search.grid, FIRSTS, ENTRIES),
                               RECORDS(TessOclTabBlob)};
    sides[self] = TabSidesOf(&job, self, most_turns);
  }
  reach_end(tally, turns);
}

#endif
