// SPDX-License-Identifier: Apache-2.0
//
// What the patches call so that several pages of a document are worked on at once. Other threads
// read and render pages ahead of Tesseract's loop over the document. A page's output and messages
// are held back until its turn, which is when the loop reaches it. docs/threads.md describes the
// whole.

#ifndef TESSOCL_GLUE_PAGES_PAGE_HOOKS_H_
#define TESSOCL_GLUE_PAGES_PAGE_HOOKS_H_

#include <tesseract/export.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct L_Compressed_Data;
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
  // `extended`: the API object has a file reader or an equation detector.
  PagesAhead(tesseract::TessBaseAPI* api, const char* retry_config, int timeout_ms,
             tesseract::TessResultRenderer* renderer, int only_page, bool extended);
  ~PagesAhead();
  PagesAhead(const PagesAhead&) = delete;
  PagesAhead& operator=(const PagesAhead&) = delete;

  // What these two are given must outlive this object. `data` is null for a file.
  void ExpectList(const std::vector<std::string>& lines);
  void ExpectTiff(const unsigned char* data, size_t size, const char* filename);

  // The image is good for ProcessPage and pixDestroy only.
  Pix* ReadListed(const char* filename);
  Pix* ReadTiff(const char* filename, size_t* offset);

  bool ProcessPage(Pix* pix, int page_index, const char* filename);

 private:
  class Document;
  std::unique_ptr<Document> document_;
};

// Lets documents have more threads than cores, for the time that pages wait for a device.
TESS_API void AllowStandbyPages();

// While it lives, the image of this thread's page may be compressed early for a PDF among
// `renderers`.
class PdfImageScope {
 public:
  class Work;

  explicit PdfImageScope(tesseract::TessResultRenderer* renderers);
  ~PdfImageScope();
  PdfImageScope(const PdfImageScope&) = delete;
  PdfImageScope& operator=(const PdfImageScope&) = delete;

  // For the moment when `api` has been given the image.
  static void Begin(tesseract::TessBaseAPI* api);

 private:
  std::unique_ptr<Work> work_;
};

// Where this thread's messages go until their turn. Null if they are printed at once.
FILE* KeptMessages();

// Returns when the pages before this thread's page have been written.
void AwaitTurnToAbort();

// Whether this thread is loading a copy of an API object, and so must not read configuration
// files: they set global variables too.
bool LoadingClone();

// A page is rendered on its own thread, and written by the real renderers at its turn.
struct RenderingAhead {
  bool by_stand_in;
  int image_number;
};
// Null unless this thread is rendering a page ahead of its turn.
const RenderingAhead* RendersAhead();
// Whether it keeps the bytes for the page's turn, in which case they are not written now.
bool KeepOutput(const char* data, int size);
// Whether all that the renderer has to write for this page was kept, and has gone to `append`.
bool WriteKept(const tesseract::TessResultRenderer* renderer,
               const std::function<void(const char*, int)>& append);

// A PDF's objects are numbered by their place, so only what goes into them is made ahead.
void KeepPdfPage(Pix* image, int resolution, char* text);
bool KeepPdfImage(L_Compressed_Data* image);
// These give it back. With nothing kept, they change nothing, return null, or call Leptonica.
void RecallPdfPage(Pix** image, int* resolution);
char* TakePdfText();
int CompressImage(Pix* image, int type, int quality, int ascii85, L_Compressed_Data** result);
int CompressImageFile(const char* filename, Pix* image, int quality, L_Compressed_Data** result);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_HOOKS_H_
