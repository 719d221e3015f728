// SPDX-License-Identifier: Apache-2.0
//
// The part of the C interface through which the patched Tesseract has the module compute the sums
// of the legacy classifier's pruner and matcher. They are needed too often to go through a
// TessOclCall each, so they are plain functions. They use integers alone.

#ifndef TESSOCL_LEGACY_H_
#define TESSOCL_LEGACY_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stddef.h>
#include <stdint.h>

typedef struct TessOclFeature {
  uint8_t x;
  uint8_t y;
  uint8_t angle;
  uint8_t unused;
} TessOclFeature;

// A piece of the line a x - b y + c = 0, and the configurations of its class that have it.
typedef struct TessOclPrototype {
  int8_t a;
  uint8_t b;
  int8_t c;
  uint8_t angle;
  uint32_t configurations[2];  // Only the first word is read.
} TessOclPrototype;

typedef struct TessOclPrototypeSet {
  // For every fourth x, y and angle, a bit for each prototype that is near it.
  uint32_t near_to[3][64][2];
  TessOclPrototype prototypes[64];
} TessOclPrototypeSet;

#define TESSOCL_PROTOTYPE_SETS 8
#define TESSOCL_BEST_OF_PROTOTYPE 24
#define TESSOCL_DISTANCES 512

// One class against one blob's features.
typedef struct TessOclMatch {
  const TessOclPrototypeSet* sets[TESSOCL_PROTOTYPE_SETS];
  int32_t set_count;
  int32_t prototype_count;
  const uint8_t* lengths;  // For each prototype, how many of its best features count.
  const uint32_t* allowed_prototypes;
  uint32_t allowed_configurations;
  const TessOclFeature* features;
  int32_t feature_count;
  const uint8_t* evidence;  // By distance.
} TessOclMatch;

// A row of the pruner has two bits for each class, and is a whole number of such blocks.
#define TESSOCL_PRUNER_BLOCK_BYTES 32
// With no more rows, a class's sum fits a byte.
#define TESSOCL_PRUNER_ROWS 85

typedef struct TessOclLegacy {
  // Sets the sums of evidence of 32 configurations. Returns how many features gave none.
  int (*match)(const TessOclMatch* job, int32_t* sums);
  // Adds the rows' weights to the counts of a multiple of 32 classes.
  void (*add_rows)(const uint8_t* const* rows, size_t row_count, size_t classes, int32_t* counts);
} TessOclLegacy;
// NOLINTEND(modernize-*)

#endif  // TESSOCL_LEGACY_H_
