// SPDX-License-Identifier: Apache-2.0
//
// All stages on one device of this process, which is a server.
//
// The last work of every call is a control: a small job that the host computes too. So kernels that
// have turned wrong are found out before a result of theirs is used.

#ifndef TESSOCL_ENGINE_H_
#define TESSOCL_ENGINE_H_

#include <atomic>
#include <memory>
#include <string>

#include "backend.h"
#include "image/descriptor.h"
#include "image/kept_images.h"
#include "lines/on_device.h"
#include "native/native_backend.h"
#include "network/runner.h"
#include "network/samples.h"
#include "runtime/verified_program.h"
#include "stages/array_stage.h"
#include "training/runner.h"

namespace tessocl {

class Engine : public Backend {
 public:
  // `variant` names the network's kernels; if it is empty, the best that pass the self-test serve.
  explicit Engine(std::shared_ptr<Device> device, std::string variant = "");

  Device& device() const { return *device_; }
  NetworkRunner& network() { return network_; }
  training::Runner& training() { return training_; }

  std::string name() const override { return device_->info().name; }
  bool given_up() const override { return device_->given_up(); }
  void Run(Call& call) override;

  // What Run does, without the arrays.
  ProgramPtr PrepareImageStage(const ImageStage& stage);
  ProgramPtr PrepareArrayStage(const ArrayStage& stage);
  void RunImage(const ImageCall& call);
  void RunLines(const ModelPtr& model, std::vector<NetworkLine>& lines);

 private:
  void RunWithControl(const ModelPtr& model, std::vector<NetworkLine>& lines, SampleLines& control,
                      const SampleLines& expected);
  // Null if it does not work on the device. The caller then brings the lines' pixels.
  ProgramPtr CuttingProgram();
  KeptImages::MemoryPtr PageOnDevice(const Call& call, const lines::Page& page);
  void RunBoxes(Call& call);

  void RunArrays(const ArrayStage& stage, Call& call);

  std::shared_ptr<Device> device_;
  NetworkRunner network_;
  training::Runner training_;
  training::Stages training_stages_;
  KeptImages kept_;
  native::NativeBackend host_{native::NativeBackend::BestSet()};
  // No two controls are alike, so none can pass on what the last one has left in a buffer.
  // A new engine may get the memory of one before it, so they all count together.
  static inline std::atomic<uint32_t> control_seed_ = 0;
  BuiltOnce<VerifiedProgram> programs_;
  BuiltOnce<lines::DevicePage> control_page_;
};

}  // namespace tessocl

#endif  // TESSOCL_ENGINE_H_
