// SPDX-License-Identifier: Apache-2.0
//
// The part of the C interface for the beam search, which turns the network's outputs for a line
// into letters. The search runs on the calling thread, because it calls back into Tesseract's
// dictionary. docs/beam-search.md explains the terms: code, null, path and certainty.

#ifndef TESSOCL_SEARCH_H_
#define TESSOCL_SEARCH_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stdint.h>

// As TessOclRank::second: two codes tie for that place, or the step is of no use for another
// reason.
#define TESSOCL_UNRANKED 0xffff

// All that the search reads of a time step: the two likeliest codes, and the null.
typedef struct TessOclRank {
  uint16_t best;  // The lower of two that tie.
  uint16_t second;
  float best_probability;
  float second_probability;
  float null_probability;
} TessOclRank;

// A letter is spelt with at most this many codes.
#define TESSOCL_MAX_CODES 9
#define TESSOCL_NO_LETTER (-1)
#define TESSOCL_UNFINISHED (-2)

// A code that may come after the first codes of a letter.
typedef struct TessOclSpelling {
  int32_t code;
  int32_t letter;  // The one that it completes, or one of the two values above.
  int32_t spaced;  // Whether that letter's script has spaces between its words.
} TessOclSpelling;

// A place in the dictionary stands for a word's letters so far. Every word starts at 0.
typedef struct TessOclWordPlace {
  int32_t place;
  int32_t source;  // The kind of word list that has it, or 0 if none does.
  int32_t whole;   // Whether the word may end here.
} TessOclWordPlace;

// What the search needs to know of a language. It keeps the answers of `spell` and `follow` for as
// long as it is open, but not those of `allowed`.
typedef struct TessOclLanguage {
  int32_t codes;  // The network's outputs.
  int32_t null_code;
  int32_t hash_base;
  int32_t space;                          // That letter.
  int32_t free_source;                    // For letters that follow no word list.
  int32_t no_repeats;                     // Whether a code that comes twice counts twice.
  int32_t spaced;                         // Whether all its scripts have spaces between words.
  int32_t widths[TESSOCL_MAX_CODES + 1];  // Of a beam, by the codes of its unfinished letter.
  float least_certainty;
  float (*certainty)(float probability);
  void* context;
  // Writes what may follow `begun` to `next`, which has room for twice `codes`. Returns how many,
  // or -1 if they do not fit. Their order decides ties.
  int32_t (*spell)(void* context, const int32_t* begun, int32_t count, TessOclSpelling* next);
  // NULL without a dictionary.
  TessOclWordPlace (*follow)(void* context, int32_t place, int32_t letter);
  int32_t (*allowed)(void* context, int32_t letter);
} TessOclLanguage;

enum TessOclMark {
  TESSOCL_OPENS = 1,  // A word of the dictionary may begin after it.
  TESSOCL_BEGINS_WORD = 2,
  TESSOCL_ENDS_WORD = 4,
  TESSOCL_REPEATS = 8
};

// One time step of a path.
typedef struct TessOclPathStep {
  uint64_t hash;  // Of the codes so far.
  float score;    // The sum of the certainties so far.
  float certainty;
  int32_t letter;
  int16_t code;
  uint8_t source;
  uint8_t marks;
} TessOclPathStep;

// The steps from the end of the one before, or from 0.
typedef struct TessOclStretch {
  int32_t end;
  int32_t paths;  // For the result.
} TessOclStretch;

typedef struct TessOclSearchCall {
  int32_t steps;
  const TessOclRank* ranks;  // For each step. If it is NULL, `rows` has all probabilities.
  const float* rows;
  double offset;          // It is added to every certainty.
  float free_ratio;       // That of a path outside the dictionary is then multiplied by it.
  float least_in_words;   // That of a path in the dictionary must exceed it.
  TessOclPathStep* path;  // For the result.
  // With stretches, the result is not the best path. At the end of each stretch, it is all paths
  // that are outside the dictionary, between letters and free to go on, in their beam's order.
  // `path` then has widths[0] rows of `steps`, and a stretch fills its part of as many rows as it
  // counts.
  TessOclStretch* stretches;
  int32_t stretch_count;
} TessOclSearchCall;

// NOLINTEND(modernize-*)

#endif  // TESSOCL_SEARCH_H_
