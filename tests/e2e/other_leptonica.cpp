// SPDX-License-Identifier: Apache-2.0
//
// A library to preload, with which the Leptonica function that $OTHER_LEPTONICA names gives a
// plainly different image, whose size it adds to the file `sizes`.

#include <allheaders.h>
#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

namespace {

template <typename Function>
Function* Original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool IsChosen(std::string_view name) {
  const char* const chosen = std::getenv("OTHER_LEPTONICA");
  return chosen != nullptr && name == chosen;
}

// Every second stripe of the image is set.
PIX* Altered(const char* name, PIX* pix) {
  if (pix != nullptr && IsChosen(name)) {
    std::ofstream("sizes", std::ios::app) << pixGetWidth(pix) << 'x' << pixGetHeight(pix) << '\n';
    for (int y = 0; y < pixGetHeight(pix); y += 6) {
      pixRasterop(pix, 0, y, pixGetWidth(pix), 3, PIX_SET, nullptr, 0, 0);
    }
  }
  return pix;
}

}  // namespace

#define ORIGINAL(name) Original<decltype(name)>(#name)

PIX* pixReadStreamJpeg(FILE* fp, l_int32 cmapflag, l_int32 reduction, l_int32* pnwarn,
                       l_int32 hint) {
  return Altered(__func__, ORIGINAL(pixReadStreamJpeg)(fp, cmapflag, reduction, pnwarn, hint));
}

PIX* pixConvertRGBToLuminance(PIX* pixs) {
  return Altered(__func__, ORIGINAL(pixConvertRGBToLuminance)(pixs));
}

PIX* pixOpenBrick(PIX* pixd, PIX* pixs, l_int32 hsize, l_int32 vsize) {
  return Altered(__func__, ORIGINAL(pixOpenBrick)(pixd, pixs, hsize, vsize));
}

PIX* pixSeedfillBinary(PIX* pixd, PIX* pixs, PIX* pixm, l_int32 connectivity) {
  return Altered(__func__, ORIGINAL(pixSeedfillBinary)(pixd, pixs, pixm, connectivity));
}

PIX* pixDistanceFunction(PIX* pixs, l_int32 connectivity, l_int32 outdepth, l_int32 boundcond) {
  return Altered(__func__, ORIGINAL(pixDistanceFunction)(pixs, connectivity, outdepth, boundcond));
}

PIX* pixBlockconv(PIX* pix, l_int32 wc, l_int32 hc) {
  return Altered(__func__, ORIGINAL(pixBlockconv)(pix, wc, hc));
}

PIX* pixScale(PIX* pixs, l_float32 scalex, l_float32 scaley) {
  return Altered(__func__, ORIGINAL(pixScale)(pixs, scalex, scaley));
}

// It has no image to alter, and counts one too many instead.
l_ok pixCountPixels(PIX* pixs, l_int32* pcount, l_int32* tab8) {
  const l_ok status = ORIGINAL(pixCountPixels)(pixs, pcount, tab8);
  *pcount += IsChosen(__func__) ? 1 : 0;
  return status;
}

l_ok pixOtsuAdaptiveThreshold(PIX* pixs, l_int32 sx, l_int32 sy, l_int32 smoothx, l_int32 smoothy,
                              l_float32 scorefract, PIX** ppixth, PIX** ppixd) {
  const l_ok status =
      ORIGINAL(pixOtsuAdaptiveThreshold)(pixs, sx, sy, smoothx, smoothy, scorefract, ppixth, ppixd);
  Altered(__func__, *ppixd);
  return status;
}

l_ok pixSauvolaBinarizeTiled(PIX* pixs, l_int32 whsize, l_float32 factor, l_int32 nx, l_int32 ny,
                             PIX** ppixth, PIX** ppixd) {
  const l_ok status =
      ORIGINAL(pixSauvolaBinarizeTiled)(pixs, whsize, factor, nx, ny, ppixth, ppixd);
  Altered(__func__, *ppixd);
  return status;
}
