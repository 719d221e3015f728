// SPDX-License-Identifier: Apache-2.0
//
// The legacy matcher's sums with AVX2. A vector holds a byte for each of a class's 32
// configurations, or the best evidence that one prototype has had, in falling order.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "base/avx2.h"
#include "legacy/matcher_hooks.h"

#if defined(TESSOCL_GLUE_AVX2) && !defined(DISABLED_LEGACY_ENGINE)
#define TESSOCL_AVX2_MATCHER
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "intproto.h"
#endif

namespace tessocl::glue {
namespace {

#ifdef TESSOCL_AVX2_MATCHER
// NOLINTBEGIN(portability-simd-intrinsics)
using namespace tesseract;  // Releases have its limits as macros or as constants.

static_assert(MAX_PROTO_INDEX <= 32 && PROTOS_PER_PROTO_SET == 64);
static_assert(NUM_PP_BUCKETS == 64);
constexpr int kFarthest = 511;

uint64_t BitsAt(const uint32_t* words) {
  uint64_t bits = 0;
  std::memcpy(&bits, words, sizeof(bits));
  return bits;
}

// As in UpdateTablesForFeature, whose clipping only touches distances that give no evidence.
int64_t Distance(const INT_PROTO_STRUCT& proto, const INT_FEATURE_STRUCT& feature) {
  int64_t across = 2 * proto.A * (feature.X - 128) - proto.B * (feature.Y - 128) + 512 * proto.C;
  int64_t turn = int64_t{static_cast<int8_t>(feature.Theta - proto.Angle)} * 256;
  across ^= across >> 63;
  turn ^= turn >> 63;
  return (across * across + turn * turn) >> 18;
}

// The sums of 32 configurations.
struct Sums {
  __m256i eights[4];
};

// All ones in the byte of each set bit.
[[gnu::target("avx2")]] inline __m256i Spread(uint32_t bits) {
  constexpr int64_t kEach = 0x0101010101010101;
  const __m256i own_bit = _mm256_set1_epi64x(static_cast<int64_t>(0x8040201008040201));
  const __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(bits)),
                                            _mm256_setr_epi64x(0, kEach, 2 * kEach, 3 * kEach));
  return _mm256_cmpeq_epi8(bytes & own_bit, own_bit);
}

// Puts the evidence in its place among the falling bytes of `best`.
[[gnu::target("avx2")]] inline __m256i Insert(__m256i best, __m256i evidence) {
  const __m256i before = _mm256_alignr_epi8(best, _mm256_permute2x128_si256(best, evidence, 2), 15);
  return _mm256_max_epu8(best, _mm256_min_epu8(before, evidence));
}

[[gnu::target("avx2")]] inline void AddBytes(__m256i bytes, Sums* sums) {
  const __m128i low = _mm256_castsi256_si128(bytes);
  const __m128i high = _mm256_extracti128_si256(bytes, 1);
  const __m128i parts[4] = {low, _mm_srli_si128(low, 8), high, _mm_srli_si128(high, 8)};
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    sums->eights[i] = _mm256_add_epi32(sums->eights[i], _mm256_cvtepu8_epi32(parts[i]));
  }
}

// Adds the total of the first `length` bytes to the sum of each of the configurations.
[[gnu::target("avx2")]] inline void AddBest(__m256i best, int length, uint32_t configs,
                                            Sums* sums) {
  __m256i total = _mm256_sad_epu8(best & Spread((1U << length) - 1), _mm256_setzero_si256());
  total = _mm256_add_epi32(total, _mm256_permute2x128_si256(total, total, 1));
  total = _mm256_add_epi32(_mm256_shuffle_epi32(total, 0), _mm256_shuffle_epi32(total, 0xaa));
  const __m256i all = _mm256_set1_epi32(static_cast<int>(configs));
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const __m256i bit = _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128), 8 * i);
    sums->eights[i] = _mm256_add_epi32(sums->eights[i], total & _mm256_cmpeq_epi32(all & bit, bit));
  }
}

// The features go in groups. First the pairs of a feature and a prototype near it are listed, and
// then each is weighed in a loop that has no branch to mispredict.
constexpr int kGroup = 64;
struct Pairs {
  // A feature times 64, plus a prototype. The listing writes past the end.
  uint16_t list[kGroup * 64 + 8];
  int count;
};

[[gnu::target("avx2,bmi,popcnt")]] inline uint64_t ListPairs(const PROTO_SET_STRUCT& set,
                                                             uint64_t allowed,
                                                             const INT_FEATURE_STRUCT* features,
                                                             int feature_count, Pairs* pairs) {
  uint64_t any = 0;
  uint16_t* end = pairs->list;
  for (int i = 0; i < feature_count; ++i) {
    uint64_t near = allowed & BitsAt(set.ProtoPruner[PRUNER_X][features[i].X / 4]) &
                    BitsAt(set.ProtoPruner[PRUNER_Y][features[i].Y / 4]) &
                    BitsAt(set.ProtoPruner[PRUNER_ANGLE][features[i].Theta / 4]);
    any |= near;
    uint16_t* next = end;
    end += _mm_popcnt_u64(near);
    do {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        *next++ = static_cast<uint16_t>(i * 64 + static_cast<int>(_tzcnt_u64(near)));
        near &= near - 1;
      }
    } while (near != 0);
  }
  pairs->count = static_cast<int>(end - pairs->list);
  return any;
}

[[gnu::target("avx2,bmi,popcnt")]] int SumWithAvx2(const MatchJob& job, int* result) {
  const INT_CLASS_STRUCT& shape = *job.shape;
  const uint32_t configs =
      job.allowed_configs & (shape.NumConfigs < 32 ? (1U << shape.NumConfigs) - 1 : ~0U);
  uint8_t evidence_at[kFarthest + 2];
  std::memcpy(evidence_at, job.evidence_by_distance, kFarthest + 1);
  evidence_at[kFarthest + 1] = 0;

  __m256i best_of_proto[MAX_NUM_PROTO_SETS][64];
  std::memset(best_of_proto, 0, shape.NumProtoSets * sizeof(best_of_proto[0]));
  uint64_t met[MAX_NUM_PROTO_SETS] = {};
  Sums sums{};
  int misses = 0;
  for (int first = 0; first < job.feature_count; first += kGroup) {
    const INT_FEATURE_STRUCT* const features = job.features + first;
    const int count = std::min(kGroup, job.feature_count - first);
    __m256i best_of_feature[kGroup];
    std::memset(best_of_feature, 0, count * sizeof(best_of_feature[0]));
    for (size_t s = 0; s < shape.NumProtoSets; ++s) {
      const PROTO_SET_STRUCT& set = *shape.ProtoSets[s];
      Pairs pairs;
      met[s] |= ListPairs(set, BitsAt(job.allowed_protos + 2 * s), features, count, &pairs);
      for (int i = 0; i < pairs.count; ++i) {
        const size_t f = pairs.list[i] / 64;
        const size_t p = pairs.list[i] % 64;
        const int64_t at = std::min<int64_t>(Distance(set.Protos[p], features[f]), kFarthest + 1);
        const __m256i evidence = _mm256_set1_epi8(static_cast<char>(evidence_at[at]));
        best_of_feature[f] =
            _mm256_max_epu8(best_of_feature[f], evidence & Spread(set.Protos[p].Configs[0]));
        best_of_proto[s][p] = Insert(best_of_proto[s][p], evidence);
      }
    }
    for (int f = 0; f < count; ++f) {
      const __m256i best = best_of_feature[f] & Spread(configs);
      misses += _mm256_testz_si256(best, best);
      AddBytes(best, &sums);
    }
  }
  for (int s = 0; s < shape.NumProtoSets; ++s) {
    for (uint64_t rest = met[s]; rest != 0; rest &= rest - 1) {
      const int p = static_cast<int>(_tzcnt_u64(rest));
      if (64 * s + p < shape.NumProtos) {
        AddBest(best_of_proto[s][p], std::min<int>(shape.ProtoLengths[64 * s + p], MAX_PROTO_INDEX),
                shape.ProtoSets[s]->Protos[p].Configs[0] & configs, &sums);
      }
    }
  }
  // Tesseract reads only a prototype's first word of configurations.
  std::fill_n(result, MAX_NUM_CONFIGS, 0);
  std::memcpy(result, &sums, sizeof(sums));
  return misses;
}
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

int SumEvidence([[maybe_unused]] const MatchJob& job, [[maybe_unused]] int* sums) {
#ifdef TESSOCL_AVX2_MATCHER
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      job.shape->NumConfigs <= MAX_NUM_CONFIGS && job.shape->NumProtoSets <= MAX_NUM_PROTO_SETS) {
    return SumWithAvx2(job, sums);
  }
#endif
  return -1;
}

}  // namespace tessocl::glue
