// SPDX-License-Identifier: Apache-2.0
//
// Finds places in the sorted lists of ambiguities without walking them.

#ifndef TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_

#include <map>
#include <set>

// ambigs.cpp has it already, and is compiled without its folder on the path.
#ifndef TESSERACT_CCUTIL_AMBIGS_H_
#include "ambigs.h"
#endif

namespace tessocl::glue {

// One must live whenever a list changes.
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
