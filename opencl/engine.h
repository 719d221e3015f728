// SPDX-License-Identifier: Apache-2.0
//
// All stages on one device of this process.

#ifndef TESSOCL_ENGINE_H_
#define TESSOCL_ENGINE_H_

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backend.h"
#include "image/kept_images.h"
#include "network/runner.h"
#include "runtime/verified_program.h"

namespace tessocl {

class Engine : public Backend {
 public:
  // `variant` names the network's kernels; if it is empty, the best that pass the self-test serve.
  explicit Engine(std::shared_ptr<Device> device, std::string variant = "");

  Device& device() const { return *device_; }
  NetworkRunner& network() { return network_; }

  std::string name() const override { return device_->info().name; }
  bool given_up() const override { return device_->given_up(); }
  void PrepareImageStage(const ImageStage& stage) override;
  void RunImage(const ImageCall& call) override;
  void ForgetPage(uint64_t page) override { kept_->Forget(page); }
  void PrepareModel(const ModelPtr& model) override { network_.Prepare(model); }
  void RunLines(const ModelPtr& model, TessOclFullLine* lines, size_t count) override {
    network_.Run(model, lines, count);
  }
  training::Runner& Training() override { return training_; }

 private:
  ProgramPtr ImageProgram(const ImageStage& stage);

  std::shared_ptr<Device> device_;
  NetworkRunner network_;
  training::Runner training_;
  std::shared_ptr<KeptImages> kept_;
  std::mutex image_mutex_;
  std::optional<VerifiedProgram> image_program_;
  std::exception_ptr compile_error_;
};

}  // namespace tessocl

#endif  // TESSOCL_ENGINE_H_
