// SPDX-License-Identifier: Apache-2.0

#include "tool/chart/chart.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <set>

#include "tool/base/printing.h"
#include "tool/base/svg.h"
#include "tool/bench/bench_modes.h"

namespace tessocl {
namespace {

constexpr double kWidth = 760;
constexpr double kBarsLeft = 310;
constexpr double kLongestBar = 380;
constexpr double kRowHeight = 28;
constexpr double kBarHeight = 20;

struct Bar {
  std::string title;
  double ratio;
  const char* colour;
};

struct Chart {
  std::set<std::string> hosts;
  std::vector<Bar> bars;
};

void AddResults(const JsonValue& results, const std::vector<std::string>& modes, Chart& chart) {
  const std::string label = results.at("label");
  for (const JsonValue& job : results.at("jobs")) {
    const std::string name = job.at("mode");
    const auto* const mode = std::find_if(kBenchModes.begin(), kBenchModes.end(),
                                          [&](const BenchMode& own) { return name == own.name; });
    const double ratio = job.at("ratio");
    if (mode == kBenchModes.end() || ratio <= 0) {
      throw std::runtime_error("its job '" + Printable(name) + "' is not one of bench's");
    }
    if (!modes.empty() && std::count(modes.begin(), modes.end(), name) == 0) {
      continue;
    }
    if (job.at("same") != true) {
      throw std::runtime_error("the outputs of " + name + " differ from stock's");
    }
    chart.bars.push_back({(label.empty() ? label : label + ", ") + mode->title, ratio,
                          mode->setup == Setup::kHost ? "#8fb8de" : "#2a6fb0"});
    const JsonValue& device = results.at("device");
    chart.hosts.insert(results.at("tesseract").get<std::string>() + ", " +
                       (device.is_null() ? "no device" : device.get<std::string>()) + ", " +
                       std::to_string(results.at("cores").get<int>()) + " cores");
  }
}

void Draw(Chart chart) {
  chart.bars.insert(chart.bars.begin(), {"stock", 1, "#999"});
  double longest = 0;
  for (const Bar& bar : chart.bars) {
    longest = std::max(longest, bar.ratio);
  }
  std::string hosts;
  for (const std::string& host : chart.hosts) {
    hosts += (hosts.empty() ? "" : "; ") + host;
  }
  double top = Svg::kHeadingHeight;
  Svg svg(kWidth, top + kRowHeight * static_cast<double>(chart.bars.size()) + Svg::kMargin,
          "Speed against stock Tesseract, with the same output", hosts);
  for (const Bar& bar : chart.bars) {
    const double length = kLongestBar * bar.ratio / longest;
    const double baseline = top + kBarHeight * 3 / 4;
    svg.Text(kBarsLeft - 8, baseline, R"( text-anchor="end")", bar.title);
    svg.Box(kBarsLeft, top, length, kBarHeight, bar.colour);
    svg.Text(kBarsLeft + length + 6, baseline, "", Decimal(bar.ratio, 1) + "\xc3\x97");
    top += kRowHeight;
  }
  std::cout << svg.Finish();
}

}  // namespace

int RunChart(const ChartOptions& options) {
  Chart chart;
  for (const std::string& file : options.files) {
    try {
      AddResults(JsonValue::parse(std::ifstream(file)), options.modes, chart);
    } catch (const JsonValue::exception& error) {
      throw std::runtime_error(file + " is not the output of 'bench --json': " + error.what());
    } catch (const std::exception& error) {
      throw std::runtime_error(file + ": " + error.what());
    }
  }
  if (chart.bars.empty()) {
    throw std::runtime_error("the results hold no job to draw");
  }
  Draw(chart);
  return 0;
}

}  // namespace tessocl
