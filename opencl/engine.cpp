// SPDX-License-Identifier: Apache-2.0

#include "engine.h"

#include <utility>

#include "image/self_test.h"
#include "image/stages.h"
#include "image/work.h"

namespace tessocl {

Engine::Engine(std::shared_ptr<Device> device, std::string variant)
    : device_(std::move(device)),
      network_(device_, variant),
      training_(device_, std::move(variant)),
      kept_(std::make_shared<KeptImages>(device_->kept_bytes())) {}

ProgramPtr Engine::ImageProgram(const ImageStage& stage) {
  const std::lock_guard lock(image_mutex_);
  if (compile_error_) {
    std::rethrow_exception(compile_error_);
  }
  if (!image_program_) {
    try {
      image_program_ =
          BuildAndVerify(*device_, ImageProgramSource(device_->info()), TestImageStages);
    } catch (const CompileError&) {
      compile_error_ = std::current_exception();
      throw;
    }
  }
  if (image_program_->wrong.count(stage.name) != 0) {
    throw Failure(std::string("the self-test of ") + stage.name + " gave wrong results");
  }
  return image_program_->program;
}

void Engine::PrepareImageStage(const ImageStage& stage) {
  ImageProgram(stage);
}

void Engine::RunImage(const ImageCall& call) {
  CheckJob(call.job);
  device_->Execute([program = ImageProgram(*call.job.stage), kept = kept_, call](Lane& lane) {
    RunImageStage(lane, program, call, kept.get());
  });
}

}  // namespace tessocl
