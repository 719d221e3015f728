// SPDX-License-Identifier: Apache-2.0

#include "tool/train/summary.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

#include "tool/base/letters.h"
#include "tool/base/printing.h"
#include "tool/base/svg.h"
#include "tool/train/state.h"
#include "tool/train/unicode.h"

namespace tessocl::train {
namespace {

constexpr size_t kWorstLines = 10;

constexpr double kWidth = 760;
constexpr double kHeight = 420;
constexpr double kLeft = 64;
constexpr double kRight = kWidth - 40;
constexpr double kTop = Svg::kHeadingHeight + 8;
constexpr double kBottom = kHeight - 48;
constexpr const char* kHeldBackColour = "#2a6fb0";
constexpr const char* kTrainingColour = "#999";

size_t EditDistance(const std::u32string& one, const std::u32string& other) {
  std::vector<size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char32_t letter : one) {
    size_t diagonal = row[0]++;
    for (size_t index = 0; index < other.size(); ++index) {
      const size_t replaced = diagonal + (letter == other[index] ? 0 : 1);
      diagonal = row[index + 1];
      row[index + 1] = std::min({replaced, diagonal + 1, row[index] + 1});
    }
  }
  return row.back();
}

// 1, 2 or 5 times a power of ten, of which at most five span the range.
double TickFor(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  const double least = range / 5 / power;
  return power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

JsonValue WorstLines(const Summary& summary) {
  std::vector<std::pair<const Reading*, bool>> wrong;
  for (const Readings* const side : {&summary.held_back, &summary.training}) {
    for (const Reading& reading : *side) {
      if (reading.errors > 0) {
        wrong.emplace_back(&reading, side == &summary.held_back);
      }
    }
  }
  std::stable_sort(wrong.begin(), wrong.end(), [](const auto& one, const auto& other) {
    return one.first->errors * other.first->letters > other.first->errors * one.first->letters;
  });
  wrong.resize(std::min(wrong.size(), kWorstLines));
  JsonValue lines = JsonValue::array();
  for (const auto& [reading, held_back] : wrong) {
    lines.push_back({{"image", reading->line->image_path},
                     {"text", reading->line->text_path},
                     {"held_back", held_back},
                     {"error", ErrorRate({*reading})},
                     {"truth", reading->line->text},
                     {"read", InLogicalOrder(reading->text)}});
  }
  return lines;
}

JsonValue JsonOf(const Summary& summary) {
  const auto path = [](const std::string& text) {
    return text.empty() ? JsonValue() : JsonValue(text);
  };
  JsonValue added = JsonValue::array();
  std::u32string letters = summary.added;
  std::sort(letters.begin(), letters.end());
  for (const char32_t letter : letters) {
    added.push_back(Utf8Of(letter));
  }
  JsonValue unused = JsonValue::array();
  for (const UnusedFile& file : summary.truth.unused()) {
    unused.push_back({{"file", file.path}, {"cause", file.cause}});
  }
  return {{"model", path(summary.model)},
          {"chart", path(summary.chart)},
          {"iterations", summary.iterations},
          {"training_lines", summary.training.size()},
          {"held_back_lines", summary.held_back.size()},
          {"added", added},
          {"error_before", summary.curve.front().held_back_error.value_or(0)},
          {"error_after", ErrorRate(summary.held_back)},
          {"curve", train::JsonOf(summary.curve)},
          {"worst", WorstLines(summary)},
          {"unused", unused}};
}

}  // namespace

Readings Judge(const Lines& lines, const std::vector<std::string>& texts) {
  Readings readings;
  for (size_t index = 0; index < lines.size(); ++index) {
    // `tesseract` prints no space at a line's ends.
    std::string text = texts[index].substr(0, texts[index].find_last_not_of(' ') + 1);
    text.erase(0, text.find_first_not_of(' '));
    const std::u32string truth = LettersOf(lines[index]->labels);
    readings.push_back({lines[index], text, truth.size(), EditDistance(truth, LettersOf(text))});
  }
  return readings;
}

double ErrorRate(const Readings& readings) {
  double letters = 0;
  double errors = 0;
  for (const Reading& reading : readings) {
    letters += static_cast<double>(reading.letters);
    errors += static_cast<double>(reading.errors);
  }
  return std::round(1e6 * errors / letters) / 1e4;
}

std::string ChartOf(const Summary& summary) {
  double highest = 0.1;
  for (const Point& point : summary.curve) {
    highest =
        std::max({highest, point.held_back_error.value_or(0), point.training_error.value_or(0)});
  }
  const double error_tick = TickFor(highest);
  const auto rows = static_cast<int>(std::ceil(highest / error_tick));
  const int last = summary.curve.back().iterations;
  const auto x_of = [&](double lines) { return kLeft + (kRight - kLeft) * lines / last; };
  const auto y_of = [&](double error) {
    return kBottom - (kBottom - kTop) * error / (rows * error_tick);
  };
  Svg svg(kWidth, kHeight, "Wrong characters as training goes on",
          Format("The model is that after %d lines, with %.2f%% on the held-back ones.",
                 summary.iterations, ErrorRate(summary.held_back)));
  for (int row = 0; row <= rows; ++row) {
    const double y = y_of(row * error_tick);
    svg.Box(kLeft, y, kRight - kLeft, 1, "#ddd");
    svg.Text(kLeft - 8, y + 5, R"( text-anchor="end")", Format("%g%%", row * error_tick));
  }
  for (int lines = 0; lines <= last; lines += static_cast<int>(TickFor(std::max(last, 5)))) {
    svg.Text(x_of(lines), kBottom + 20, R"( text-anchor="middle")", std::to_string(lines));
  }
  svg.Text(kRight, kBottom + 40, R"( text-anchor="end")", "lines trained on");
  svg.Box(x_of(summary.iterations), kTop, 1, kBottom - kTop, "#ddd");
  double legend = 26;
  for (const auto& [error, colour, name] :
       {std::tuple(&Point::training_error, kTrainingColour, "latest training lines"),
        std::tuple(&Point::held_back_error, kHeldBackColour, "held-back lines")}) {
    std::vector<std::pair<double, double>> points;
    for (const Point& point : summary.curve) {
      if (const std::optional<double> rate = point.*error) {
        points.emplace_back(x_of(point.iterations), y_of(*rate));
      }
    }
    svg.Line(points, colour);
    svg.Text(kRight, legend, Format(R"( text-anchor="end" fill="%s")", colour), name);
    legend += 20;
  }
  return svg.Finish();
}

void PrintSummary(const Summary& summary, bool json) {
  const JsonValue facts = JsonOf(summary);
  if (json) {
    return PrintJson(facts);
  }
  const auto shown = [](const JsonValue& text) { return Shown(text.get<std::string>()); };
  if (!facts["worst"].empty()) {
    std::cout << "The lines that it reads worst; check their truth:\n";
    for (const JsonValue& line : facts["worst"]) {
      std::cout << Format("%6.1f%%  ", line["error"].get<double>()) << shown(line["text"])
                << "\n  truth  " << shown(line["truth"]) << "\n  read   " << shown(line["read"])
                << '\n';
    }
    std::cout << '\n';
  }
  const double before = facts["error_before"];
  const double after = facts["error_after"];
  std::cout << "Wrong characters in " << Counted(summary.held_back.size(), "held-back line")
            << Format(": %.2f%% before, %.2f%% after training on ", before, after)
            << Counted(summary.iterations, "line") << ".\n"
            << (after > before ? "So the new model reads those worse than the old one.\n" : "");
  for (const auto& [title, key] : {std::pair("Model: ", "model"), {"Learning curve: ", "chart"}}) {
    if (!facts[key].is_null()) {
      std::cout << title << shown(facts[key]) << '\n';
    }
  }
}

}  // namespace tessocl::train
