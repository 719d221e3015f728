// SPDX-License-Identifier: Apache-2.0
//
// Runs one matrix product of training, a training::Multiply, with the vector routines. It copies
// the matrices into the order in which they are read, and computes the result a tile at a time.

#ifndef TESSOCL_NATIVE_PRODUCT_H_
#define TESSOCL_NATIVE_PRODUCT_H_

#include <vector>

#include "native/routines.h"

namespace tessocl::native {

class Product {
 public:
  Product(const Routines& routines, const DotRule& rule) : routines_(routines), rule_(rule) {}

  void Run(const training::Multiply& step, float* all);

  // For an LSTM, whose steps share their right side. None may have fewer rows than this one.
  void Keep(const training::Multiply& step, const float* all);
  void RunKept(const training::Multiply& step, float* all);

 private:
  void Prepare(const training::Multiply& step);
  void PackPanel(const training::Multiply& step, const float* all, int column, float* panel) const;
  void PackLeft(const training::Multiply& step, const float* all);
  void RunPanel(const training::Multiply& step, float* all, int column, const float* panel) const;

  const Routines& routines_;
  const DotRule& rule_;
  TileShape shape_{};
  std::vector<Segment> segments_;
  std::vector<int> terms_;  // In the order of use.
  std::vector<Floats> right_;
  std::vector<float> left_;  // Only if its rows are not rows in the arena.
  bool backwards_ = false;
};

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_PRODUCT_H_
