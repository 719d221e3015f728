// SPDX-License-Identifier: Apache-2.0

#include "training/probe.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/parallel_for.h"
#include "base/pix_ptr.h"
#include "input.h"
#include "networkscratch.h"
#include "training/module_trainer.h"

namespace tessocl::glue {
namespace {

// Adam or momentum twice, and a line of a batch. A sum over that many steps has whole vectors and
// a tail in each of Tesseract's dot products.
constexpr struct {
  int steps;
  UpdateSettings settings;
} kSamples[] = {
    {35, {1e-3F, 0.6F, 0.999F, 1}}, {2, {2e-3F, 0.9F, 0.99F, 7}}, {1, {1e-3F, -1, 0.999F, 8}}};

PixPtr DrawImage(int width, int height, tesseract::TRand& generator) {
  PixPtr image(pixCreate(width, height, 8));
  std::generate_n(pixGetData(image.get()), pixGetWpl(image.get()) * height,
                  [&] { return static_cast<l_uint32>(generator.IntRand()) * 2654435761U; });
  return image;
}

}  // namespace

std::optional<bool> TrainsAlike(const TessOclTable& table, tesseract::LSTMRecognizer& recognizer,
                                const LayerList& layers) {
  const NoOpenMp no_open_mp;
  const std::unique_ptr<tesseract::Network> ours = layers.CopyNetwork();
  auto trainer = std::make_unique<ModuleTrainer>(table, recognizer, *ours);
  if (!trainer->is_open()) {
    return std::nullopt;
  }
  const std::unique_ptr<tesseract::Network> theirs = layers.CopyNetwork();
  tesseract::TRand generator;
  theirs->SetRandomizer(&generator);
  tesseract::NetworkScratch scratch;
  for (const auto& [steps, settings] : kSamples) {
    const PixPtr image = DrawImage((steps + 1) * layers.step() - 1, layers.height(), generator);
    tesseract::NetworkIO outputs;
    if (!trainer->Forward(image.get(), generator, &outputs)) {
      return std::nullopt;
    }
    tesseract::NetworkIO inputs;
    tesseract::NetworkIO deltas;
    tesseract::Input::PreparePixInput(theirs->InputShape(), image.get(), &generator, &inputs);
    theirs->Forward(false, inputs, nullptr, &scratch, &deltas);
    const size_t count = size_t{1} * steps * layers.outputs();
    if (std::memcmp(outputs.f(0), deltas.f(0), count * sizeof(float)) != 0) {
      return false;
    }
    std::generate_n(deltas.f(0), count, [&] { return generator.SignedRand(0.1); });
    trainer->Backward(deltas, settings);
    theirs->Backward(false, deltas, &scratch, &inputs);
    theirs->Update(settings.rate, settings.momentum, settings.beta, settings.samples);
  }
  trainer.reset();
  return LearntBits(*ours) == LearntBits(*theirs);
}

}  // namespace tessocl::glue
