// SPDX-License-Identifier: Apache-2.0
//
// Training on the calling thread, in the processor's vectors.

#ifndef TESSOCL_NATIVE_LEARNER_H_
#define TESSOCL_NATIVE_LEARNER_H_

#include "native/instruction_sets.h"
#include "native/product.h"
#include "training/twin.h"

namespace tessocl::native {

class Learner : public training::Twin {
 public:
  Learner(const ModelPtr& model, const InstructionSet& set);

 private:
  using Twin::Do;

  void RunSteps(const training::Wave& steps) override;
  void Do(const training::Multiply& step) { product_.Run(step, arena()); }
  void Do(const training::Pool& step) { learning_.pool(activations_, step, arena()); }
  void Do(const training::Advance& step);
  void Do(const training::Retrace& step);
  void Do(const training::Update& step);

  const Routines routines_;
  const Learning& learning_;
  const Activations activations_;
  Product product_;
};

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_LEARNER_H_
