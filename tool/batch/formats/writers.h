// SPDX-License-Identifier: Apache-2.0
//
// Writes a page in Tesseract's output formats from a list of words. It is for pages whose words
// come from a PDF's own text, which Tesseract has not read.

#ifndef TESSOCL_TOOL_BATCH_FORMATS_WRITERS_H_
#define TESSOCL_TOOL_BATCH_FORMATS_WRITERS_H_

#include <optional>
#include <string>

#include "tool/batch/formats/words.h"

namespace tessocl::batch {

// As the first page of a document, without an image's name. Nothing for a format that it does not
// know.
std::optional<std::string> WritePage(const std::string& format, const PageWords& page,
                                     int resolution);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_FORMATS_WRITERS_H_
