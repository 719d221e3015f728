// SPDX-License-Identifier: Apache-2.0

#include "tool/train/course.h"

#include <algorithm>

#include "tool/train/summary.h"

namespace tessocl::train {

Course::Course(int iterations, const Truth& truth, Programs& programs, const StateFile& file,
               StatusLine& status)
    : iterations_(iterations),
      truth_(truth),
      programs_(programs),
      file_(file),
      status_(status),
      schedule_(truth.held_back().size()),
      end_(std::max(iterations, 1)) {}

void Course::Show(int done) {
  done_ = std::max(done_, done);
  std::string text = Counted(done_, "line");
  if (training_error_) {
    text += Format(", %.2f%% wrong", *training_error_);
  }
  if (held_back_error_) {
    text += Format(", %.2f%% held back", *held_back_error_);
  }
  if (done_ > first_) {
    const double seconds = stopwatch_.Milliseconds() / 1000;
    text += ", " + Duration(seconds * std::max(end_ - done_, 0) / (done_ - first_)) +
            (iterations_ > 0 ? " left" : "+ left");
  }
  status_.Show(std::min(1.0 * done_ / end_, 1.0), text);
}

double Course::Test(const std::string& model) {
  const Lines& lines = truth_.held_back();
  const double error =
      ErrorRate(Judge(lines, programs_.Read(model, lines, [&](auto...) { Show(0); })));
  held_back_error_ = error;
  return error;
}

State Course::Begin(const std::string& base) {
  return {{{0, {}, base.empty() ? 100 : Test(base)}}};
}

void Course::Advance(State& state) {
  const int pause = PauseAfter(state.iterations());
  Point point{std::min(pause, end_)};
  point.training_error =
      programs_.trainer().Train(state.checkpoint, point.iterations, [&](int done, auto error) {
        training_error_ = error ? error : training_error_;
        Show(done);
      });
  // To go on from anywhere but a pause would give another model than one run does.
  if (point.iterations < pause) {
    return state.curve.push_back(point);
  }
  // No result of the test makes this pause the last.
  if (pause < end_) {
    programs_.trainer().TrainAhead(std::min(PauseAfter(pause), end_));
  }
  std::string model;
  if (schedule_.IsTestDue(state.curve, pause)) {
    model = programs_.ModelOf(state.checkpoint, /*integer=*/false);
    point.held_back_error = Test(model);
  }
  state.curve.push_back(point);
  if (Best(state.curve) == &state.curve.back()) {
    state.best = Traineddata::Parse(model).parts[Traineddata::kNetwork];
  }
  file_.Save(state);
}

Result Course::Finish(State state) {
  first_ = done_ = state.iterations();
  stopwatch_ = {};
  while (state.iterations() < (end_ = iterations_ > 0 ? iterations_ : schedule_.End(state.curve))) {
    Advance(state);
  }
  programs_.trainer().End();
  if (iterations_ > 0) {
    return {state.curve, iterations_, std::move(state.checkpoint)};
  }
  return {state.curve, Best(state.curve)->iterations, std::move(state.best)};
}

}  // namespace tessocl::train
