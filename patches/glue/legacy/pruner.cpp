// SPDX-License-Identifier: Apache-2.0
//
// A feature falls into a cell, which has a weight of 2 bits for each class. Tesseract has a table
// for every 32 classes, so with osd.traineddata one feature reads from a hundred pages of memory.
// Here a cell's weights are gathered into one row, which is kept.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#ifndef DISABLED_LEGACY_ENGINE

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <vector>

#include "base/per_thread.h"
#include "intproto.h"
#include "legacy/pruner_hooks.h"

namespace tessocl::glue {
namespace {

using namespace tesseract;  // Releases have its limits as macros or as constants.

static_assert(NUM_BITS_PER_CLASS == 2 && CLASSES_PER_CP == 32 && WERDS_PER_CP_VECTOR == 2);
constexpr size_t kBuckets = NUM_CP_BUCKETS;
constexpr int kMostPerByte = UINT8_MAX / 3;

using Row = std::vector<uint64_t>;

std::atomic<uint64_t> templates_destroyed{0};

size_t Bucket(uint8_t value) {
  return value * kBuckets / 256;
}

void Gather(const INT_TEMPLATES_STRUCT& templates, const INT_FEATURE_STRUCT& feature,
            uint64_t* row) {
  for (size_t table = 0; table < templates.NumClassPruners; ++table) {
    const uint32_t* const words =
        templates.ClassPruners[table]
            ->p[Bucket(feature.X)][Bucket(feature.Y)][Bucket(feature.Theta)];
    row[table] = words[0] | uint64_t{words[1]} << 32;
  }
}

// This thread's, by cell.
std::vector<Row>& KeptRows(const INT_TEMPLATES_STRUCT& templates) {
  auto& kept = PerThread<std::map<const void*, std::vector<Row>>>();
  thread_local uint64_t destroyed_before = 0;
  if (const uint64_t destroyed = templates_destroyed; destroyed != destroyed_before) {
    destroyed_before = destroyed;
    kept.clear();
  }
  return kept.try_emplace(&templates, kBuckets * kBuckets * kBuckets).first->second;
}

// The weights of 8 classes are summed in the bytes of one word.
void AddRows(const uint64_t* const* rows, int row_count, size_t tables, int* counts) {
  constexpr uint64_t kLowest = 0x0303030303030303;
  for (size_t table = 0; table < tables; ++table) {
    std::array<uint64_t, 4> sums{};
    for (int i = 0; i < row_count; ++i) {
      const uint64_t weights = rows[i][table];
      sums[0] += weights & kLowest;
      sums[1] += weights >> 2 & kLowest;
      sums[2] += weights >> 4 & kLowest;
      sums[3] += weights >> 6 & kLowest;
    }
    for (int shift = 0; shift < 64; shift += 8, counts += 4) {
      counts[0] += static_cast<uint8_t>(sums[0] >> shift);
      counts[1] += static_cast<uint8_t>(sums[1] >> shift);
      counts[2] += static_cast<uint8_t>(sums[2] >> shift);
      counts[3] += static_cast<uint8_t>(sums[3] >> shift);
    }
  }
}

}  // namespace

void SumWeights(const INT_TEMPLATES_STRUCT& templates, bool fixed,
                const INT_FEATURE_STRUCT* features, int feature_count, int* counts) {
  const size_t tables = templates.NumClassPruners;
  std::vector<Row>* const kept = fixed ? &KeptRows(templates) : nullptr;
  Row passing(fixed ? 0 : tables * std::clamp(feature_count, 0, kMostPerByte));
  for (int first = 0; first < feature_count; first += kMostPerByte) {
    const int count = std::min(feature_count - first, kMostPerByte);
    std::array<const uint64_t*, kMostPerByte> rows{};
    for (int i = 0; i < count; ++i) {
      const INT_FEATURE_STRUCT& feature = features[first + i];
      if (!fixed) {
        rows[i] = passing.data() + i * tables;
        Gather(templates, feature, passing.data() + i * tables);
        continue;
      }
      Row& row = (*kept)[(Bucket(feature.X) * kBuckets + Bucket(feature.Y)) * kBuckets +
                         Bucket(feature.Theta)];
      if (row.empty()) {
        row.resize(tables);
        Gather(templates, feature, row.data());
      }
      rows[i] = row.data();
    }
    AddRows(rows.data(), count, tables, counts);
  }
}

void NoteTemplatesDestroyed() {
  ++templates_destroyed;
}

}  // namespace tessocl::glue

#endif  // DISABLED_LEGACY_ENGINE
