// SPDX-License-Identifier: Apache-2.0

#include "training/batch.h"

#include <algorithm>

#include "runtime/errors.h"

namespace tessocl::training {
namespace {

template <typename Value>
std::vector<Value> Chosen(const std::vector<Value>& values, const std::vector<size_t>& places) {
  std::vector<Value> chosen(places.size());
  std::transform(places.begin(), places.end(), chosen.begin(),
                 [&](size_t place) { return values[place]; });
  return chosen;
}

}  // namespace

Batch::Batch(const Plan& plan, Arena& arena, std::vector<NetworkLine>& lines)
    : plan_(plan), arena_(arena) {
  for (NetworkLine& line : lines) {
    line.done = plan.model().Takes(line) ? 1 : 0;
    widths_.push_back(line.done != 0 ? line.width : 0);
  }
  CutIntoGroups();
  Require(!groups_.empty(), "a line's width or contrast is out of range");
  for (Group& group : groups_) {
    const std::vector<NetworkLine> own = Chosen(lines, group.lines);
    group.forward = plan.Forward(own);
    Require(plan.ReadOutput(arena.Run(group.forward), own),
            "a weight of the network is out of range");
    group.forward.output_count = 0;
  }
}

void Batch::CutIntoGroups() {
  const size_t shared = plan_.Floats({});
  size_t used = 0;
  for (size_t line = 0; line < widths_.size(); ++line) {
    if (widths_[line] == 0) {
      continue;
    }
    const size_t own = plan_.Floats({widths_[line]}) - shared;
    if (groups_.empty() || used + own > arena_.room()) {
      groups_.emplace_back();
      used = shared;
    }
    groups_.back().lines.push_back(line);
    used += own;
  }
}

void Batch::Learn(const std::vector<const float*>& deltas,
                  const std::vector<TessOclUpdate>& updates) {
  const bool replaced = groups_.size() > 1;
  const auto is_passed_over = [&](const Group& group) {
    return std::all_of(group.lines.begin(), group.lines.end(),
                       [&](size_t line) { return deltas[line] == nullptr; });
  };
  groups_.erase(std::remove_if(groups_.begin(), groups_.end(), is_passed_over), groups_.end());
  for (const Group& group : groups_) {
    if (replaced) {
      arena_.Run(group.forward);
    }
    arena_.Run(plan_.Backward(Chosen(widths_, group.lines), Chosen(deltas, group.lines),
                              &group == &groups_.back() ? updates : std::vector<TessOclUpdate>(),
                              /*adding=*/&group != &groups_.front()));
  }
}

}  // namespace tessocl::training
