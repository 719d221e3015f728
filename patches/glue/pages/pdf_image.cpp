// SPDX-License-Identifier: Apache-2.0

#include "pages/pdf_image.h"

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/renderer.h>
#include <tesseract/version.h>

#include <optional>
#include <typeinfo>
#include <utility>

#include "base/parallel_for.h"
#include "base/pix_ptr.h"
#include "base/reservation.h"
#include "base/system.h"
#include "pages/page_log.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

// Later releases copy a PNG's own data into the PDF.
constexpr bool kDeflatesPng = TESSERACT_MAJOR_VERSION * 100 + TESSERACT_MINOR_VERSION < 504;

thread_local PdfImageScope::Work* current = nullptr;

bool HasPdf(tesseract::TessResultRenderer* renderer) {
  return renderer != nullptr &&
         (typeid(*renderer) == typeid(tesseract::TessPDFRenderer) || HasPdf(renderer->next()));
}

}  // namespace

class PdfImageScope::Work {
 public:
  Work() { current = this; }
  ~Work() {
    current = nullptr;
    job_.Join();
    l_CIDataDestroy(&result_);
  }
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;

  void Begin(tesseract::TessBaseAPI& api) {
    Pix* const image = api.GetInputImage();
    const int format = image != nullptr ? pixGetInputFormat(image) : IFF_UNKNOWN;
    bool text_only = false;
    api.GetBoolVariable("textonly_pdf", &text_only);
    // For these Leptonica may read the file again, which can draw messages, and compresses nothing.
    if (format == IFF_UNKNOWN || format == IFF_JFIF_JPEG || format == IFF_JP2 ||
        (format == IFF_PNG && !kDeflatesPng) || text_only || image_ != nullptr ||
        PageThreads() == 1 ||
        memory_.Add(1, uint64_t{16} * pixGetWpl(image) * pixGetHeight(image)) == 0) {
      return;
    }
    image_ = image;
    if (format != IFF_PNG) {
      filename_ = api.GetInputName();
      api.GetIntVariable("jpg_quality", &quality_);
    }
    // Leptonica counts an image's users without a lock.
    copy_.reset(pixCopy(nullptr, image));
    PageLog::IncludeLeptonica();
    job_.Start([this] { Compress(); });
  }

  L_Compressed_Data* Take(const char* filename, Pix* image, int quality) {
    job_.Join();
    const bool same = image == image_ && quality == quality_ &&
                      (filename != nullptr ? filename_ == filename : !filename_);
    return same ? std::exchange(result_, nullptr) : nullptr;
  }

 private:
  // If Leptonica has anything to say, it gets the image again in the renderer.
  void Compress() {
    const PixPtr image = std::move(copy_);
    PageLog messages;
    const PageLog::Recording recording(&messages);
    const int failed =
        filename_ ? l_generateCIDataForPdf(filename_->c_str(), image.get(), quality_, &result_)
                  : pixGenerateCIData(image.get(), L_FLATE_ENCODE, 0, 0, &result_);
    if (failed != 0 || messages.bytes() > 0) {
      l_CIDataDestroy(&result_);
    }
  }

  Reservation memory_;
  const Pix* image_ = nullptr;
  std::optional<std::string> filename_;
  int quality_ = 0;
  PixPtr copy_;
  L_Compressed_Data* result_ = nullptr;
  SideJob job_;
};

// Only the command sees Leptonica's messages, and is sure to leave the image as it is.
PdfImageScope::PdfImageScope(tesseract::TessResultRenderer* renderers)
    : work_(InCommand() && HasPdf(renderers) ? std::make_unique<Work>() : nullptr) {}

PdfImageScope::~PdfImageScope() = default;

void PdfImageScope::Begin(tesseract::TessBaseAPI* api) {
  if (current != nullptr && TESSOCL_SHORTCUT("pages/spare-threads").On()) {
    current->Begin(*api);
  }
}

L_Compressed_Data* TakeCompressedImage(const char* filename, Pix* image, int quality) {
  return TESSOCL_SHORTCUT("pages/spare-threads").Try([&] {
    return current != nullptr ? current->Take(filename, image, quality) : nullptr;
  });
}

}  // namespace tessocl::glue
