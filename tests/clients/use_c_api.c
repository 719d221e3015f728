// SPDX-License-Identifier: Apache-2.0
//
// Prints what Tesseract's C API makes of an image: whole, and as a rectangle of raw bytes.

#include <allheaders.h>
#include <stdio.h>
#include <tesseract/capi.h>

static void Print(char* text) {
  puts(text != NULL ? text : "(nothing)");
  TessDeleteText(text);
}

static void ReadWhole(TessBaseAPI* api, PIX* pix) {
  ETEXT_DESC* monitor = TessMonitorCreate();
  TessBaseAPISetImage2(api, pix);
  printf("status %d\n", TessBaseAPIRecognize(api, monitor));
  printf("progress %d\n", TessMonitorGetProgress(monitor));
  Print(TessBaseAPIGetUTF8Text(api));
  Print(TessBaseAPIGetTsvText(api, 0));
  TessMonitorDelete(monitor);
}

static void ReadRectangle(TessBaseAPI* api, PIX* pix) {
  const int width = pixGetWidth(pix);
  const int height = pixGetHeight(pix);
  l_uint8* bytes = NULL;
  size_t size = 0;
  pixGetRasterData(pix, &bytes, &size);
  TessBaseAPISetImage(api, bytes, width, height, 3, 3 * width);
  TessBaseAPISetSourceResolution(api, 300);
  TessBaseAPISetRectangle(api, 13, 7, width - 30, height / 2);
  Print(TessBaseAPIGetTsvText(api, 0));
  lept_free(bytes);
}

int main(int argc, char** argv) {
  PIX* pix = argc == 2 ? pixRead(argv[1]) : NULL;
  TessBaseAPI* api = TessBaseAPICreate();
  if (pix == NULL || pixGetDepth(pix) != 32 || TessBaseAPIInit3(api, NULL, "eng") != 0) {
    fputs("usage: use_c_api RGB_IMAGE\n", stderr);
    return 1;
  }
  TessBaseAPISetPageSegMode(api, PSM_AUTO);
  ReadWhole(api, pix);
  ReadRectangle(api, pix);
  TessBaseAPIDelete(api);
  pixDestroy(&pix);
  return 0;
}
