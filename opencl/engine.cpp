// SPDX-License-Identifier: Apache-2.0

#include "engine.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "image/arrays.h"
#include "image/known_answers.h"
#include "image/samples.h"
#include "image/stages.h"
#include "image/work.h"
#include "lines/reading.h"
#include "lines/stage.h"
#include "network/arrays.h"
#include "stages/stage_work.h"

namespace tessocl {
namespace {

// A trainer and its sub-trainer. Each may take half of the memory.
constexpr size_t kMostTrainingStates = 2;
constexpr uint32_t kSelfTestSamples = 3;

std::set<std::string> TestStages(const std::vector<const ArrayStage*>& stages, Lane& lane,
                                 const ProgramPtr& program) {
  const SamplePurpose purpose =
      lane.device().simulator ? SamplePurpose::kControl : SamplePurpose::kTest;
  bool right = true;
  for (const ArrayStage* const stage : stages) {
    for (uint32_t seed = 0; seed < kSelfTestSamples && right; ++seed) {
      right = DeviceResults(*stage, seed, purpose, lane, program) ==
              NativeResults(*stage, seed, purpose);
    }
  }
  return WrongUnless(right);
}

}  // namespace

Engine::Engine(std::shared_ptr<Device> device, std::string variant)
    : device_(std::move(device)),
      network_(device_, variant),
      training_(device_, std::move(variant)),
      training_stages_([this](const ModelPtr& model) { return training_.Open(model); },
                       kMostTrainingStates),
      kept_(device_->kept_bytes()) {}

void Engine::Run(Call& call) {
  if (call.stage == kIntegerNetwork.name && lines::HasBoxes(call)) {
    RunBoxes(call);
  } else if (call.stage == kIntegerNetwork.name) {
    std::vector<NetworkLine> lines = LinesOf(call);
    RunLines(call.model, lines);
    DeliverDone(lines, call);
  } else if (training::Stages::Has(call.stage)) {
    training_stages_.Run(call);
  } else if (call.stage == kForget) {
    kept_.Forget(call.owner);
    training_stages_.Forget(call.owner);
  } else if (const ArrayStage* const stage = FindArrayStage(call.stage)) {
    RunArrays(*stage, call);
  } else if (call.stage != kPrepare) {
    RunImage(ImageCallOf(call));
  } else if (const ImageStage* const image = FindImageStage(call.Text("stage"))) {
    PrepareImageStage(*image);
  } else if (const ArrayStage* const arrays = FindArrayStage(call.Text("stage"))) {
    PrepareArrayStage(*arrays);
  } else if (call.model && call.Text("stage") == training::kStageName) {
    Require(!call.model->integer(), "only a float model can be trained");
    training_.Prepare(ModelKind::Of(*call.model));
  } else {
    Require(call.model && call.Text("stage") == kIntegerNetwork.name, "the stage is unknown here");
    network_.Prepare(call.model);
    call.Put("variant", network_.PrepareKernels(ModelKind::Of(*call.model)));
    CuttingProgram();
  }
}

ProgramPtr Engine::PrepareImageStage(const ImageStage& stage) {
  const VerifiedProgram built = programs_.Get("", [this] {
    return BuildAndVerify(*device_, ImageProgramSource(device_->info()), TestImageStages);
  });
  if (built.wrong.count(stage.name) != 0) {
    throw Failure(std::string("the self-test of ") + stage.name + " gave wrong results");
  }
  return built.program;
}

ProgramPtr Engine::PrepareArrayStage(const ArrayStage& stage) {
  Require(stage.run != nullptr, "the stage has no kernels");
  const auto build = [&]() -> VerifiedProgram {
    // A verdict is cached for a program, so its test takes every stage that has that program.
    std::vector<const ArrayStage*> users;
    std::copy_if(ArrayStages().begin(), ArrayStages().end(), std::back_inserter(users),
                 [&](const ArrayStage* other) { return other->kernels == stage.kernels; });
    if (users.at(0) != &stage) {
      return {PrepareArrayStage(*users[0]), {}};
    }
    return BuildAndVerify(
        *device_, ProgramSourceOf(stage, device_->info()),
        [&](Lane& lane, const ProgramPtr& program) { return TestStages(users, lane, program); });
  };
  return programs_.Get(stage.name, build).program;
}

void Engine::RunArrays(const ArrayStage& stage, Call& call) {
  const ProgramPtr program = PrepareArrayStage(stage);
  const uint32_t seed = ++control_seed_;
  const auto expected = NativeResults(stage, seed, SamplePurpose::kControl);
  device_->Execute([&](Lane& lane) {
    StageWork work(lane, program, call, &kept_);
    stage.run(work);
    if (DeviceResults(stage, seed, SamplePurpose::kControl, lane, program) != expected) {
      throw WrongResult(std::string("the kernels gave wrong results for a control of ") +
                        stage.name);
    }
    work.Finish();
  });
}

void Engine::RunImage(const ImageCall& call) {
  CheckJob(call.job);
  const ProgramPtr program = PrepareImageStage(*call.job.stage);
  const ImageJob job = TypicalJob(*call.job.stage, 67, 35, 50);
  const ImageJob control = FollowLeptonica(job);
  const std::vector<uint32_t> source = SampleSource(job, ++control_seed_, /*plain_noise=*/true);
  ImageResults expected(job);
  ImageResults found(job);
  RunTwin(expected.Call(job, source.data()));
  device_->Execute([&](Lane& lane) {
    RunImageStage(lane, program, call, &kept_,
                  [&] { RunImageStage(lane, program, found.Call(control, source.data())); });
    if (found.words != expected.words) {
      throw WrongResult("the kernels gave wrong results for a control image");
    }
  });
}

void Engine::RunLines(const ModelPtr& model, std::vector<NetworkLine>& lines) {
  // Two steps. As the narrowest line it is computed last.
  const std::vector<int> width = {std::max(2 * model->layers()[1].x, 2)};
  const uint32_t seed = ++control_seed_;
  SampleLines expected(*model, width, seed);
  SampleLines found(*model, width, seed);
  expected.DrawNoise(*model, seed);
  found.DrawNoise(*model, seed);
  host_.RunLines(model, expected.lines());

  RunWithControl(model, lines, found, expected);
}

void Engine::RunWithControl(const ModelPtr& model, std::vector<NetworkLine>& lines,
                            SampleLines& control, const SampleLines& expected) {
  std::vector<NetworkLine> all = lines;
  all.push_back(control.lines()[0]);
  network_.Run(model, all.data(), all.size());
  Require(all.back().done != 0, "no line fits the device's memory");
  if (control.OutputBits() != expected.OutputBits()) {
    device_->GiveUp();
    throw WrongResult("the kernels gave wrong results for a control line");
  }
  std::copy_n(all.begin(), lines.size(), lines.begin());
}

ProgramPtr Engine::CuttingProgram() {
  try {
    return PrepareArrayStage(lines::kCutLines);
  } catch (const CompileError&) {
    return nullptr;
  }
}

KeptImages::MemoryPtr Engine::PageOnDevice(const Call& call, const lines::Page& page) {
  const uint32_t number = call.owner != 0 ? call.Inputs("page", TESSOCL_WORDS)[0]->number : 0;
  const auto bytes = static_cast<size_t>(page.bytes());
  KeptImages::MemoryPtr memory = number != 0 ? kept_.Find(call.owner, number, bytes) : nullptr;
  if (memory) {
    return memory;
  }
  if (page.words == nullptr) {
    throw SourceLost();
  }
  device_->Execute([&](Lane& lane) {
    memory = kept_.Take(lane, bytes);
    Require(memory != nullptr, "the page does not fit the device's memory");
    lane.UploadPixels(memory->buffer, {page.words, bytes});
    lane.Verify();
  });
  // Without an owner, its memory serves again after the call.
  kept_.Keep(number != 0 ? call.owner : 0, number, bytes, memory);
  return memory;
}

void Engine::RunBoxes(Call& call) {
  const ProgramPtr program = CuttingProgram();
  Require(program != nullptr, "the kernels that cut lines do not work on the device");
  const lines::DevicePage control_page = control_page_.Get("", [this] {
    lines::DevicePage made = {lines::ControlPage(), nullptr};
    device_->Execute([&](Lane& lane) {
      made.buffer = lane.Constant({made.shape.words, static_cast<size_t>(made.shape.bytes())});
    });
    return made;
  });
  const lines::Page shape = lines::PageOf(call);
  const KeptImages::MemoryPtr memory = PageOnDevice(call, shape);
  const lines::DevicePage page = {shape, memory->buffer};
  lines::ReadBoxes(call, [&](const std::vector<lines::Cut>& cuts, std::vector<NetworkLine>& all) {
    std::vector<lines::DeviceLine> makers;
    makers.reserve(cuts.size());
    for (size_t i = 0; i < cuts.size(); ++i) {
      all[i].maker = &makers.emplace_back(program, page, cuts[i]);
    }
    const lines::Cut cut = lines::ControlCut(*call.model, ++control_seed_);
    Require(call.model->Takes(cut.across.to), "the model takes no control line");
    SampleLines expected(*call.model, {cut.across.to}, 0);
    SampleLines found(*call.model, {cut.across.to}, 0);
    expected.Rank(*call.model);
    found.Rank(*call.model);
    host_.RunCuts(call.model, control_page.shape, {cut}, expected.lines());
    const lines::DeviceLine maker(program, control_page, cut);
    found.lines()[0].maker = &maker;
    RunWithControl(call.model, all, found, expected);
  });
}

}  // namespace tessocl
