// SPDX-License-Identifier: Apache-2.0
//
// Groups outlines into blobs, with the results of Tesseract's outlines_to_blobs. That tests pairs
// of outlines for containment. Here the outlines are a tree, which is known from each one's left
// neighbour, and the rest follows from sums over subtrees:
//
// - Outlines have a rank: by the 16-pixel cell of their lower left corner, with the page's bottom
//   row first, and within a cell by their last edge.
// - Blobs, and the outlines in one, come by the lowest rank in their subtree.
// - An outline that holds too much is a rejected blob alone, and each child begins a blob.

#include <cmath>
#include <numeric>

#include "layout/outlines.h"

namespace tessocl::shapes {
namespace {

constexpr int kCell = 16;  // BUCKETSIZE
constexpr int kNone = -1;
constexpr int kUnknown = -2;

struct Node : Traced {
  int FirstEdge() const { return box.top * (TESSOCL_MAX_SIDE + 1) + start_x; }
  int BoxArea() const { return (box.right - box.left) * (box.bottom - box.top); }

  size_t steps;
  int parent = kUnknown;
  int rank = 0;
  int place = kNone;
};

void Expect(bool condition) {
  if (!condition) {
    throw WrongResult("the device's outlines are those of no page");
  }
}

// Leaves each record's index in its first word.
std::vector<Node> ReadNodes(Tracing& tracing, Extent page) {
  std::vector<Node> nodes;
  nodes.reserve(tracing.size() / (kTracedWords + 1));
  for (size_t at = 0; at < tracing.size();) {
    Expect(at + kTracedWords < tracing.size());
    Traced traced{};
    std::memcpy(&traced, &tracing[at], sizeof traced);
    const Box& box = traced.box;
    Expect(0 <= box.left && box.left <= traced.start_x && traced.start_x < box.right &&
           box.right <= page.width && 0 <= box.top && box.top < box.bottom &&
           box.bottom <= page.height && traced.length >= kShortestOutline &&
           traced.length <= kLongestOutline && traced.area != INT32_MIN);
    tracing[at] = nodes.size();
    nodes.push_back({traced, at + kTracedWords});
    at += kTracedWords + StepWords(traced.length);
    Expect(at <= tracing.size());
  }
  return nodes;
}

// The left neighbour is the parent if the way from it leads through its inside, and else a sibling.
void FindParents(const Tracing& tracing, std::vector<Node>& nodes) {
  for (Node& node : nodes) {
    if (node.beside < 0) {
      node.parent = kNone;
      continue;
    }
    const bool through_black = node.beside % 2 != 0;
    const size_t offset = node.beside / 2;
    Expect(offset < tracing.size() && tracing[offset] < nodes.size());
    node.beside = static_cast<int>(tracing[offset]);
    Expect(nodes[node.beside].FirstEdge() < node.FirstEdge());
    node.parent = through_black == (nodes[node.beside].area > 0) ? node.beside : kUnknown;
  }
  for (Node& node : nodes) {
    const Node* known = &node;
    while (known->parent == kUnknown) {
      known = &nodes[known->beside];
    }
    for (Node* sibling = &node; sibling != known; sibling = &nodes[sibling->beside]) {
      sibling->parent = known->parent;
    }
  }
}

template <typename Key>
std::vector<int> SortedByCell(const std::vector<int>& order, int side, const Key& key) {
  std::vector<int> starts(side / kCell + 2);
  for (const int index : order) {
    ++starts[key(index) / kCell + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> sorted(order.size());
  for (const int index : order) {
    sorted[starts[key(index) / kCell]++] = index;
  }
  return sorted;
}

std::vector<int> ByRank(const std::vector<Node>& nodes, Extent page) {
  const auto x = [&](int index) { return nodes[index].box.left; };
  const auto y = [&](int index) { return page.height - nodes[index].box.bottom; };
  std::vector<int> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  order = SortedByCell(SortedByCell(order, page.width, x), page.height, y);
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::find_if(first + 1, order.end(), [&](int index) {
      return x(index) / kCell != x(*first) / kCell || y(index) / kCell != y(*first) / kCell;
    });
    std::sort(first, end, [&](int a, int b) { return nodes[a].last_edge < nodes[b].last_edge; });
    first = end;
  }
  return order;
}

// The nodes in the order of the result, in which parents come first.
std::vector<Node> InOrder(std::vector<Node> nodes, Extent page) {
  std::vector<Node> ordered;
  ordered.reserve(nodes.size());
  const std::vector<int> ranked = ByRank(nodes, page);
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    nodes[ranked[rank]].rank = static_cast<int>(rank);
  }
  std::vector<int> waiting;
  for (const int index : ranked) {
    for (int up = index; up != kNone && nodes[up].place == kNone; up = nodes[up].parent) {
      waiting.push_back(up);
    }
    for (; !waiting.empty(); waiting.pop_back()) {
      Node& node = nodes[waiting.back()];
      node.place = static_cast<int>(ordered.size());
      ordered.push_back(node);
      ordered.back().parent = node.parent == kNone ? kNone : nodes[node.parent].place;
    }
  }
  return ordered;
}

// What lies within an outline, at any depth: its members.
struct Contents {
  int members = 0;
  int first = kNone;             // The member of the lowest rank.
  int holders_rank = INT32_MAX;  // The lowest of the members that have members.
  int last_child = kNone;
  int sibling_before = kNone;
  bool has_thin = false;
  bool has_frame = false;  // A member is nearly a box, and holds something thin.
  bool misnested = false;  // An outline between two was too long.
  int64_t area = 0;
  // Sums over the members: of their glance, and of their members with those ones' glances.
  int64_t glances = 0;
  int64_t burdens = 0;
  // What Tesseract counts within this outline when it looks no further than for a second member.
  int glance = 0;
};

// OL_BUCKETS::count_children rejects a frame around something thin, and an outline whose count is
// over the limit. Each member counts 1. Those of the first `limit - weight` ranks also count their
// burden `weight` times, and later ones their glance.
class Judge {
 public:
  Judge(const std::vector<Node>& nodes, const NestingRules& rules)
      : nodes_(nodes), rules_(rules), contents_(nodes.size()) {
    for (int index = static_cast<int>(nodes.size()); index-- > 0;) {
      Contents& own = contents_[index];
      own.area += nodes[index].area;
      if (own.members > 0) {
        const int inner = contents_[own.first].glance;
        own.glance = 1 + (inner > 0 ? inner : own.members > 1 || IsFrame(index));
      }
      if (nodes[index].parent != kNone) {
        AddToParent(index);
      }
    }
  }

  const Contents& contents(int index) const { return contents_[index]; }

  bool Rejects(int index) const {
    const Contents& own = contents_[index];
    const int early = rules_.limit - rules_.weight;
    if (own.members == 0 || own.members > rules_.limit || IsFrame(index)) {
      return own.members > 0;
    }
    if (own.members <= early) {
      return own.has_frame || own.members + rules_.weight * own.burdens > rules_.limit;
    }
    // So many leave no room for any early member's burden.
    return CountBelow(index, own.holders_rank) < early || own.members + own.glances > rules_.limit;
  }

 private:
  bool IsFrame(int index) const {
    const Node& node = nodes_[index];
    // Tesseract compares these as floats.
    return contents_[index].has_thin && static_cast<float>(std::abs(node.area)) >=
                                            static_cast<float>(node.BoxArea() * rules_.boxy_from);
  }

  void AddToParent(int index) {
    const Node& node = nodes_[index];
    Contents& own = contents_[index];
    Contents& outer = contents_[node.parent];
    for (const int member : {index, own.first}) {
      if (member != kNone &&
          (outer.first == kNone || nodes_[member].rank < nodes_[outer.first].rank)) {
        outer.first = member;
      }
    }
    if (own.members > 0) {
      outer.holders_rank = std::min({outer.holders_rank, own.holders_rank, node.rank});
    }
    own.sibling_before = outer.last_child;
    outer.last_child = index;
    outer.members += 1 + own.members;
    outer.has_thin |= own.has_thin || std::abs(node.area) < node.BoxArea() * rules_.thin_below;
    outer.has_frame |= own.has_frame || IsFrame(index);
    outer.misnested |= own.misnested || (node.area > 0) == (nodes_[node.parent].area > 0);
    outer.area += own.area;
    outer.glances += own.glance + own.glances;
    outer.burdens += own.members + own.glances + own.burdens;
  }

  int CountBelow(int index, int rank) const {
    int count = 0;
    for (int child = contents_[index].last_child; child != kNone;
         child = contents_[child].sibling_before) {
      count += static_cast<int>(nodes_[child].rank < rank) + CountBelow(child, rank);
    }
    return count;
  }

  const std::vector<Node>& nodes_;
  const NestingRules rules_;
  std::vector<Contents> contents_;
};

}  // namespace

Blobs Nest(Tracing tracing, Extent page, const NestingRules& rules) {
  std::vector<Node> nodes = ReadNodes(tracing, page);
  FindParents(tracing, nodes);
  nodes = InOrder(std::move(nodes), page);
  const Judge judge(nodes, rules);

  Blobs result;
  result.outlines.reserve(nodes.size());
  result.steps.reserve(tracing.size() - nodes.size() * kTracedWords);
  std::vector<bool> rejected(nodes.size());
  for (const Node& node : nodes) {
    const bool outermost = node.parent == kNone || rejected[node.parent];
    result.outlines.push_back(
        {node.box, node.start_x, node.length, outermost ? kNone : node.parent});
    const uint32_t* const steps = &tracing[node.steps];
    result.steps.insert(result.steps.end(), steps, steps + StepWords(node.length));
    if (outermost) {
      const bool alone = rejected[node.place] = judge.Rejects(node.place);
      const Contents& contents = judge.contents(node.place);
      Require(alone || !contents.misnested, "a blob has an outline that is too long");
      result.blobs.push_back(
          {alone ? node.area : static_cast<int32_t>(contents.area), alone, 0, 0});
      result.boxes.push_back(node.box);
    }
  }
  return result;
}

}  // namespace tessocl::shapes
