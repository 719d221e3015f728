// SPDX-License-Identifier: Apache-2.0
//
// Document presents any input, whether an image file, a PDF or a book of images, as a sequence of
// pages, and makes image files of them that Tesseract can read.

#ifndef TESSOCL_TOOL_BATCH_DOCUMENT_H_
#define TESSOCL_TOOL_BATCH_DOCUMENT_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "tool/base/run.h"
#include "tool/batch/formats/words.h"
#include "tool/batch/inputs.h"

namespace tessocl::batch {

// The limits that docs/batch.md states. A side is limited by Tesseract, the area by Leptonica.
constexpr uint64_t kLongestSide = 32767;
constexpr uint64_t kMostPixels = (uint64_t{1} << 29) - 1;
constexpr size_t kMostPages = 100000;

// From 0, without `end`.
struct PageRange {
  size_t first = 0;
  size_t end = 0;

  size_t size() const { return end - first; }
};

// The text that a page of a PDF has already.
struct TypedText {
  PageWords shown;  // The words that the page's picture shows.
  PageWords all;    // Also the covered ones, which must reach no output.
  int resolution = 0;
  // No word shows, and the page is a scan: an earlier OCR layer lies under its picture.
  bool under_scan = false;
};

// A file that Tesseract can read.
struct PageImage {
  std::string path;
  std::shared_ptr<const TemporaryFile> temporary = {};  // Unless it is the input itself.
  size_t pages = 1;
  std::optional<TypedText> typed = {};
};

struct Surroundings {
  const Folder& temporary;
  const Deadline& deadline;
};

class SearchablePdf;

// The functions throw BadFile. Several threads may make images at once.
class Document {
 public:
  virtual ~Document() = default;

  virtual size_t pages() const = 0;
  virtual const std::string& NameOf(size_t page) const = 0;

  // A fault that lost nothing, known once the images have been made.
  virtual std::string warning() const { return ""; }

  // Its pages are lines or labels, for which the trip to a device costs more than it saves.
  virtual bool IsSmall() const { return false; }

  // Whether Tesseract reads the file itself rightly. MakeImages then takes all pages at once, and
  // gives that file.
  virtual bool IsPlain() { return false; }

  // Encoded images go to Tesseract unchecked where it would notice damage. After it has, `wary`
  // has them all checked and decoded here, which finds the cause or a way around it.
  virtual void MakeImages(PageRange range, bool wary,
                          const std::function<void(PageImage)>& take) = 0;

  // Null unless the document is a PDF, which gets its text added.
  virtual std::unique_ptr<SearchablePdf> WithText(const Folder& drafts);
};

// The content decides the kind. This reads only headers.
std::unique_ptr<Document> OpenDocument(const Input& input, const Surroundings& surroundings);

// `page` counts from 0. Throws BadFile if the size is past the limits.
void CheckSize(uint64_t width, uint64_t height, size_t page);
void CheckPageCount(size_t pages);
[[noreturn]] void ThrowDamaged(size_t page, const std::string& cause);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_DOCUMENT_H_
