// SPDX-License-Identifier: Apache-2.0
//
// Runs the steps of training on the host, in plain loops. The kernels and the native back end are
// tested against it, and the latter uses it for the steps that have no vector form.

#ifndef TESSOCL_TRAINING_TWIN_H_
#define TESSOCL_TRAINING_TWIN_H_

#include <array>
#include <utility>
#include <vector>

#include "network/model.h"
#include "training/ctc.h"

namespace tessocl::training {

class Twin : public Arena {
 public:
  // The model gives the activations and the caller's rounding.
  explicit Twin(ModelPtr model) : model_(std::move(model)) {}

  void Load(Bytes state) override;
  std::vector<float> Run(const Job& job) override;
  void Save(MutableBytes state) override;

 protected:
  virtual void RunSteps(const Wave& steps);

  void Do(const CutTaps& step);
  void Do(const Multiply& step);
  void Do(const Pool& step);
  void Do(const Unpool& step);
  void Do(const Advance& step);
  void Do(const Retrace& step);
  void Do(const Transpose& step);
  void Do(const SumRows& step);
  void Do(const Update& step);
  void Do(const Soften& step) { RunOnHost(step, arena()); }
  void Do(const Align& step) { RunOnHost(step, arena()); }
  void Do(const Compare& step) { RunOnHost(step, arena()); }

  const Model& model() const { return *model_; }
  float* arena() { return reinterpret_cast<float*>(arena_.data()); }

 private:
  struct alignas(64) Block : std::array<float, kPadding> {};

  void AdvanceCell(const Advance& advance, int sequence, int step, int unit);
  void RetraceCell(const Retrace& retrace, int sequence, int step, int unit);

  ModelPtr model_;
  size_t state_floats_ = 0;
  std::vector<Block> arena_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_TWIN_H_
