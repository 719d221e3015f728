// SPDX-License-Identifier: Apache-2.0
//
// Collects all the vector routines into a Routines table. The file for each instruction set, such
// as avx2.cpp, names its Highway target in TESSOCL_TARGET and then includes this. It also supplies
// the dot products of bytes, which Highway has only from 1.1 on.

#ifndef TESSOCL_NATIVE_ALL_ROUTINES_H_
#define TESSOCL_NATIVE_ALL_ROUTINES_H_

#include "native/activations.h"
#include "native/convolution.h"
#include "native/learning.h"
#include "native/legacy.h"
#include "native/neighbours.h"
#include "native/pitch.h"
#include "native/products.h"
#include "native/softmax.h"
#include "native/tiles.h"

namespace tessocl::native::HWY_NAMESPACE {

template <typename Tile>
Routines RoutinesWith() {
  return {kPanel,
          Tile::kWordsTogether,
          Tile::kByteOffset,
          kFuses,
          Tile::kSurvey,
          MultiplyBlock<Tile>,
          MultiplyBlock<FloatTile>,
          Convolve,
          Tanh,
          Advance,
          Softmax,
          ChooseTile,
          {kLearning<false>, kLearning<true>},
          {Match, AddRows},
          {LinkGroup, ExtendChains}};
}

}  // namespace tessocl::native::HWY_NAMESPACE

#endif  // TESSOCL_NATIVE_ALL_ROUTINES_H_
