// SPDX-License-Identifier: Apache-2.0
//
// The backend that computes on the calling thread: the network and training in the processor's
// vectors, and each image stage in its form for the host.

#ifndef TESSOCL_NATIVE_NATIVE_BACKEND_H_
#define TESSOCL_NATIVE_NATIVE_BACKEND_H_

#include <map>
#include <mutex>
#include <optional>

#include "backend.h"
#include "lines/cut.h"
#include "native/network.h"
#include "training/stages.h"

namespace tessocl::native {

class NativeBackend : public Backend {
 public:
  // Without a set, the plain twins serve, which are slow.
  explicit NativeBackend(std::optional<InstructionSet> set);
  static std::optional<InstructionSet> BestSet();

  // That of the instruction set.
  std::string name() const override { return set_ ? set_->name : ""; }
  void Run(Call& call) override;

  // Sets `done` in the lines that the model takes.
  void RunLines(const ModelPtr& model, std::vector<NetworkLine>& lines);
  // The same for lines whose input is cut from the page.
  void RunCuts(const ModelPtr& model, const lines::Page& page, const std::vector<lines::Cut>& cuts,
               std::vector<NetworkLine>& lines);
  // As the kernels do it, on each row of `count` values. It needs an instruction set.
  void Softmax(float* values, size_t rows, size_t count) const;
  // Frees the packed weights of the models that nobody else has any more.
  void DropUnusedModels();

 private:
  const std::optional<InstructionSet> set_;
  training::Stages training_;
  std::mutex mutex_;
  std::map<const Model*, std::shared_ptr<const Network>> networks_;
};

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_NATIVE_BACKEND_H_
