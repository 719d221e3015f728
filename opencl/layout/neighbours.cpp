// SPDX-License-Identifier: Apache-2.0
//
// The stage "neighbours": each blob's neighbours, and from them the directions of its text.

#include <array>
#include <climits>
#include <utility>

#include "layout/box_cells.h"
#include "layout/vector_routines.h"
#include "oclkernels/embedded.h"

namespace tessocl {
namespace boxes {
namespace {

// NOLINTNEXTLINE(clang-diagnostic-keyword-macro): OpenCL's has 64 bits on every system.
#define long int64_t
#include "oclkernels/neighbours.cl"
#undef long

constexpr int kFlows = TESSOCL_ACROSS | TESSOCL_DOWN;

// About one and a half blobs to a cell, unless that is far from Tesseract's own size.
TessOclGrid CellsFor(const TessOclGrid& grid, int count) {
  const double side = grid.cell_size * std::sqrt(1.5 * grid.columns * grid.rows / max(count, 1));
  const int size = static_cast<int>(clamp(side, grid.cell_size / 2.0 + 1, 2.0 * grid.cell_size));
  const auto cells = [&](int own) {
    return static_cast<int>(int64_t{own} * grid.cell_size / size);
  };
  return {size, grid.left, grid.bottom, min(cells(grid.columns) + 1, 65535),
          min(cells(grid.rows) + 1, 65535)};
}

struct Job {
  explicit Job(Call& call)
      : blobs(call, "blobs"),
        search(Checked(OnlyRecord<TessOclNeighbourSearch>(call, "search"))),
        lists(CellsFor(search.grid, blobs.count), &blobs.data->box, sizeof(TessOclBlob),
              blobs.count, true),
        view{search, lists.view(), blobs.data, blobs.count},
        links(blobs.count) {}

  TessOclNeighbourSearch Checked(const TessOclNeighbourSearch& given) const {
    CheckGrid(given.grid);
    // In this range the kernels' fixed point holds a width exactly.
    const auto fits = [](float width) {
      return (width == 0) | ((width >= 0x1p-9F) & (width < 0x1p20F));
    };
    bool proper = blobs.count > 0;
    for (const TessOclBlob& blob : blobs) {
      proper &= IsProper(blob.box) & fits(blob.strokes[0]) & fits(blob.strokes[1]) &
                fits(blob.strokes[2]);
    }
    Require(proper, "a blob is out of range");
    return given;
  }

  const Records<TessOclBlob> blobs;
  const TessOclNeighbourSearch search;
  const CellLists lists;
  const NeighbourJob view;
  std::vector<TessOclLinks> links;
};

// The links as a graph, with one more blob that stands for none. Each blob has a vote, which is one
// of the two flows or 0.
class Graph {
 public:
  explicit Graph(std::vector<TessOclLinks>& links)
      : links_(links),
        count_(static_cast<int>(links.size())),
        votes_(count_ + 1),
        met_(count_ + 1) {
    links_.push_back({{count_, count_, count_, count_}, 0});
  }
  ~Graph() { links_.pop_back(); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // What the kernel vote_on_flows does.
  void VoteOnFlows(const TessOclBlob* blobs) {
    for (int blob = 0; blob < count_; ++blob) {
      votes_[blob] = (links_[blob].flags & kGapsSayAcross ? TESSOCL_ACROSS : 0) |
                     (links_[blob].flags & kGapsSayDown ? TESSOCL_DOWN : 0);
    }
    std::vector<uint8_t> near(count_ + 1);
    for (int blob = 0; blob < count_; ++blob) {
      near[blob] = VotesWithinTwo(blob);
    }
    for (int blob = 0; blob < count_; ++blob) {
      int flows = blobs[blob].flags & kFlows;
      if (flows == 0) {
        const int kinds = near[blob] | AnyOf(near, blob);
        // If all agree, only the least number of voters matters.
        const Tally tally = Count(blob, 3, kinds == kFlows ? INT_MAX : 4);
        flows = kinds == kFlows
                    ? FlowsByVote(tally.voters, tally.across, tally.down)
                    : FlowsByVote(tally.voters, kinds & TESSOCL_ACROSS, kinds & TESSOCL_DOWN);
      }
      links_[blob].flags = (links_[blob].flags & ~kFlows) | flows;
    }
  }

  // In turn, each blob follows the majority of those within two links that have one direction. The
  // first round is for blobs that have both.
  void Smooth() {
    for (int blob = 0; blob < count_; ++blob) {
      const int flows = links_[blob].flags & kFlows;
      votes_[blob] = flows == kFlows ? 0 : flows;
    }
    for (int round = 0; round < 3; ++round) {
      for (int blob = 0; blob < count_; ++blob) {
        if (round == 0 && (links_[blob].flags & kFlows) != kFlows) {
          continue;
        }
        int vote = VotesWithinTwo(blob);
        if (vote == kFlows) {
          const Tally tally = Count(blob, 2, INT_MAX);
          vote = (tally.across > tally.down ? TESSOCL_ACROSS : 0) |
                 (tally.down > tally.across ? TESSOCL_DOWN : 0);
        }
        if (vote != 0 && vote != votes_[blob]) {
          votes_[blob] = vote;
          links_[blob].flags = (links_[blob].flags & ~kFlows) | vote;
        }
      }
    }
  }

 private:
  struct Tally {
    int voters;
    int across;
    int down;
  };

  int AnyOf(const std::vector<uint8_t>& votes, int blob) const {
    const int* const to = links_[blob].to;
    return votes[to[0]] | votes[to[1]] | votes[to[2]] | votes[to[3]];
  }

  int VotesWithinTwo(int blob) const {
    const int* const to = links_[blob].to;
    return AnyOf(votes_, blob) | AnyOf(votes_, to[0]) | AnyOf(votes_, to[1]) |
           AnyOf(votes_, to[2]) | AnyOf(votes_, to[3]);
  }

  // Of the blobs within so many links. It may stop once it has `enough`.
  Tally Count(int centre, int steps, int enough) {
    std::array<int, 1 + 4 + 16 + 64 + 1> members;  // NOLINT(*-member-init): it is filled as needed.
    members[0] = centre;
    met_[count_] = ++searches_;
    int size = 1;
    for (int spent = 0; steps > 0 && size <= enough; --steps) {
      for (const int rim = size; spent < rim; ++spent) {
        for (const int next : links_[members[spent]].to) {
          members[size] = next;
          size += std::exchange(met_[next], searches_) != searches_ ? 1 : 0;
        }
      }
    }
    int across = 0;
    int down = 0;
    for (int i = 1; i < size; ++i) {
      across += votes_[members[i]] & TESSOCL_ACROSS;
      down += votes_[members[i]] & TESSOCL_DOWN;
    }
    return {size - 1, across / TESSOCL_ACROSS, down / TESSOCL_DOWN};
  }

  std::vector<TessOclLinks>& links_;
  const int count_;
  std::vector<uint8_t> votes_;
  std::vector<int> met_;  // By which search.
  int searches_ = 0;
};

// The smoothing works in place, so it is the host's in either form.
void Finish(Job& job, Call& call, bool voted) {
  if ((job.search.steps & TESSOCL_FIND_FLOWS) != 0) {
    Graph graph(job.links);
    if (!voted) {
      graph.VoteOnFlows(job.blobs.data);
    }
    graph.Smooth();
  }
  auto* result = MakeRecords<TessOclLinks>(call, "links", TESSOCL_INTS, job.links.size());
  for (TessOclLinks links : job.links) {
    links.flags &= kGapsSayAcross - 1;
    *result++ = links;
  }
}

[[gnu::noinline]] void Link(Job& job, int blob) {
  job.links[blob] = LinksOf(&job.view, blob, INT_MAX);
}

// Links blobs that follow each other in a row of cells by one search.
class Groups {
 public:
  Groups(Job& job, const LayoutRoutines& routines)
      : job_(job),
        routines_(routines),
        own_(job.links.size() + 1),
        candidates_(own_.size()),
        scratch_(own_.size()) {
    const auto known = [](float width) { return width != 0 ? width : NAN; };
    const auto exactly = [](int coordinate) { return static_cast<float>(coordinate); };
    shapes_.reserve(job.blobs.count);
    for (const TessOclBlob& blob : job.blobs) {
      const TessOclBox box = blob.box;
      shapes_.push_back({{exactly(box.left), exactly(box.bottom)},
                         {exactly(box.right), exactly(box.top)},
                         exactly((box.left + box.right) / 2),
                         {known(blob.strokes[0]), known(blob.strokes[1]), blob.strokes[2]}});
    }
  }

  void LinkAll() {
    const BoxCells& cells = job_.view.cells;
    for (int row = 0; row < cells.grid.rows; ++row) {
      const int count = ListIn({0, row, cells.grid.columns - 1, row}, kLowestCell, own_);
      std::for_each_n(own_.begin(), count, [this](int blob) { Add(blob); });
      Flush();
    }
  }

 private:
  // A larger blob would widen the search for the others, and so would a longer gap.
  static constexpr int kMostCells = 4;

  struct Area {
    int left;
    int bottom;
    int right;
    int top;
  };

  // Each blob in a range of cells, once. In its lowest row, only those whose entries have that
  // flag.
  int ListIn(Area range, int flag, std::vector<int32_t>& list) const {
    const BoxCells& cells = job_.view.cells;
    int32_t* next = list.data();
    for (int row = range.bottom; row <= range.top; ++row, flag = kLowestCell) {
      const int second = FirstIn(&cells, range.left + 1, row);
      const int end = FirstIn(&cells, range.right + 1, row);
      for (int at = FirstIn(&cells, range.left, row); at < end; ++at) {
        const int tag = cells.entries[at].tag;
        *next = tag >> kTagShift;
        next += (~tag & (flag | (at >= second ? kLeftmostCell : 0))) == 0 ? 1 : 0;
      }
    }
    return static_cast<int>(next - list.data());
  }

  void Add(int number) {
    const TessOclBlob& blob = job_.blobs.data[number];
    const TessOclBox box = blob.box;
    const int reach = ReachOf(&job_.view, box);
    const int longest = kMostCells * job_.view.cells.grid.cell_size;
    const Area own = {box.left - reach, box.bottom - reach, box.right + reach, box.top + reach};
    if (max(box.right - box.left, box.top - box.bottom) > longest || MayBeRule(&job_.view, box) ||
        min(own.left, own.bottom) < INT16_MIN || max(own.right, own.top) > INT16_MAX) {
      return Link(job_, number);
    }
    if (group_.size == BlobGroup::kMost || own.left > area_.right + longest) {
      Flush();
    }
    area_ = {min(area_.left, own.left), min(area_.bottom, own.bottom), max(area_.right, own.right),
             max(area_.top, own.top)};
    group_.numbers[group_.size] = number;
    group_.reaches[group_.size] = static_cast<float>(reach);
    group_.left_rules[group_.size] = blob.left_rule;
    group_.right_rules[group_.size++] = blob.right_rule;
  }

  void Flush() {
    if (group_.size == 0) {
      return;
    }
    const BoxCells& cells = job_.view.cells;
    const auto fill_up = [&](auto& values) {
      std::fill(values.begin() + group_.size, values.end(), values[0]);
    };
    fill_up(group_.numbers);
    fill_up(group_.reaches);
    fill_up(group_.left_rules);
    fill_up(group_.right_rules);
    group_.candidates = candidates_.data();
    group_.candidate_count = ListIn({ColumnAt(&cells, area_.left), RowAt(&cells, area_.bottom),
                                     ColumnAt(&cells, area_.right), RowAt(&cells, area_.top)},
                                    0, candidates_);
    const uint32_t undecided = routines_.link_group(
        {shapes_.data(), job_.blobs.count, (job_.search.steps & TESSOCL_FOR_LEADERS) != 0,
         scratch_.data(), job_.links.data()},
        group_);
    for (size_t i = 0; i < group_.size; ++i) {
      const int blob = group_.numbers[i];
      if ((undecided >> i & 1) != 0) {
        Link(job_, blob);
      } else if ((job_.search.steps & TESSOCL_CUT_LINKS) != 0) {
        JudgeGaps(&job_.view, blob, &job_.links[blob]);
      }
    }
    group_.size = 0;
    area_ = kNowhere;
  }

  static constexpr Area kNowhere = {INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};

  Job& job_;
  const LayoutRoutines& routines_;
  std::vector<BlobShape> shapes_;
  std::vector<int32_t> own_;
  std::vector<int32_t> candidates_;
  std::vector<int32_t> scratch_;
  BlobGroup group_{};
  Area area_ = kNowhere;  // All that the group's blobs reach.
};

void WithRoutines(Call& call, const LayoutRoutines* routines) {
  Job job(call);
  if (routines != nullptr) {
    Groups(job, *routines).LinkAll();
  } else {
    for (int blob = 0; blob < job.blobs.count; ++blob) {
      Link(job, blob);
    }
  }
  Finish(job, call, false);
}

void Native(Call& call) {
  WithRoutines(call, nullptr);
}

void Run(StageWork& work) {
  Job job(work.call);
  Lane& lane = work.lane;
  const int count = job.blobs.count;
  const struct {
    TessOclNeighbourSearch search;
    TessOclGrid cells;
  } parameters = {job.search, job.view.cells.grid};
  const Buffer arrays = job.lists.Upload(lane, {&parameters, sizeof parameters}, job.blobs.bytes());
  Buffer links = lane.Temporary(BytesOf(job.links).size);
  lane.RunItems(work.Kernel("link_blobs"), count, 4000, {arrays, kMostTurns, links});
  if ((job.search.steps & TESSOCL_FIND_FLOWS) != 0) {
    const Buffer plain = std::exchange(links, lane.Temporary(BytesOf(job.links).size));
    lane.RunItems(work.Kernel("vote_on_flows"), count, 1000, {arrays, plain, links});
  }
  lane.Download(links, 0, {MutableBytesOf(job.links)});
  bool voted = true;
  for (int blob = 0; blob < count; ++blob) {
    if (const TessOclLinks& found = job.links[blob]; (found.flags & kUnfinished) != 0) {
      Link(job, blob);
      voted = false;
    } else if (std::any_of(found.to, found.to + 4,
                           [&](uint to) { return to > job.links.size(); })) {
      throw WrongResult("the device has linked a blob to one that does not exist");
    }
  }
  Finish(job, work.call, voted);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const bool control = purpose == SamplePurpose::kControl;
  const int cells = control ? 3 : 5 + below(30);
  const TessOclGrid grid = {8 + below(20), -below(50), -below(50), cells, cells};
  // The largest have blobs on which a work-item gives up.
  const int count = control ? 8 : seed % 10 == 9 ? 1500 : 1 + below(cells * cells);
  std::vector<TessOclBlob> blobs;
  for (const TessOclBox& box : SampleBoxes(random, grid, count)) {
    const auto stroke = [&] { return below(3) == 0 ? 0 : static_cast<float>(8 + below(40)) / 7; };
    blobs.push_back({box,
                     static_cast<int16_t>(box.left - below(200)),
                     static_cast<int16_t>(box.right + below(200)),
                     below(20) == 0 ? 1 << below(4) : 0,
                     {stroke(), stroke(), stroke()}});
  }
  const int steps = control ? TESSOCL_FIND_RULES | TESSOCL_CUT_LINKS | TESSOCL_FIND_FLOWS
                            : 15 - static_cast<int>(seed % 16);
  sample.AddInput("search", TESSOCL_INTS, std::vector<TessOclNeighbourSearch>{{grid, steps}});
  sample.AddInput("blobs", TESSOCL_INTS, blobs);
  sample.AddResult("links", TESSOCL_INTS);
}

}  // namespace
}  // namespace boxes

extern const ArrayStage kNeighbours = {{"neighbours", false, nullptr, 9e-6},
                                       boxes::Native,
                                       boxes::Sample,
                                       boxes::Run,
                                       {kernels::kBlobs, kernels::kBoxCells, kernels::kNeighbours},
                                       boxes::WithRoutines};

}  // namespace tessocl
