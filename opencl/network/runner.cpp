// SPDX-License-Identifier: Apache-2.0

#include "network/runner.h"

#include <algorithm>
#include <utility>

#include "network/self_test.h"
#include "runtime/log.h"

namespace tessocl {

NetworkRunner::NetworkRunner(std::shared_ptr<Device> device, std::string variant)
    : device_(std::move(device)),
      variant_(std::move(variant)),
      models_(device_->constant_bytes()),
      batcher_(device_->lane_count(), [this](const ModelPtr& model, Batcher::Lines lines) {
        RunInBatches(model, std::move(lines));
      }) {}

NetworkKernels NetworkRunner::Build(ModelKind kind) {
  Require(kind.integer || device_->info().denormals,
          "float models need subnormal numbers, which the device flushes to zero");
  const std::vector<std::string> names =
      variant_.empty() ? VariantsFor(device_->info(), kind) : std::vector{variant_};
  for (auto name = names.begin();; ++name) {
    try {
      const Variant& variant = FindVariant(*name);
      const auto test = [&](Lane& lane, const ProgramPtr& program) {
        return WrongUnless(TestNetworkKernels(lane, {program, variant}, kind));
      };
      const ProgramPtr program =
          BuildAndVerify(*device_, NetworkProgramSource(device_->info(), *name, kind), test)
              .program;
      Log(LogLevel::kInfo, kind.Name() + " models use the " + *name + " kernels");
      return {program, variant};
    } catch (const std::runtime_error& error) {
      if (name + 1 == names.end() || device_->given_up()) {
        throw;
      }
      Log(LogLevel::kInfo, "the " + *name + " kernels are passed over: " + error.what());
    }
  }
}

NetworkKernels NetworkRunner::Kernels(ModelKind kind) {
  return built_.Get(kind.Name(), [&] { return Build(kind); });
}

// Runs `work` in a lane with the model loaded.
void NetworkRunner::WithModel(const ModelPtr& model,
                              const std::function<void(Lane&, const LoadedModel&)>& work) {
  const NetworkKernels kernels = Kernels(ModelKind::Of(*model));
  Require(model->bytes().size() <= device_->constant_bytes(),
          "the model does not fit the device's memory");
  device_->Execute([&](Lane& lane) {
    std::shared_ptr<const LoadedModel> loaded = models_.Find(model->identity());
    if (!loaded) {
      const auto fresh = std::make_shared<LoadedModel>(lane, kernels, model);
      loaded = models_.Add(model->identity(), fresh, fresh->bytes);
    }
    work(lane, *loaded);
  });
}

void NetworkRunner::RunInBatches(const ModelPtr& model, Batcher::Lines lines) {
  std::stable_sort(lines.begin(), lines.end(), [](const NetworkLine* a, const NetworkLine* b) {
    return std::pair(FormOf(*a), a->width) > std::pair(FormOf(*b), b->width);
  });
  std::vector<NetworkLine> sorted;
  for (const NetworkLine* line : lines) {
    sorted.push_back(*line);
  }
  for (size_t first = 0, fitting = 0; first < lines.size(); first += std::max<size_t>(fitting, 1)) {
    WithModel(model, [&](Lane& lane, const LoadedModel& loaded) {
      fitting = LinesThatFit(lane, loaded, &sorted[first], sorted.size() - first);
      if (fitting > 0) {
        RunBatch(lane, loaded, &sorted[first], fitting, nullptr);
      } else {
        Log(LogLevel::kInfo,
            "a line is read on the processor: it does not fit the device's memory");
      }
    });
    for (size_t i = first; i < first + fitting; ++i) {
      lines[i]->done = 1;
    }
  }
}

void NetworkRunner::Prepare(const ModelPtr& model) {
  WithModel(model, [](Lane&, const LoadedModel&) {});
}

void NetworkRunner::Run(const ModelPtr& model, NetworkLine* lines, size_t count) {
  Batcher::Lines taken;
  for (NetworkLine* line = lines; line != lines + count; ++line) {
    line->done = 0;
    if (model->Takes(*line)) {
      taken.push_back(line);
    } else {
      Log(LogLevel::kInfo,
          "a line is read on the processor: its width or contrast is out of range");
    }
  }
  if (!taken.empty()) {
    // Before it takes a lane from callers whose kernels are ready.
    Kernels(ModelKind::Of(*model));
    batcher_.Run(model, std::move(taken));
  }
}

LayerTrace NetworkRunner::Trace(const ModelPtr& model, const NetworkLine& line) {
  Require(model->Takes(line), "the line's width is out of range");
  LayerTrace trace;
  WithModel(model, [&](Lane& lane, const LoadedModel& loaded) {
    RunBatch(lane, loaded, &line, 1, &trace);
  });
  return trace;
}

}  // namespace tessocl
