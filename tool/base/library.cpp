// SPDX-License-Identifier: Apache-2.0

#include "tool/base/library.h"

#include <fstream>
#include <iterator>
#include <sstream>
#include <string_view>

#include "tessocl/interface.h"

namespace tessocl {
namespace {

// A text of every Tesseract, a variable of every glue, and the text in glue/module/loader.cpp.
constexpr std::string_view kHelp = "Page seg mode: 0=osd only";
constexpr std::string_view kVariable = "TESSERACT_OPENCL_MODULE";
constexpr std::string_view kLeftOut = "tesseract-opencl: patches left out:";
constexpr std::string_view kModule = "; installed module: ";
// In the head of its hOCR.
constexpr std::string_view kVersion = "name='ocr-system' content='tesseract ";

}  // namespace

bool IsTesseractLibrary(const std::filesystem::path& file) {
  return file.filename().string().rfind("libtesseract", 0) == 0;
}

Library ExamineLibrary(const std::filesystem::path& file) {
  Library library;
  std::error_code ignored;
  const std::filesystem::path beside =
      std::filesystem::canonical(file, ignored).parent_path() / "tesseract-opencl" / "tessocl.so";
  library.module = beside.string();
  std::ifstream stream(file, std::ios::binary);
  for (std::string text; std::getline(stream, text, '\0');) {
    library.tesseract = library.tesseract || text.find(kHelp) != text.npos;
    if (const size_t at = text.find(kVersion); at != text.npos) {
      const size_t first = at + kVersion.size();
      library.version = text.substr(first, text.find('\'', first) - first);
    }
    library.patched = library.patched || text.find(kVariable) != text.npos;
    library.same_interface =
        library.same_interface || text.find(TESSOCL_VERSION_TEXT "\n") != text.npos;
    const size_t start = text.find(kLeftOut);
    if (const size_t middle = text.find(kModule, start); middle != text.npos) {
      std::istringstream names(text.substr(0, middle).substr(start + kLeftOut.size()));
      library.left_out.emplace(std::istream_iterator<std::string>(names),
                               std::istream_iterator<std::string>());
      library.module = text.substr(0, text.rfind('\n')).substr(middle + kModule.size());
    }
  }
  if (!library.module.empty() && IsTesseractLibrary(file) &&
      std::filesystem::exists(beside, ignored)) {
    library.module = beside.string();
  }
  return library;
}

}  // namespace tessocl
