// SPDX-License-Identifier: Apache-2.0

#include "tool/chart/chart.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <set>

#include "tool/base/letters.h"
#include "tool/base/printing.h"
#include "tool/bench/bench_modes.h"

namespace tessocl {
namespace {

constexpr double kWidth = 760;
constexpr double kMargin = 16;
constexpr double kBarsLeft = 310;
constexpr double kLongestBar = 380;
constexpr double kBarsTop = 64;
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

std::string Attribute(const char* name, double value) {
  return std::string(" ") + name + "=\"" + Decimal(value, 0) + "\"";
}

void Text(double x, double y, const char* style, const std::string& text) {
  std::cout << "<text" << Attribute("x", x) << Attribute("y", y) << style << '>'
            << XmlText(Printable(text)) << "</text>\n";
}

void Box(double x, double y, double width, double height, const char* colour) {
  std::cout << "<rect" << Attribute("x", x) << Attribute("y", y) << Attribute("width", width)
            << Attribute("height", height) << " fill=\"" << colour << "\"/>\n";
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
  const double height = kBarsTop + kRowHeight * static_cast<double>(chart.bars.size()) + kMargin;
  // Its own background keeps it readable on a dark page.
  std::cout << R"(<svg xmlns="http://www.w3.org/2000/svg")" << Attribute("width", kWidth)
            << Attribute("height", height)
            << R"( font-family="sans-serif" font-size="14" fill="#222">)" << '\n';
  Box(0, 0, kWidth, height, "#fff");
  Text(kMargin, 26, R"( font-size="16" font-weight="bold")",
       "Speed against stock Tesseract, with the same output");
  Text(kMargin, 46, R"( font-size="12" fill="#666")", hosts);
  double top = kBarsTop;
  for (const Bar& bar : chart.bars) {
    const double length = kLongestBar * bar.ratio / longest;
    const double baseline = top + kBarHeight * 3 / 4;
    Text(kBarsLeft - 8, baseline, R"( text-anchor="end")", bar.title);
    Box(kBarsLeft, top, length, kBarHeight, bar.colour);
    Text(kBarsLeft + length + 6, baseline, "", Decimal(bar.ratio, 1) + "\xc3\x97");
    top += kRowHeight;
  }
  std::cout << "</svg>\n";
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
