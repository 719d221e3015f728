// SPDX-License-Identifier: Apache-2.0

#include "tool/sample/sample.h"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <system_error>

namespace tessocl {

int RunSample(const SampleOptions& options) {
  const char* const file = options.file.c_str();
  const int implied = getImpliedFileFormat(file);
  const int format = implied == IFF_UNKNOWN ? IFF_PNG : implied;
  const bool tiff = L_FORMAT_IS_TIFF(format);
  if (options.pages > 1 && !tiff) {
    throw std::runtime_error("several pages need a file whose name ends in .tif");
  }
  PageDesign design = options.design;
  for (int index = 0; index < options.pages; ++index, ++design.seed) {
    const SamplePage page = DrawPage(design);
    // pixWrite would move a path under /tmp to another directory on some systems.
    FILE* const stream = std::fopen(file, index == 0 ? "w+b" : "r+b");
    if (stream == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + options.file);
    }
    const int failed =
        tiff ? pixWriteStreamTiffWA(stream, page.image.get(), IFF_TIFF_ZIP, index == 0 ? "w" : "a")
             : pixWriteStream(stream, page.image.get(), format);
    if (std::fclose(stream) != 0 || failed != 0) {
      throw std::runtime_error("cannot write " + options.file);
    }
    if (options.print_text) {
      std::cout << page.text;
    }
  }
  return 0;
}

}  // namespace tessocl
