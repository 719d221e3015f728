// SPDX-License-Identifier: Apache-2.0

#include "tool/train/state.h"

#include <cstdlib>

#include "runtime/paths.h"
#include "tool/base/errors.h"

namespace tessocl::train {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormat = "tesseract-opencl train ";
constexpr int kVersion = 1;
constexpr size_t kDigestDigits = 16;

JsonValue NumberOrNull(const std::optional<double>& number) {
  return number ? JsonValue(*number) : JsonValue();
}

std::optional<double> NumberIn(const JsonValue& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

}  // namespace

JsonValue JsonOf(const Curve& curve) {
  JsonValue points = JsonValue::array();
  for (const Point& point : curve) {
    points.push_back({{"iterations", point.iterations},
                      {"training_error", NumberOrNull(point.training_error)},
                      {"held_back_error", NumberOrNull(point.held_back_error)}});
  }
  return points;
}

StateFile::StateFile(const Outputs& outputs, uint64_t origin)
    : outputs_(outputs),
      prefix_("train-" + Hexadecimal(Digest(outputs.model_name())) + '-'),
      path_(Join(outputs.state_folder(), prefix_ + Hexadecimal(origin))) {}

std::optional<State> StateFile::Load() const {
  const std::string file = os::ReadFile(AsPath(path_));
  if (!StartsWith(file, kFormat)) {
    return std::nullopt;
  }
  if (std::strtol(&file[kFormat.size()], nullptr, 10) > kVersion) {
    throw WrongCall(path_ + " is the state of a later release; use that, or remove the file");
  }
  std::string_view rest = file;
  rest.remove_suffix(kDigestDigits);
  if (Hexadecimal(Digest(rest)) != file.substr(rest.size())) {
    return std::nullopt;
  }
  TakeLine(rest);
  const JsonValue facts = JsonValue::parse(TakeLine(rest));
  State state;
  for (const JsonValue& point : facts.at("curve")) {
    state.curve.push_back({point.at("iterations"), NumberIn(point.at("training_error")),
                           NumberIn(point.at("held_back_error"))});
  }
  state.checkpoint = rest.substr(0, facts.at("checkpoint_bytes"));
  state.best = rest.substr(state.checkpoint.size());
  return state;
}

void StateFile::Save(const State& state) const {
  batch::Draft draft(outputs_.drafts(), path_, path_);
  draft.Write(std::string(kFormat) + std::to_string(kVersion) + '\n');
  draft.Write(
      ToText({{"curve", JsonOf(state.curve)}, {"checkpoint_bytes", state.checkpoint.size()}}) +
      '\n');
  draft.Write(state.checkpoint);
  draft.Write(state.best);
  draft.Write(Hexadecimal(draft.content()));
  draft.Close();
  draft.TakeName(outputs_.readers());
}

std::vector<fs::path> StateFile::Rivals() const {
  std::vector<fs::path> rivals;
  for (const fs::path& file : fs::directory_iterator(AsPath(outputs_.state_folder()))) {
    if (StartsWith(AsText(file.filename()), prefix_) &&
        file.filename() != AsPath(path_).filename()) {
      rivals.push_back(file);
    }
  }
  return rivals;
}

void StateFile::RemoveRivals() const {
  for (const fs::path& file : Rivals()) {
    std::error_code ignored;
    fs::remove(file, ignored);
  }
}

}  // namespace tessocl::train
