// SPDX-License-Identifier: Apache-2.0

#include "layout/sample_page.h"

#include <random>

namespace tessocl::shapes {
namespace {

class Drawing {
 public:
  explicit Drawing(uint32_t seed) : random_(seed + 1) {}

  int Below(int limit) { return static_cast<int>(random_() % limit); }
  void Begin(Extent extent) { page_ = Plane(extent); }

  // Each `thinning` halves the black pixels.
  void Paint(int x, int y, int width, int height, int thinning = 0) {
    ForEachWordOf(page_.Clip({x, y, x + width, y + height}),
                  [&](int column, int row, uint32_t bits) {
                    for (int i = 0; i < thinning; ++i) {
                      bits &= Bits();
                    }
                    page_.Row(row)[column] |= bits;
                  });
  }

  void Wind(int x, int y) {
    const int gap = 2 + Below(3);
    for (int turn = 70 + Below(25); turn-- > 0;) {
      Paint(x + gap * turn, y, 1, 5);
      Paint(x + gap * turn, y + turn % 2 * 4, gap, 1);
    }
  }

  Plane Finish() {
    const int last = page_.words() - 1;
    for (int row = 0; row < page_.height; ++row) {
      page_.Row(row)[last] |= Bits() & ~PixelsWithin(last, 0, page_.width);
    }
    return std::move(page_);
  }

 private:
  uint32_t Bits() {
    const uint32_t high = random_() << 16;
    return high ^ random_();
  }

  std::minstd_rand random_;
  Plane page_{{0, 0}};
};

}  // namespace

Plane PageOfRules(uint32_t seed, int least) {
  Drawing drawing(seed * 7919);
  const auto below = [&](int limit) { return drawing.Below(limit); };
  const Extent page = {least + below(450), least + below(300)};
  drawing.Begin(page);
  const int skew = below(3) == 0 ? 1000 : 4 + below(100);
  const auto anywhere = [&] { return std::array{below(page.width), below(page.height)}; };
  for (int lines = 2 + below(12); lines > 0; --lines) {
    const auto [x, y] = anywhere();
    const int thickness = 1 + below(below(4) == 0 ? 24 : 4);
    for (int at = below(500); at > 0; --at) {
      lines % 2 == 0 ? drawing.Paint(x + at / skew, y - 100 + at, thickness, 1)
                     : drawing.Paint(x - 100 + at, y - at / skew, 1, thickness);
    }
    if (below(4) == 0) {
      drawing.Wind(x, y);
    }
  }
  for (int marks = below(200); marks > 0; --marks) {
    const auto [x, y] = anywhere();
    const int width = 1 + below(9);
    drawing.Paint(x, y, width, 1 + below(9));
  }
  for (int patches = below(3) + least / 100; patches > 0; --patches) {
    const auto [x, y] = anywhere();
    const auto [width, height] = anywhere();
    drawing.Paint(x - 50, y - 50, width, height, below(5));
    drawing.Wind(x - 55, y - 30);
  }
  return drawing.Finish();
}

Plane ControlOfRules(uint32_t seed) {
  Drawing drawing(seed);
  drawing.Begin({37, 14});
  const int x = 25 + drawing.Below(6);
  drawing.Paint(x, 0, 2, 14);
  drawing.Paint(18, 6, 19, 1);
  drawing.Paint(x + 2, 1, 6, 1);
  drawing.Paint(x + 4, 2, 1, 2);
  drawing.Paint(x - 4, 10, 4, 1);
  drawing.Paint(2, 2, 1, 10);
  drawing.Paint(3, 3 + drawing.Below(3), 7, 3);
  return drawing.Finish();
}

Plane ControlOfPictures(uint32_t seed) {
  Drawing drawing(seed);
  drawing.Begin({128, 128});
  drawing.Paint(0, 0, 84 + drawing.Below(8), 100);
  const int y = 10 + drawing.Below(50);
  drawing.Paint(80, y, 16, 2);
  drawing.Paint(96, y + 2, 4, 2);
  return drawing.Finish();
}

void AddPage(StageSample& sample, const Plane& page) {
  sample.AddInput("shape", TESSOCL_INTS, std::vector<int32_t>{page.width, page.height});
  sample.AddInput("pixels", TESSOCL_WORDS, page.pixels);
}

}  // namespace tessocl::shapes
