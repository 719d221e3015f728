// SPDX-License-Identifier: Apache-2.0
//
// Shows the legacy classifier's templates to the module.
//
// For the pruner, a feature falls into a cell, which has a weight of 2 bits for each class.
// Tesseract has a table for every 32 classes, so with osd.traineddata one feature reads from a
// hundred pages of memory. Here a cell's weights are gathered into one row, which is kept.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#ifndef DISABLED_LEGACY_ENGINE

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <vector>

#include "base/per_thread.h"
#include "intproto.h"
#include "legacy/classifier_hooks.h"
#include "module/loader.h"

namespace tessocl::glue {
namespace {

using namespace tesseract;  // Releases have its limits as macros or as constants.

static_assert(NUM_BITS_PER_CLASS == 2 && CLASSES_PER_CP == 32 && WERDS_PER_CP_VECTOR == 2);
static_assert(sizeof(PROTO_SET_STRUCT) == sizeof(TessOclPrototypeSet) &&
              offsetof(PROTO_SET_STRUCT, Protos) == offsetof(TessOclPrototypeSet, prototypes) &&
              PRUNER_X == 0 && PRUNER_Y == 1 && PRUNER_ANGLE == 2 && NUM_PP_BUCKETS == 64);
static_assert(offsetof(INT_PROTO_STRUCT, B) == 1 && offsetof(INT_PROTO_STRUCT, C) == 2 &&
              offsetof(INT_PROTO_STRUCT, Angle) == 3 &&
              sizeof(INT_PROTO_STRUCT) == sizeof(TessOclPrototype));
static_assert(sizeof(INT_FEATURE_STRUCT) == sizeof(TessOclFeature) &&
              offsetof(INT_FEATURE_STRUCT, Y) == 1 && offsetof(INT_FEATURE_STRUCT, Theta) == 2);
static_assert(MAX_NUM_PROTO_SETS == TESSOCL_PROTOTYPE_SETS &&
              MAX_PROTO_INDEX == TESSOCL_BEST_OF_PROTOTYPE);

constexpr size_t kBuckets = NUM_CP_BUCKETS;
constexpr size_t kTableBytes = CLASSES_PER_CP / 4;

using Row = std::vector<uint8_t>;

std::atomic<uint64_t> templates_destroyed{0};

const TessOclLegacy* Routines() {
  const TessOclTable* const table = Table();
  return table != nullptr ? table->legacy() : nullptr;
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

}  // namespace

bool SumWeights(const INT_TEMPLATES_STRUCT& templates, bool fixed,
                const INT_FEATURE_STRUCT* features, int feature_count, int* counts) {
  const TessOclLegacy* const routines = Routines();
  if (routines == nullptr) {
    return false;
  }
  constexpr size_t kBlock = TESSOCL_PRUNER_BLOCK_BYTES;
  const size_t tables = templates.NumClassPruners;
  const size_t row_bytes = (tables * kTableBytes + kBlock - 1) / kBlock * kBlock;
  std::vector<Row>* const kept = fixed ? &KeptRows(templates) : nullptr;
  Row passing(fixed ? 0 : row_bytes * std::clamp(feature_count, 0, TESSOCL_PRUNER_ROWS));
  for (int first = 0; first < feature_count; first += TESSOCL_PRUNER_ROWS) {
    const size_t count = std::min(feature_count - first, TESSOCL_PRUNER_ROWS);
    std::array<uint8_t*, TESSOCL_PRUNER_ROWS> rows;
    for (size_t i = 0; i < count; ++i) {
      const size_t x = features[first + i].X * kBuckets / 256;
      const size_t y = features[first + i].Y * kBuckets / 256;
      const size_t angle = features[first + i].Theta * kBuckets / 256;
      Row& row = fixed ? (*kept)[(x * kBuckets + y) * kBuckets + angle] : passing;
      const bool known = fixed && !row.empty();
      row.resize(std::max(row.size(), row_bytes));
      rows[i] = row.data() + (fixed ? 0 : i * row_bytes);
      for (size_t table = 0; !known && table < tables; ++table) {
        std::memcpy(rows[i] + table * kTableBytes, templates.ClassPruners[table]->p[x][y][angle],
                    kTableBytes);
      }
    }
    routines->add_rows(rows.data(), count, tables * CLASSES_PER_CP, counts);
  }
  return true;
}

void NoteTemplatesDestroyed() {
  ++templates_destroyed;
}

int SumEvidence(const MatchJob& job, int* sums) {
  const TessOclLegacy* const routines = Routines();
  const INT_CLASS_STRUCT& shape = *job.shape;
  if (routines == nullptr || shape.NumConfigs > MAX_NUM_CONFIGS ||
      shape.NumProtoSets > MAX_NUM_PROTO_SETS) {
    return -1;
  }
  TessOclMatch match = {
      {},
      shape.NumProtoSets,
      shape.NumProtos,
      shape.ProtoLengths.data(),
      job.allowed_protos,
      job.allowed_configs & (shape.NumConfigs < 32 ? (1U << shape.NumConfigs) - 1 : ~0U),
      reinterpret_cast<const TessOclFeature*>(job.features),
      job.feature_count,
      job.evidence_by_distance};
  for (size_t i = 0; i < shape.NumProtoSets; ++i) {
    match.sets[i] = reinterpret_cast<const TessOclPrototypeSet*>(shape.ProtoSets[i]);
  }
  // Tesseract reads only a prototype's first word of configurations.
  std::fill_n(sums, MAX_NUM_CONFIGS, 0);
  return routines->match(&match, sums);
}

}  // namespace tessocl::glue

#endif  // DISABLED_LEGACY_ENGINE
