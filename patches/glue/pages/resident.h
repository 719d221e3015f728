// SPDX-License-Identifier: Apache-2.0
//
// Lets one `tesseract` process stay loaded and read file after file, for `tesseract-opencl batch`
// and the plugin for OCRmyPDF.
//
// The arguments that name its pipe (base/tool_channel.h) are the image's and the output's. After
// each file the process writes a line there: 0 for a success, or 1. It then reads the next request:
// T for a PDF of text alone or U for the usual one, the file's name, and NUL. It ends when the pipe
// closes. It ends sooner, with the usual status and no line, if the last file could affect the
// next.

#ifndef TESSOCL_GLUE_PAGES_RESIDENT_H_
#define TESSOCL_GLUE_PAGES_RESIDENT_H_

#include <tesseract/export.h>

#include <functional>

namespace tesseract {
class TessBaseAPI;
}

namespace tessocl::glue {

// False if a wrapper script has changed either name or closed the pipe, since such a script must
// see every file.
TESS_API bool StaysResident(const char* image, const char* output);

// `read` writes all outputs of a file. Returns the command's status.
TESS_API int ReadRequestedFiles(tesseract::TessBaseAPI& api, const char* first,
                                const std::function<bool(const char*)>& read);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_RESIDENT_H_
