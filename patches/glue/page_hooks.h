// SPDX-License-Identifier: Apache-2.0
//
// What the patches call so that several pages of a document are worked on at once.

#ifndef TESSOCL_GLUE_PAGE_HOOKS_H_
#define TESSOCL_GLUE_PAGE_HOOKS_H_

#include <cstdarg>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

struct Pix;

namespace tesseract {
class TessBaseAPI;
class TessResultRenderer;
}  // namespace tesseract

namespace tessocl::glue {

// Stands in for reading and processing a page in Tesseract's loops over a document. The loops stay
// in charge: each call has the effect of the one it replaces, but other threads may have done the
// work before.
class PagesAhead {
 public:
  // The arguments are those of the loop. `only_page` is negative for the whole document.
  PagesAhead(tesseract::TessBaseAPI* api, const char* retry_config, int timeout_ms,
             tesseract::TessResultRenderer* renderer, int only_page);
  ~PagesAhead();
  PagesAhead(const PagesAhead&) = delete;
  PagesAhead& operator=(const PagesAhead&) = delete;

  // What these two are given must outlive this object. `data` is null for a file.
  void ExpectList(const std::vector<std::string>& lines);
  void ExpectTiff(const unsigned char* data, size_t size, const char* filename);

  // The image is good for ProcessPage and pixDestroy only.
  Pix* ReadListed(const char* filename);
  Pix* ReadTiff(size_t* offset);

  bool ProcessPage(Pix* pix, int page_index, const char* filename);

 private:
  class Document;
  std::unique_ptr<Document> document_;
};

// These two return whether this thread keeps the text for later, in which case it is not written.
bool KeepMessage(const char* format, va_list arguments);
bool KeepOutput(const char* data, int size);

// Returns when the pages before this thread's page have been written.
void AwaitTurnToAbort();

// Whether this thread is loading a copy of an API object, and so must not read configuration
// files: they set global variables too.
bool LoadingClone();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_HOOKS_H_
