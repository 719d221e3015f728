// SPDX-License-Identifier: Apache-2.0
//
// Finds each blob's neighbour on each of its four sides, and then the directions in which its text
// may run. In both kernels a work-item takes one blob. The records are those of tessocl/blobs.h,
// and nearby blobs are looked up as in box_cells.cl. The code for the CPU compiles all but the
// kernels too, as C++.
//
// The neighbour on a side is the blob within reach that has the highest merit: how much of that
// side it overlaps, divided by its distance. The merit is doubled if the two are alike in size and
// stroke width. Merits are compared in integers, with the result that
// StrokeWidth::FindGoodNeighbour gets in double.

enum { kToLeft, kBelow, kToRight, kAbove };
// Further flags of a result, which the caller does not get.
enum { kGapsSayAcross = 1 << 9, kGapsSayDown = 1 << 10, kUnfinished = 1 << 11 };
enum { kBatch = 24, kNoGap = 32767 };

struct NeighbourJob {
  struct TessOclNeighbourSearch search;
  struct BoxCells cells;
  global const struct TessOclBlob* blobs;
  int count;
};

// A box as seen along one axis.
struct Extent {
  int start;
  int end;
  int low;
  int high;
};

// The best so far, whose merit is gain / distance.
struct Choice {
  int number;
  uint gain;
  uint distance;
  int alike;
};

static inline struct Extent ExtentOf(struct TessOclBox box, int vertical) {
  const struct Extent extent = {vertical ? box.bottom : box.left, vertical ? box.top : box.right,
                                vertical ? box.left : box.bottom, vertical ? box.right : box.top};
  return extent;
}

static inline int Differ(int a, int b, int factor) {
  return max(a, b) > factor * min(a, b);
}

// Two and a half times the side of a square of the same area, but at least a cell.
static inline int ReachOf(const struct NeighbourJob* job, struct TessOclBox box) {
  const long square = (long)((box.right - box.left) * (box.top - box.bottom)) * 25;
  long reach = (long)(sqrt((float)square) * 0.5F);
  reach -= 4 * reach * reach > square;
  reach += 4 * (reach + 1) * (reach + 1) <= square;
  return max((int)reach, job->search.grid.cell_size);
}

static inline int MayBeRule(const struct NeighbourJob* job, struct TessOclBox box) {
  return (job->search.steps & TESSOCL_FIND_RULES) != 0 &&
         Differ(box.right - box.left, box.top - box.bottom, 8);
}

// The widths must agree within an eighth and 1.5 pixels in each direction that both blobs have.
// With none, those by area must, whose test is in double and so in fixed point here.
static inline int StrokesAgree(global const float* own, global const float* other) {
  const int across = (own[0] != 0) & (other[0] != 0);
  const int down = (own[1] != 0) & (other[1] != 0);
  if (across | down) {
    return ((across & (fabs(own[0] - other[0]) > own[0] * 0.125F + 1.5F)) |
            (down & (fabs(own[1] - other[1]) > own[1] * 0.125F + 1.5F))) == 0;
  }
  const long a = (long)(own[2] * 4294967296.0F);
  const long b = (long)(other[2] * 4294967296.0F);
  return 8 * (max(a, b) - min(a, b)) <= a + ((long)12 << 32);
}

// Of two that are equally good, the one that Tesseract's search of its own grid meets first. That
// goes down the rows from `top`, and through each in the order of the boxes.
static inline int MetFirst(const struct NeighbourJob* job, int a, int b, int top) {
  const struct TessOclGrid grid = job->search.grid;
  const struct TessOclBox one = job->blobs[a].box;
  const struct TessOclBox two = job->blobs[b].box;
  const int last = grid.rows - 1;
  int lead = clamp((min((int)one.top, top) - grid.bottom) / grid.cell_size, 0, last) -
             clamp((min((int)two.top, top) - grid.bottom) / grid.cell_size, 0, last);
  lead = lead != 0 ? lead : two.left - one.left;
  lead = lead != 0 ? lead : two.right - one.right;
  lead = lead != 0 ? lead : two.bottom - one.bottom;
  lead = lead != 0 ? lead : two.top - one.top;
  return lead != 0 ? lead > 0 : a < b;
}

static inline void Offer(const struct NeighbourJob* job, struct Choice offer, int top,
                         struct Choice* best) {
  const uint ours = offer.gain * best->distance;
  const uint theirs = best->gain * offer.distance;
  int wins = ours > theirs;
  if ((ours == theirs) & (offer.gain != 0)) {
    wins = MetFirst(job, offer.number, best->number, top);
  }
  const int mask = -wins;  // A branch would be unpredictable.
  best->number ^= (best->number ^ offer.number) & mask;
  best->gain ^= (best->gain ^ offer.gain) & (uint)mask;
  best->distance ^= (best->distance ^ offer.distance) & (uint)mask;
  best->alike ^= (best->alike ^ offer.alike) & mask;
}

static inline int InColumnOf(global const struct TessOclBlob* blob, struct TessOclBox box) {
  const int middle = (box.left + box.right) / 2;
  return (middle >= blob->left_rule) & (middle <= blob->right_rule);
}

// Offers a blob that shares some of the breadth to both sides of the axis. `from` and `to` are the
// ends of the reach.
static inline void Weigh(const struct NeighbourJob* job, global const struct TessOclBlob* blob,
                         int vertical, int from, int to, int number, struct Choice* before,
                         struct Choice* after) {
  global const struct TessOclBlob* const candidate = job->blobs + number;
  const struct Extent own = ExtentOf(blob->box, vertical);
  const struct Extent other = ExtentOf(candidate->box, vertical);
  const int own_depth = own.end - own.start;
  const int own_breadth = own.high - own.low;
  const int depth = other.end - other.start;
  const int breadth = other.high - other.low;
  const int shared = min(own.high, other.high) - max(own.low, other.low);
  const int leaders = job->search.steps & TESSOCL_FOR_LEADERS;
  const int unlike_breadth = Differ(own_breadth, breadth, 2);
  const int counts =
      InColumnOf(blob, candidate->box) &
      (max(shared, depth & -(shared == breadth)) >= (leaders ? 1 : own_breadth / 3)) &
      !(unlike_breadth & Differ(max(depth, breadth), max(own_depth, own_breadth), 5));
  const int alike = (shared >= (leaders ? 1 : own_breadth / 2)) &
                    !(unlike_breadth & Differ(own_depth, depth, 2)) &
                    StrokesAgree(blob->strokes, candidate->strokes);
  const int gain = shared << alike & -counts;
  const int gap_before = own.start - other.end;
  const int gap_after = other.start - own.end;
  const int lies_before = (other.start < own.start) & (other.end >= from) & (-gap_before <= shared);
  const int lies_after = (other.end > own.end) & (other.start <= to) & (-gap_after <= shared);
  const struct Choice as_before = {number, (uint)(gain & -lies_before), (uint)max(gap_before, 1),
                                   alike};
  const struct Choice as_after = {number, (uint)(gain & -lies_after), (uint)max(gap_after, 1),
                                  alike};
  Offer(job, as_before, blob->box.top, before);
  Offer(job, as_after, vertical ? to : blob->box.top, after);
}

// A blob is taken for a rule if one within reach is much thicker and much shorter.
static inline int Dwarfs(global const struct TessOclBlob* blob, int vertical, int from, int to,
                         struct TessOclBox box) {
  const struct Extent own = ExtentOf(blob->box, vertical);
  const struct Extent other = ExtentOf(box, vertical);
  const int depth = other.end - other.start;
  const int breadth = other.high - other.low;
  return min(depth, breadth) > 2 * min(own.end - own.start, own.high - own.low) &&
         max(depth, breadth) < max(own.end - own.start, own.high - own.low) / 4 &&
         other.low <= own.high && other.high >= own.low && InColumnOf(blob, box) &&
         ((other.end >= from && other.start <= own.end) ||
          (other.end >= own.start && other.start <= to));
}

// Searches the strip along one axis. Each row and entry counts against `turns`, the work-item's
// budget.
static TESSOCL_INLINE void SearchStrip(const struct NeighbourJob* job, int self, int vertical,
                                       int reach, int* turns, struct TessOclLinks* links) {
  global const struct TessOclBlob* const blob = job->blobs + self;
  const struct BoxCells* const cells = &job->cells;
  const struct Extent own = ExtentOf(blob->box, vertical);
  const int from = Wrapped(own.start - reach);
  const int to = Wrapped(own.end + reach);
  const int start = min(from, own.start);
  const int end = max(to, own.end);
  const int left = ColumnAt(cells, vertical ? own.low : start);
  const int right = ColumnAt(cells, vertical ? own.high : end);
  const int bottom = RowAt(cells, vertical ? start : own.low);
  const int top = RowAt(cells, vertical ? end : own.high);
  const int may_be_rule = MayBeRule(job, blob->box);
  struct Choice before = {job->count, 0, 1, 0};
  struct Choice after = before;
  int batch[kBatch];
  int size = 0;
  int row = bottom;
  int at = FirstIn(cells, left, row);
  while (row <= top) {
    // First gather each blob once, without branches.
    while (row <= top && size < kBatch) {
      const int second = FirstIn(cells, left + 1, row);
      const int row_end = FirstIn(cells, right + 1, row);
      const int stop = min(row_end, at + kBatch - size);
      const int lowest = row > bottom ? kLowestCell : 0;
      if ((*turns -= 1 + stop - at) < 0) {
        return;
      }
      for (int i = at; may_be_rule && i < stop; ++i) {
        links->flags |= TESSOCL_IS_RULE * Dwarfs(blob, vertical, from, to, cells->entries[i].box);
      }
      for (; at < stop; ++at) {
        const struct Extent other = ExtentOf(cells->entries[at].box, vertical);
        const int tag = cells->entries[at].tag;
        const int number = tag >> kTagShift;
        batch[size] = number;
        size += ((~tag & (lowest | (at >= second))) == 0) & (other.high > own.low) &
                (other.low < own.high) & (other.end >= start) & (other.start <= end) &
                (number != self);
      }
      if (at == row_end && ++row <= top) {
        at = FirstIn(cells, left, row);
      }
    }
    for (int i = 0; i < size; ++i) {
      Weigh(job, blob, vertical, from, to, batch[i], &before, &after);
    }
    size = 0;
  }
  links->to[kToLeft + vertical] = before.number;
  links->to[kToRight + vertical] = after.number;
  links->flags |= (before.alike << kToLeft | after.alike << kToRight) * TESSOCL_ALIKE << vertical;
}

static inline void CutLinks(int count, int vertical, struct TessOclLinks* links) {
  links->to[kToLeft + vertical] = links->to[kToRight + vertical] = count;
  links->flags &= ~((1 << kToLeft | 1 << kToRight) * TESSOCL_ALIKE << vertical);
}

// The gaps to the two neighbours on an axis, as `start` and `end`, the smaller first. The larger
// one is ignored if it alone exceeds the blob's size.
static inline struct Extent GapsOf(const struct NeighbourJob* job, int self, int vertical,
                                   const struct TessOclLinks* links) {
  const struct Extent own = ExtentOf(job->blobs[self].box, vertical);
  const int size = max(own.end - own.start, own.high - own.low);
  int gaps[2];
  for (int i = 0; i < 2; ++i) {
    const int number = links->to[2 * i + vertical];
    const int none = number == job->count;
    const struct Extent other = ExtentOf(job->blobs[none ? self : number].box, vertical);
    gaps[i] = none ? kNoGap : max(own.start, other.start) - min(own.end, other.end);
  }
  const int least = min(gaps[0], gaps[1]);
  const int most = max(gaps[0], gaps[1]);
  const struct Extent range = {least, ((most > size) & (least < size)) ? least : most, 0, 0};
  return range;
}

// Cuts the links across the text where the blob's shape, its leaders or its gaps leave no doubt of
// the direction, and notes what the remaining gaps suggest.
static inline void JudgeGaps(const struct NeighbourJob* job, int self, struct TessOclLinks* links) {
  global const struct TessOclBlob* const blob = job->blobs + self;
  const int width = blob->box.right - blob->box.left;
  const int height = blob->box.top - blob->box.bottom;
  const int margin = job->search.grid.cell_size / 2;
  const int led = (blob->flags & (TESSOCL_LEADER_ON_LEFT | TESSOCL_LEADER_ON_RIGHT)) != 0;
  const int is_word = Differ(width, height, 4) && (float)min(width, height) > 3 * blob->strokes[2];
  const struct Extent none = {kNoGap, kNoGap, 0, 0};
  struct Extent across = GapsOf(job, self, 0, links);
  struct Extent down = GapsOf(job, self, 1, links);
  if (is_word ? width > height : led || across.end < min(down.start - margin, margin / 2)) {
    CutLinks(job->count, 1, links);
    down = none;
  } else if (is_word || down.end < min(across.start - margin, margin / 2)) {
    CutLinks(job->count, 0, links);
    across = none;
  }
  links->flags |= led || across.end < down.start ? kGapsSayAcross
                  : down.end < across.start      ? kGapsSayDown
                                                 : 0;
}

static inline struct TessOclLinks LinksOf(const struct NeighbourJob* job, int self, int turns) {
  const int count = job->count;
  const int reach = ReachOf(job, job->blobs[self].box);
  struct TessOclLinks links = {{count, count, count, count}, 0};
  SearchStrip(job, self, 0, reach, &turns, &links);
  SearchStrip(job, self, 1, reach, &turns, &links);
  if (links.flags & TESSOCL_IS_RULE) {
    CutLinks(count, 0, &links);
    CutLinks(count, 1, &links);
  }
  if (job->search.steps & TESSOCL_CUT_LINKS) {
    JudgeGaps(job, self, &links);
  }
  links.flags |= turns < 0 ? kUnfinished : 0;
  return links;
}

// From how many blobs lie within three links, and how many of those suggest each direction. It
// takes four to rule one out, by more than two to one.
static inline int FlowsByVote(int voters, int across, int down) {
  return (voters > 0 && (voters < 4 || down <= 2 * across) ? TESSOCL_ACROSS : 0) |
         (voters > 0 && (voters < 4 || across <= 2 * down) ? TESSOCL_DOWN : 0);
}

#ifdef __OPENCL_VERSION__

struct NeighbourParameters {
  struct TessOclNeighbourSearch search;
  struct TessOclGrid cells;
};

kernel void link_blobs(LAUNCH, uint items, global const uint* arrays, int most_turns,
                       global struct TessOclLinks* links) {
  const uint self = item_number(first_group);
  if (self < items) {
    global const struct NeighbourParameters* const parameters = PARAMETERS(NeighbourParameters);
    const struct NeighbourJob job = {parameters->search,
                                     CellsOf(parameters->cells, FIRSTS, ENTRIES),
                                     RECORDS(TessOclBlob), items};
    links[self] = LinksOf(&job, self, most_turns);
  }
  reach_end(tally, turns);
}

kernel void vote_on_flows(LAUNCH, uint items, global const uint* arrays,
                          global const struct TessOclLinks* links,
                          global struct TessOclLinks* results) {
  const uint self = item_number(first_group);
  if (self < items) {
    global const struct TessOclBlob* const blobs = RECORDS(TessOclBlob);
    // The blob itself votes only if a link leads back to it.
    int met[1 + 4 + 16 + 64];
    int size = 1;
    int across = 0;
    int down = 0;
    met[0] = self;
    for (int step = 0, spent = 0; step < 3; ++step) {
      for (const int rim = size; spent < rim; ++spent) {
        for (int side = 0; side < 4; ++side) {
          const uint next = links[met[spent]].to[side];
          int known = next >= items;
          for (int i = 1; i < size; ++i) {
            known |= met[i] == next;
          }
          if (!known) {
            met[size++] = next;
            across += (links[next].flags & kGapsSayAcross) != 0;
            down += (links[next].flags & kGapsSayDown) != 0;
          }
        }
      }
    }
    const int by_shape = blobs[self].flags & (TESSOCL_ACROSS | TESSOCL_DOWN);
    struct TessOclLinks own = links[self];
    own.flags |= by_shape != 0 ? by_shape : FlowsByVote(size - 1, across, down);
    results[self] = own;
  }
  reach_end(tally, turns);
}

#endif
