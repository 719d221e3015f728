// SPDX-License-Identifier: Apache-2.0

#include "lines/cut.h"

#include <array>

namespace tessocl::lines {
namespace {

// Where a turned line's rows run on the page. Its columns run as the rows of one turn less do.
constexpr std::array<std::array<int32_t, 2>, 4> kRowDirections = {
    {{1, 0}, {0, -1}, {-1, 0}, {0, 1}}};

}  // namespace

Cut PlanCut(const Page& page, const Box& box, int height) {
  if (box.left < 0 || box.top < 0 || box.width <= 0 || box.height <= 0 ||
      box.width > page.width - box.left || box.height > page.height - box.top || box.turns < 0 ||
      box.turns > 3) {
    return {};
  }
  const bool upright = box.turns % 2 == 0;
  const float factor =
      static_cast<float>(height) / static_cast<float>(upright ? box.height : box.width);
  const bool halved = factor == 0.5F;
  // Leptonica compares its factor as a double, so 0.7F is under 0.7.
  const double wide = factor;
  const auto axis = [&](int32_t from, int turns) {
    const double exact = factor * static_cast<float>(from);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): as Leptonica.
    const int32_t to = halved ? from / 2 : static_cast<int32_t>(exact + 0.5);
    const auto [page_x, page_y] = kRowDirections[turns % 4];
    const float step = halved || to == 0 ? 32 : static_cast<float>(16.0 * from / to);
    return Cut::Axis{from, to, step, page_x, page_y};
  };
  Cut cut{};
  cut.across = axis(upright ? box.width : box.height, box.turns);
  cut.down = axis(upright ? box.height : box.width, box.turns + 3);
  // Leptonica halves twice or three times for the last two, and rounds down each time.
  if (cut.down.to != height || cut.across.to < 2 || cut.across.to > kWidestLine || wide < 0.1 ||
      factor == 0.25F || factor == 0.125F) {
    return {};
  }
  cut.page_x = box.left + (cut.across.page_x + cut.down.page_x < 0 ? box.width - 1 : 0);
  cut.page_y = box.top + (cut.across.page_y + cut.down.page_y < 0 ? box.height - 1 : 0);
  cut.stretch = halved ? 32 : wide < 0.7 ? 0 : 16;
  cut.rounding = halved || factor == 2 || factor == 4 ? 0 : 128;
  cut.reach = wide <= 0.2 || wide >= 1.4 || factor == 1 ? 0 : wide < 0.7 ? 1 : 2;
  cut.colour = page.depth == 32 ? 1 : 0;
  cut.inverted = box.inverted != 0 ? 1 : 0;
  return cut;
}

}  // namespace tessocl::lines
