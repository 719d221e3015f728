// SPDX-License-Identifier: Apache-2.0
//
// Speeds up building and searching Tesseract's sorted lists of ambiguities, the sequences of
// characters that are easily mistaken for others. Tesseract walks a list from its start to find a
// place in it; these look the place up.

#ifndef TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_

#include <map>
#include <set>

// ambigs.cpp has it already, and is compiled without its folder on the path.
#ifndef TESSERACT_CCUTIL_AMBIGS_H_
#include "ambigs.h"
#endif

namespace tessocl::glue {

// Collects new entries, and puts them into their lists in order when it is destroyed. One must live
// whenever a list changes.
class AmbiguityLoad {
 public:
  AmbiguityLoad() { current = this; }
  ~AmbiguityLoad();
  AmbiguityLoad(const AmbiguityLoad&) = delete;
  AmbiguityLoad& operator=(const AmbiguityLoad&) = delete;

  // Takes the entry unless the list has its like. The list is empty until this thread's load ends.
  static bool Add(tesseract::AmbigSpec_LIST* list, tesseract::AmbigSpec* entry);

 private:
  struct Less {
    bool operator()(const tesseract::AmbigSpec* one, const tesseract::AmbigSpec* other) const;
  };

  static inline thread_local AmbiguityLoad* current = nullptr;
  std::map<tesseract::AmbigSpec_LIST*, std::set<tesseract::AmbigSpec*, Less>> entries_;
};

// The first place in the list where the second character is not under `second`.
tesseract::AmbigSpec_IT FirstWithSecond(tesseract::AmbigSpec_LIST* list, int second);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_
