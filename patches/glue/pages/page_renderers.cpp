// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "pages/page_renderers.h"

#include <tesseract/renderer.h>
#include <tesseract/version.h>

#include <algorithm>
#include <cstring>
#include <typeinfo>
#include <utility>

#include "pages/pdf_image.h"

namespace tessocl::glue {
namespace {

using tesseract::TessResultRenderer;

thread_local Rendering* being_made = nullptr;
thread_local std::list<Rendering>* being_written = nullptr;
thread_local Rendering* pdf_being_written = nullptr;

template <typename T>
struct Setting {
  Setting(T*& variable, T* value) : variable(variable) { variable = value; }
  ~Setting() { variable = nullptr; }
  T*& variable;
};

// The options that this leaves out affect the document's heading only.
template <typename Renderer>
std::unique_ptr<TessResultRenderer> MakeStandIn() {
  return std::make_unique<Renderer>("-");
}

template <typename... Renderers>
auto MakerAmong(const std::type_info& type) {
  std::unique_ptr<TessResultRenderer> (*maker)() = nullptr;
  ((maker = type == typeid(Renderers) ? MakeStandIn<Renderers> : maker), ...);
  return maker;
}

auto MakerFor(const TessResultRenderer& renderer) {
  return MakerAmong<
#if TESSERACT_MAJOR_VERSION * 100 + TESSERACT_MINOR_VERSION >= 504
      tesseract::TessPAGERenderer,
#endif
#ifndef DISABLED_LEGACY_ENGINE
      tesseract::TessOsdRenderer,
#endif
      tesseract::TessAltoRenderer, tesseract::TessBoxTextRenderer, tesseract::TessHOcrRenderer,
      tesseract::TessLSTMBoxRenderer, tesseract::TessTextRenderer, tesseract::TessTsvRenderer,
      tesseract::TessUnlvRenderer, tesseract::TessWordStrBoxRenderer>(typeid(renderer));
}

bool TakePdfImage(L_Compressed_Data** result) {
  *result =
      pdf_being_written != nullptr ? std::exchange(pdf_being_written->pdf_image, nullptr) : nullptr;
  return *result != nullptr;
}

}  // namespace

size_t Rendering::bytes() const {
  return sizeof(*this) + log.bytes() + (pdf_text ? std::strlen(pdf_text.get()) : 0) +
         (pdf_image != nullptr ? pdf_image->nbytescomp : 0);
}

std::unique_ptr<PageRenderers> PageRenderers::For(TessResultRenderer* chain) {
  auto renderers = std::make_unique<PageRenderers>();
  for (TessResultRenderer* real = chain; real != nullptr; real = real->next()) {
    const Maker maker = MakerFor(*real);
    if (maker == nullptr && typeid(*real) != typeid(tesseract::TessPDFRenderer)) {
      return nullptr;
    }
    renderers->links_.push_back({real, maker, real->imagenum()});
  }
  return renderers;
}

bool PageRenderers::Render(tesseract::TessBaseAPI* api, int page_index, bool file_warns,
                           std::list<Rendering>* renderings) const {
  for (const Link& link : links_) {
    Rendering& rendering = renderings->emplace_back();
    rendering.renderer = link.real;
    rendering.file_warns = file_warns;
    rendering.ahead = {link.make_stand_in != nullptr, link.image_number + page_index + 1};
    const auto stand_in = rendering.ahead.by_stand_in ? link.make_stand_in() : nullptr;
    const Setting<Rendering> making(being_made, &rendering);
    const PageLog::Recording recording(&rendering.log);
    if (!(stand_in ? stand_in.get() : link.real)->AddImage(api)) {
      return false;
    }
    rendering.complete = true;
  }
  return true;
}

bool PageRenderers::Write(tesseract::TessBaseAPI* api, std::list<Rendering>* renderings) const {
  const Setting<std::list<Rendering>> writing(being_written, renderings);
  const Setting<Rendering> no_pdf_yet(pdf_being_written, nullptr);
  return links_.empty() || links_.front().real->AddImage(api);
}

const RenderingAhead* RendersAhead() {
  return being_made != nullptr ? &being_made->ahead : nullptr;
}

bool KeepOutput(const char* data, int size) {
  if (being_made != nullptr) {
    being_made->log.Add(PageLog::Channel::kOutput, std::string(data, size));
  }
  return being_made != nullptr;
}

bool WriteKept(const TessResultRenderer* renderer,
               const std::function<void(const char*, int)>& append) {
  if (being_written == nullptr) {
    return false;
  }
  const auto kept = std::find_if(being_written->begin(), being_written->end(),
                                 [&](const Rendering& one) { return one.renderer == renderer; });
  // The page may have crashed before it came to this renderer, or in it.
  if (kept == being_written->end()) {
    return true;
  }
  kept->log.Replay(
      [&](const std::string& bytes) { append(bytes.data(), static_cast<int>(bytes.size())); });
  pdf_being_written = kept->complete && !kept->ahead.by_stand_in ? &*kept : nullptr;
  return pdf_being_written == nullptr;
}

void KeepPdfPage(Pix* image, int resolution, char* text) {
  being_made->pdf_text.reset(text);
  being_made->pdf_resolution = resolution;
  being_made->pdf_header.reset(pixCreateHeader(pixGetWidth(image), pixGetHeight(image), 1));
  pixCopyInputFormat(being_made->pdf_header.get(), image);
}

bool KeepPdfImage(L_Compressed_Data* image) {
  if (being_made != nullptr) {
    being_made->pdf_image = image;
  }
  return being_made != nullptr;
}

void RecallPdfPage(Pix** image, int* resolution) {
  if (pdf_being_written != nullptr) {
    *image = pdf_being_written->pdf_header.get();
    *resolution = pdf_being_written->pdf_resolution;
  }
}

char* TakePdfText() {
  return pdf_being_written != nullptr ? pdf_being_written->pdf_text.release() : nullptr;
}

int CompressImage(Pix* image, int type, int quality, int ascii85, L_Compressed_Data** result) {
  if (!TakePdfImage(result) && type == L_FLATE_ENCODE && ascii85 == 0) {
    *result = TakeCompressedImage(nullptr, image, quality);
  }
  return *result != nullptr ? 0 : pixGenerateCIData(image, type, quality, ascii85, result);
}

int CompressImageFile(const char* filename, Pix* image, int quality, L_Compressed_Data** result) {
  if (being_made != nullptr && being_made->file_warns) {
    being_made->pdf_file = filename;
    being_made->pdf_pixels.reset(pixClone(image));
    *result = static_cast<L_Compressed_Data*>(lept_calloc(1, sizeof **result));  // It is not used.
    return 0;
  }
  if (pdf_being_written != nullptr && pdf_being_written->pdf_pixels) {
    return l_generateCIDataForPdf(pdf_being_written->pdf_file.c_str(),
                                  pdf_being_written->pdf_pixels.get(), quality, result);
  }
  if (!TakePdfImage(result) && filename != nullptr) {
    *result = TakeCompressedImage(filename, image, quality);
  }
  return *result != nullptr ? 0 : l_generateCIDataForPdf(filename, image, quality, result);
}

}  // namespace tessocl::glue
