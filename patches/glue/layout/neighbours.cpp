// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <cmath>

#include "alignedblob.h"
#include "layout/neighbours_hook.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using namespace tesseract;  // Most of the names here are its.
using tesseract::BLOBNBOX;  // One of its headers declares another.

// A sum of votes holds both counts.
constexpr int kAcross = 1;
constexpr int kDown = 1 << 8;

bool Differ(int a, int b, int factor) {
  return std::max(a, b) > factor * std::min(a, b);
}

// A box as seen when looking to that side: `front` grows that way.
struct View {
  int front, low, high, depth, breadth;
};

template <BlobNeighbourDir kSide>
View ViewOf(const TBOX& box, int width, int height) {
  if (kSide == BND_LEFT || kSide == BND_RIGHT) {
    return {kSide == BND_LEFT ? -box.left() : box.right(), box.bottom(), box.top(), width, height};
  }
  return {kSide == BND_BELOW ? -box.bottom() : box.top(), box.left(), box.right(), height, width};
}

// Follows CountNeighbourGaps.
int VoteByGaps(const BLOBNBOX& blob) {
  int least_across = 0;
  int most_across = 0;
  int least_down = 0;
  int most_down = 0;
  blob.MinMaxGapsClipped(&least_across, &most_across, &least_down, &most_down);
  if (most_across < least_down || blob.leader_on_left() || blob.leader_on_right()) {
    return kAcross;
  }
  return most_down < least_across ? kDown : 0;
}

void SetFlow(BLOBNBOX& blob, bool across, bool down) {
  blob.set_horz_possible(across);
  blob.set_vert_possible(down);
}

// The blobs within some steps of one, from neighbour to neighbour.
class Neighbourhood {
 public:
  explicit Neighbourhood(const std::vector<std::array<int, BND_COUNT>>& links)
      : links_(links), last_met_by_(links.size() + 1, -1) {}

  void Start(int centre) {
    centre_ = last_met_by_.back() = centre;
    size_ = spent_ = 0;
    Meet(centre);
  }

  void Widen() {
    for (const int rim = size_; spent_ < rim; ++spent_) {
      Meet(members_[spent_]);
    }
  }

  const int* begin() const { return members_.data(); }
  const int* end() const { return members_.data() + size_; }
  int size() const { return size_; }

 private:
  void Meet(int blob) {
    int size = size_;
    for (const int neighbour : links_[blob]) {
      members_[size] = neighbour;
      size += last_met_by_[neighbour] != centre_ ? 1 : 0;
      last_met_by_[neighbour] = centre_;
    }
    size_ = size;
  }

  const std::vector<std::array<int, BND_COUNT>>& links_;
  std::vector<int> last_met_by_;
  std::array<int, 4 + 16 + 64 + 1> members_{};
  int centre_ = 0;
  int size_ = 0;
  int spent_ = 0;
};

int SumOfVotes(const std::vector<int>& votes, const int* begin, const int* end) {
  int sum = 0;
  std::for_each(begin, end, [&](int blob) { sum += votes[blob]; });
  return sum;
}

}  // namespace

Neighbours::Neighbours(const GridBase& grid, BLOBNBOX_CLIST* cells, const Rules& rules)
    : grid_(grid, cells, TESSOCL_SHORTCUT("hooks/neighbours").On()),
      cell_size_(grid.gridsize()),
      rules_(rules),
      links_(size()) {}

// Follows StrokeWidth::FindGoodNeighbour. Returns whether the blob looks like a rule among text.
template <BlobNeighbourDir kSide>
bool Neighbours::FindOnSide(int index, int reach, bool leaders) {
  const auto& [box, stock] = grid_.blobs()[index];
  const View own = ViewOf<kSide>(box, box.right() - box.left(), box.top() - box.bottom());
  const int own_longer = std::max(own.depth, own.breadth);
  const int trap_above = std::min(own.depth, own.breadth) * rules_.trap_shortest;
  const int trap_below = own_longer / rules_.trap_longest;
  TBOX area = box;
  area.set_left(box.left() - (kSide == BND_LEFT ? reach : 0));
  area.set_right(box.right() + (kSide == BND_RIGHT ? reach : 0));
  area.set_bottom(box.bottom() - (kSide == BND_BELOW ? reach : 0));
  area.set_top(box.top() + (kSide == BND_ABOVE ? reach : 0));

  int best = static_cast<int>(size());
  bool best_is_alike = false;
  // The best one's goodness as a fraction. Its terms are small enough for a double to order alike.
  int64_t best_gain = 0;
  int64_t best_distance = 1;
  int trapped = 0;
  for (auto [at, end] = grid_.Search(area); at != end; ++at) {
    const auto& [other_box, other_stock] = grid_.blobs()[*at];
    const View other = ViewOf<kSide>(other_box, other_box.width(), other_box.height());
    const int middle = (other_box.left() + other_box.right()) / 2;
    const int longer = std::max(other.depth, other.breadth);
    const int shared = std::min(own.high, other.high) - std::max(own.low, other.low);
    const int gap = other.front - own.front - other.depth;
    const int distance = std::max(gap, 1);
    const bool lies_flat = shared == other.breadth && other.depth > other.breadth;
    const int in_column =
        All(*at != index, middle >= stock->left_rule(), middle <= stock->right_rule());
    trapped |=
        All(in_column, std::min(other.depth, other.breadth) > trap_above, longer < trap_below);
    const int contends = All(in_column, other.front > own.front, -gap <= shared,
                             2 * best_distance * shared > best_gain * distance,
                             (lies_flat ? other.depth : shared) >= (leaders ? 1 : own.breadth / 3));
    if (contends == 0 || (Differ(longer, own_longer, 5) && Differ(other.breadth, own.breadth, 2))) {
      continue;
    }
    const bool alike =
        shared >= (leaders ? 1 : own.breadth / 2) &&
        !(Differ(own.depth, other.depth, 2) && Differ(own.breadth, other.breadth, 2)) &&
        stock->MatchingStrokeWidth(*other_stock, rules_.stroke_fraction, rules_.stroke_tolerance);
    if (const int gain = alike ? 2 * shared : shared; gain * best_distance > best_gain * distance) {
      best = *at;
      best_is_alike = alike;
      best_gain = gain;
      best_distance = distance;
    }
  }
  links_[index][kSide] = best;
  stock->set_neighbour(kSide, best_gain > 0 ? grid_.blobs()[best].stock : nullptr, best_is_alike);
  return trapped != 0;
}

bool Neighbours::Find(Kind kind) {
  if (!grid_.regular() || textord_debug_tabfind > 0 ||
      !TESSOCL_SHORTCUT("hooks/neighbours").Take()) {
    return false;
  }
  const bool leaders = kind == Kind::kLeaders;
  for (int index = 0; index < static_cast<int>(size()); ++index) {
    const auto& [box, stock] = grid_.blobs()[index];
    const double side = std::sqrt((box.right() - box.left()) * (box.top() - box.bottom()));
    const int reach = std::max(static_cast<int>(side * rules_.reach), cell_size_);
    const std::array<bool, BND_COUNT> trapped = {
        FindOnSide<BND_LEFT>(index, reach, leaders), FindOnSide<BND_RIGHT>(index, reach, leaders),
        FindOnSide<BND_BELOW>(index, reach, leaders), FindOnSide<BND_ABOVE>(index, reach, leaders)};
    if (kind == Kind::kTextOrRules && trapped != std::array<bool, BND_COUNT>{}) {
      stock->ClearNeighbours();
      stock->set_region_type(box.width() > box.height() ? BRT_HLINE : BRT_VLINE);
    }
  }
  return true;
}

void Neighbours::FindFlows(bool only_horizontal, bool only_vertical,
                           const std::function<void(BLOBNBOX*)>& simplify) {
  const int count = static_cast<int>(size());
  std::vector<int> gap_votes(count);
  for (int index = 0; index < count; ++index) {
    BLOBNBOX* const blob = grid_.blobs()[index].stock;
    simplify(blob);
    for (int side = 0; side < BND_COUNT; ++side) {
      const bool cut = blob->neighbour(static_cast<BlobNeighbourDir>(side)) == nullptr;
      links_[index][side] = cut ? count : links_[index][side];
    }
    gap_votes[index] = VoteByGaps(*blob);
  }
  // With one direction, smoothing has nothing to change.
  if (only_horizontal || only_vertical) {
    for (const FlatGrid::Blob& blob : grid_.blobs()) {
      SetFlow(*blob.stock, !only_vertical, only_vertical);
    }
    return;
  }

  // Follows StrokeWidth::SetNeighbourFlows.
  Neighbourhood around(links_);
  std::vector<int> near;
  std::vector<size_t> first_near = {0};
  std::vector<int> votes(count);
  for (int index = 0; index < count; ++index) {
    BLOBNBOX& blob = *grid_.blobs()[index].stock;
    around.Start(index);
    around.Widen();
    near.insert(near.end(), around.begin(), around.end());
    first_near.push_back(near.size());
    if (!blob.DefiniteIndividualFlow()) {
      around.Widen();
      const int sum = around.size() > rules_.too_few_to_vote
                          ? SumOfVotes(gap_votes, around.begin(), around.end())
                          : 0;
      SetFlow(blob, around.size() > 0 && sum / kDown <= 2 * (sum % kDown),
              around.size() > 0 && sum % kDown <= 2 * (sum / kDown));
    }
    votes[index] =
        (blob.UniquelyHorizontal() ? kAcross : 0) + (blob.UniquelyVertical() ? kDown : 0);
  }

  // Follows StrokeWidth::SmoothNeighbourTypes. The first pass is for the undecided alone.
  for (int pass = 0; pass < 3; ++pass) {
    for (const int index : grid_.order()) {
      BLOBNBOX& blob = *grid_.blobs()[index].stock;
      if (pass == 0 && (votes[index] != 0 || !blob.horz_possible())) {
        continue;
      }
      const int sum =
          SumOfVotes(votes, near.data() + first_near[index], near.data() + first_near[index + 1]);
      const int vote = sum % kDown > sum / kDown ? kAcross : kDown;
      if (sum % kDown != sum / kDown && vote != votes[index]) {
        votes[index] = vote;
        SetFlow(blob, vote == kAcross, vote == kDown);
      }
    }
  }
}

}  // namespace tessocl::glue
