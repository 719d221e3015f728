// SPDX-License-Identifier: Apache-2.0
//
// Turns a line's outputs and its text into the errors to learn from, by connectionist temporal
// classification (CTC). Only steps of several lines use it. The host compiles these functions too,
// so both give the same bits.
//
// The text is a row of places: its codes, with a null before, between and after them. A path is at
// one place in each time step. It goes from the first code to the last, and may skip a null between
// unlike codes. Its weight is the product of its outputs. A place's share of a time step is the
// weight of the paths that are there then.
//
// Existing models were trained on targets that differ from plain CTC's, so these do too:
//   - Each place's shares are scaled to a sum of 1 over the line, and a class's target comes from
//     the largest share among its places.
//   - While few of the codes are read, paths that keep an even pace get more weight.

// No output or target is less, so a class that is already that unlikely is pushed no further.
#define LEAST_OUTPUT 1e-12f

// 2^exponent, or 0 if that is far too small to matter.
INLINE float power_of_two(int exponent) {
  return exponent < -100 ? 0.0f : as_float((uint)(exponent + 127) << 23);
}

// e^x for x up to 0, to about five digits, as far as it exceeds LEAST_OUTPUT.
INLINE float quick_exp(float x) {
  const float octaves = (x > -30.0f ? x : -30.0f) * 1.44269504f;
  const int nearest = (int)(octaves - 0.5f);
  const float rest = (octaves - (float)nearest) * 0.69314718f;
  const float high = 0.16666667f + rest * (0.04166667f + rest * 0.00833333f);
  return (1.0f + rest * (1.0f + rest * (0.5f + rest * high))) * power_of_two(nearest);
}

INLINE float larger(float a, float b) {
  return a > b ? a : b;
}

// Weights of paths are far beyond a float's range. Each is two floats: digits from 1 to 2, and a
// whole exponent of 2. No path has a weight as small as 2^NO_PATH.
#define NO_PATH (-4e6f)

// The sum of `count` neighbouring weights. Its digits may exceed 2.
INLINE float add_weights(global const float* first, int count, float* exponent) {
  *exponent = NO_PATH;
  for (int i = 0; i < count; ++i) {
    *exponent = larger(*exponent, first[2 * i + 1]);
  }
  float digits = 0.0f;
  for (int i = 0; i < count; ++i) {
    digits += first[2 * i] * power_of_two((int)(first[2 * i + 1] - *exponent));
  }
  return digits;
}

INLINE void put_weight(global float* weight, float digits, float exponent) {
  const uint bits = as_uint(digits);
  weight[0] = as_float((bits & 0x7fffffu) | 0x3f800000u);
  weight[1] = larger(exponent + (float)((int)(bits >> 23) - 127), NO_PATH);
}

INLINE int class_at(global const float* all, const struct Text* text, int place) {
  return (int)all[text->codes + place];
}

INLINE int first_place_like(global const float* all, const struct Text* text, int place) {
  return (int)all[text->codes + text->places + place];
}

// How many places a path may have been at in the time step before, or go to in the next.
INLINE int choices_at(global const float* all, const struct Text* text, int place, int direction) {
  const int beyond = direction < 0 ? place : text->places - 1 - place;
  return beyond < 2                                                                 ? beyond + 1
         : class_at(all, text, place) == class_at(all, text, place + 2 * direction) ? 2
                                                                                    : 3;
}

// What a path's weight is multiplied by there.
INLINE float factor_at(global const float* all, const struct Text* text, int time, int place) {
  const float off = (float)time + 0.5f - ((float)place + 0.5f) * text->pace;
  const float evenness =
      1.0f - larger(off, -off) * (place % 2 == 0 ? text->null_slope : text->code_slope);
  return all[text->rows.at + time * text->rows.stride + class_at(all, text, place)] +
         all[text->totals + text->places] * larger(evenness, 0.0f);
}

// For the first place of a code: how often it is read rightly, less how often it is read too often.
INLINE int score_at(global const float* all, const struct Text* text, int place) {
  if (place == 0 || first_place_like(all, text, place) != place) {
    return 0;
  }
  int due = 0;
  for (int other = place; other < text->places; other += 2) {
    due += first_place_like(all, text, other) == place ? 1 : 0;
  }
  int found = 0;
  for (int time = 0, last = -1; time < text->steps; ++time) {
    const int best = (int)all[text->summary + 2 * time];
    found += best != last && best == class_at(all, text, place) ? 1 : 0;
    last = best;
  }
  return found <= due ? found : 2 * due - found;
}

// The softmax of one time step, in place.
INLINE void soften_step(global float* all, const struct Text* text, int time) {
  global float* const row = all + text->rows.at + time * text->rows.stride;
  int best = 0;
  float highest = row[0];
  for (int i = 1; i < text->classes; ++i) {
    best = row[i] > highest ? i : best;
    highest = larger(row[i], highest);
  }
  float total = 0.0f;
  for (int i = 0; i < text->classes; ++i) {
    row[i] = quick_exp(row[i] - highest);
    total += row[i];
  }
  const float scale = exact_divide(1.0f, total);
  for (int i = 0; i < text->classes; ++i) {
    row[i] = larger(row[i] * scale, LEAST_OUTPUT);
  }
  all[text->summary + 2 * time] = (float)best;
}

// The weight of all beginnings of paths that end there.
INLINE void weigh_beginnings(global float* all, const struct Text* text, int time, int place) {
  global float* const own = all + text->weights + 2 * (time * text->places + place);
  float exponent = place < 2 ? 0.0f : NO_PATH;
  float digits = 1.0f;
  if (time > 0) {
    const int count = choices_at(all, text, place, -1);
    digits = add_weights(own - 2 * (text->places + count - 1), count, &exponent);
  }
  put_weight(own, digits * factor_at(all, text, time, place), exponent);
}

// The same for the ends of paths, of which two rows are kept. Both together give the share.
INLINE void weigh_ends(global float* all, const struct Text* text, int time, int place) {
  global float* const ends = all + text->weights + 2 * text->steps * text->places;
  const bool last = time + 1 == text->steps;
  float exponent = place + 2 >= text->places ? 0.0f : NO_PATH;
  float digits = 1.0f;
  if (!last) {
    digits = add_weights(ends + 2 * ((time + 1) % 2 * text->places + place),
                         choices_at(all, text, place, 1), &exponent);
  }
  put_weight(ends + 2 * (time % 2 * text->places + place),
             digits * factor_at(all, text, time, place), exponent);

  global const float* const beginning = all + text->weights + 2 * (time * text->places + place);
  const float of_all_paths = larger(ends[-1], ends[-3]);
  const float share =
      beginning[0] * digits * power_of_two((int)(beginning[1] + exponent - of_all_paths));
  all[text->shares + time * text->places + place] = share;
  const float total = last ? share : all[text->totals + place] + share;
  all[text->totals + place] = time > 0 ? total : exact_divide(1.0f, larger(total, 1e-8f));
}

// Two turns find the weight of an even pace, and the others go forward and then back in time.
INLINE void align_place(global float* all, const struct Text* text, int turn, int place) {
  if (turn == 0) {
    all[text->totals + place] = (float)score_at(all, text, place);
  } else if (turn == 1 && place == 0) {
    float score = 0.0f;
    for (int code = 1; code < text->places; code += 2) {
      score += all[text->totals + code];
    }
    all[text->totals + text->places] = quick_exp(larger(score, 1.0f) * text->per_score);
  } else if (turn >= text->steps + 2) {
    weigh_ends(all, text, 2 * text->steps + 1 - turn, place);
  } else if (turn >= 2) {
    weigh_beginnings(all, text, turn - 2, place);
  }
}

// Replaces one time step's outputs by their errors.
INLINE void compare_step(global float* all, const struct Text* text, int time) {
  global float* const row = all + text->rows.at + time * text->rows.stride;
  global float* const shares = all + text->shares + time * text->places;
  for (int place = 0; place < text->places; ++place) {
    const float share = shares[place] * all[text->totals + place];
    shares[place] = 0.0f;
    const int first = first_place_like(all, text, place);
    shares[first] = larger(shares[first], share);
  }
  float total = 0.0f;
  for (int place = 0; place < text->places; ++place) {
    total += shares[place];
  }
  const float scale = exact_divide(1.0f, larger(total, 1e-6f));
  for (int place = 0; place < text->places; ++place) {
    row[class_at(all, text, place)] -= shares[place] * scale;
  }
  float worst = 0.0f;
  for (int i = 0; i < text->classes; ++i) {
    row[i] = LEAST_OUTPUT - row[i];
    worst = larger(worst, larger(row[i], -row[i]));
  }
  all[text->summary + 2 * time + 1] = worst;
}

#ifndef __cplusplus
// An item is a time step.
kernel void soften(LAUNCH, TRAINING) {
  STEP(Soften);
  if (OWN_ITEM < items) {
    soften_step(all, &step.text, OWN_ITEM);
  }
  reach_end(tally, turns);
}

// A work-group is a line, and a launch takes it through the turns `from` to `to`.
kernel void align(LAUNCH, TRAINING, int from, int to) {
  STEP(Align);
  const int end = min(to, TURNS_TO_ALIGN(step.text));
  for (int turn = from; turn < end; ++turn) {
    meet();
    EACH_OF_GROUP(place, (uint)step.text.places) {
      align_place(all, &step.text, turn, place);
    }
  }
  reach_end(tally, turns);
}

// An item is a time step.
kernel void compare(LAUNCH, TRAINING) {
  STEP(Compare);
  if (OWN_ITEM < items) {
    compare_step(all, &step.text, OWN_ITEM);
  }
  reach_end(tally, turns);
}
#endif
