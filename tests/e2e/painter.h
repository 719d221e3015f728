// SPDX-License-Identifier: Apache-2.0
//
// Seeded patches of marks that are hard on layout analysis, at one bit a pixel.

#ifndef TESSOCL_TESTS_E2E_PAINTER_H_
#define TESSOCL_TESTS_E2E_PAINTER_H_

#include <allheaders.h>

#include <cmath>
#include <cstdint>
#include <random>

#include "image/pix.h"

namespace tessocl {

class Painter {
 public:
  explicit Painter(uint32_t seed) : random_(seed) {}

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

  PixPtr Speckle(int width, int height) {
    const int percent = Between(8, 40);
    const int grain = Between(1, 3);
    return Marks(width, height, grain, grain, [&](Pix* pix, int x, int y) {
      Blot(pix, x, y, Between(1, 100) <= percent ? grain : 0, grain);
    });
  }

  PixPtr Halftone(int width, int height) {
    const int pitch = Between(4, 8);
    return Marks(width, height, pitch, pitch, [&](Pix* pix, int x, int y) {
      const int size =
          static_cast<int>(pitch * (0.6 + 0.45 * std::sin(x / 70.0) * std::cos(y / 50.0)));
      Blot(pix, x, y, size, size);
    });
  }

  PixPtr Hatching(int width, int height) {
    return Marks(width, height, 14, 20, [&](Pix* pix, int x, int y) {
      pixRenderLine(pix, x, y, x + Between(0, 9), y + Between(6, 18), 3, L_SET_PIXELS);
    });
  }

  PixPtr Ledger(int width, int height) {
    const int column = Between(80, 130);
    const int rule = Between(0, 2);
    return Marks(width, height, column, 40, [&](Pix* pix, int x, int y) {
      Blot(pix, x, y, column, rule);
      Blot(pix, x, y, rule, 40);
      Word(pix, x + 12, y + 10, Between(2, 4), 14, 0, 20);
    });
  }

  // Some rows have a fixed pitch, and the others leave that in doubt.
  PixPtr Typing(int width, int height) {
    const int size = Between(18, 24);
    return Marks(width, height, Between(220, 400), 2 * size + 10, [&](Pix* pix, int x, int y) {
      const int wobble = Between(0, 2) * 2;
      for (int word = Between(1, 3); word > 0; --word) {
        x = Word(pix, x, y, Between(1, 4), size, wobble, size + Between(0, 2)) + size;
      }
    });
  }

  static void Blot(Pix* pix, int x, int y, int width, int height) {
    pixRasterop(pix, x, y, width, height, PIX_SET, nullptr, 0, 0);
  }

 private:
  // Of hollow letters. Returns where it ends.
  int Word(Pix* pix, int x, int y, int letters, int pitch, int wobble, int height) {
    for (; letters > 0; --letters, x += pitch + Between(-wobble, wobble)) {
      const int width = Between(pitch / 2, pitch - 4);
      const int left = x + (pitch - width) / 2;
      Blot(pix, left, y, width, height);
      pixRasterop(pix, left + 3, y + 3, width - 6, height - 6, PIX_CLR, nullptr, 0, 0);
    }
    return x;
  }

  template <typename Mark>
  static PixPtr Marks(int width, int height, int across, int down, const Mark& mark) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    for (int y = 0; y < height; y += down) {
      for (int x = 0; x < width; x += across) {
        mark(pix.get(), x, y);
      }
    }
    return pix;
  }

  std::minstd_rand random_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_E2E_PAINTER_H_
