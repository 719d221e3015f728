// SPDX-License-Identifier: Apache-2.0

#include "tool/base/svg.h"

#include "tool/base/letters.h"
#include "tool/base/printing.h"

namespace tessocl {
namespace {

std::string Attribute(const char* name, double value) {
  return std::string(" ") + name + "=\"" + Decimal(value, 0) + "\"";
}

}  // namespace

Svg::Svg(double width, double height, const std::string& title, const std::string& subtitle)
    : text_(R"(<svg xmlns="http://www.w3.org/2000/svg")" + Attribute("width", width) +
            Attribute("height", height) +
            R"( font-family="sans-serif" font-size="14" fill="#222">)" + '\n') {
  // Its own background keeps it readable on a dark page.
  Box(0, 0, width, height, "#fff");
  Text(kMargin, 26, R"( font-size="16" font-weight="bold")", title);
  Text(kMargin, 46, R"( font-size="12" fill="#666")", subtitle);
}

void Svg::Text(double x, double y, const std::string& style, const std::string& text) {
  text_ += "<text" + Attribute("x", x) + Attribute("y", y) + style + '>' +
           XmlText(Printable(text)) + "</text>\n";
}

void Svg::Box(double x, double y, double width, double height, const char* colour) {
  text_ += "<rect" + Attribute("x", x) + Attribute("y", y) + Attribute("width", width) +
           Attribute("height", height) + " fill=\"" + colour + "\"/>\n";
}

void Svg::Line(const std::vector<std::pair<double, double>>& points, const char* colour) {
  text_ += std::string(R"(<polyline fill="none" stroke-width="2" stroke=")") + colour;
  text_ += "\" points=\"";
  for (const auto& [x, y] : points) {
    text_ += Decimal(x, 1) + ',' + Decimal(y, 1) + ' ';
  }
  text_ += "\"/>\n";
}

}  // namespace tessocl
