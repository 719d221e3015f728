// SPDX-License-Identifier: Apache-2.0

#include "common/control_groups.h"

#include <algorithm>
#include <climits>
#include <fstream>
#include <locale>
#include <vector>

namespace tessocl {
namespace {

std::ifstream OpenText(const std::string& path) {
  std::ifstream file;
  file.imbue(std::locale::classic());
  file.open(path);
  return file;
}

struct Group {
  std::string directory;
  bool version2;
};

std::vector<Group> GroupsWith(const ControlGroups& all, const std::string& controller) {
  std::vector<Group> groups;
  std::ifstream file = OpenText(all.membership);
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, path)) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    const std::string top = version2 ? all.root : all.root + "/" + controller;
    // A container sees its own group at the top, whatever the path says.
    groups.push_back({top + "/", version2});
    for (; path.size() > 1 && path[0] == '/'; path.erase(path.rfind('/'))) {
      groups.push_back({top + path + "/", version2});
    }
  }
  return groups;
}

}  // namespace

uint64_t NumberInFile(const std::string& path, const std::string& key, uint64_t otherwise) {
  std::ifstream file = OpenText(path);
  for (std::string word; word != key && file >> word;) {
  }
  uint64_t number = 0;
  return file >> number ? number : otherwise;
}

int ControlGroups::Cores() const {
  long long cores = INT_MAX;
  for (const auto& [directory, version2] : GroupsWith(*this, "cpu")) {
    // "max" and -1 mean no limit.
    long long quota = 0;
    long long period = 0;
    if (version2) {
      OpenText(directory + "cpu.max") >> quota >> period;
    } else {
      OpenText(directory + "cpu.cfs_quota_us") >> quota;
      OpenText(directory + "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) {
      cores = std::min(cores, (quota - 1) / period + 1);
    }
  }
  return static_cast<int>(cores);
}

uint64_t ControlGroups::MemoryLeft(uint64_t own_bytes) const {
  // Version 1 shows no limit as a number near 2^63.
  constexpr uint64_t kNoLimit = uint64_t{1} << 62;
  uint64_t left = UINT64_MAX;
  for (const auto& [directory, version2] : GroupsWith(*this, "memory")) {
    const std::string stem = directory + "memory.";
    // Above "high" a group is not killed, but its processes are slowed to a crawl. Version 1's soft
    // limit does nothing until the whole system is short.
    const uint64_t limit = version2 ? std::min(NumberInFile(stem + "max", "", kNoLimit),
                                               NumberInFile(stem + "high", "", kNoLimit))
                                    : NumberInFile(stem + "limit_in_bytes", "", kNoLimit);
    if (limit >= kNoLimit) {
      continue;
    }
    uint64_t used = NumberInFile(stem + (version2 ? "current" : "usage_in_bytes"), "", 0);
    // "file" would include shared memory, which cannot be dropped. Version 1 does not list its
    // slab.
    for (const std::string cache : {"active_file", "inactive_file", "slab_reclaimable"}) {
      used -= std::min(used, NumberInFile(stem + "stat", version2 ? cache : "total_" + cache, 0));
    }
    left = std::min(left, limit - std::min(limit, std::max(used, own_bytes)));
  }
  return left;
}

}  // namespace tessocl
