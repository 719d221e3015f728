// SPDX-License-Identifier: Apache-2.0
//
// Builds a chart as SVG, from text, boxes and lines. Coordinates are in pixels from the top left.

#ifndef TESSOCL_TOOL_BASE_SVG_H_
#define TESSOCL_TOOL_BASE_SVG_H_

#include <string>
#include <utility>
#include <vector>

namespace tessocl {

class Svg {
 public:
  static constexpr double kMargin = 16;
  static constexpr double kHeadingHeight = 64;

  Svg(double width, double height, const std::string& title, const std::string& subtitle);

  // `style` is more attributes, each after a space.
  void Text(double x, double y, const std::string& style, const std::string& text);
  void Box(double x, double y, double width, double height, const char* colour);
  void Line(const std::vector<std::pair<double, double>>& points, const char* colour);

  std::string Finish() const { return text_ + "</svg>\n"; }

 private:
  std::string text_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_SVG_H_
