// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "page_renderers.h"

#include <tesseract/renderer.h>
#include <tesseract/version.h>

#include <cstdio>
#include <type_traits>
#include <typeinfo>

#include "page_access.h"

namespace tessocl::glue {

using tesseract::TessPDFRenderer;
using tesseract::TessResultRenderer;

TESSOCL_EXPOSE(ImageNumber, TessResultRenderer, imagenum_, int)
TESSOCL_EXPOSE(OutputFile, TessResultRenderer, fout_, FILE*)
TESSOCL_EXPOSE(PdfObjects, TessPDFRenderer, obj_, long)
TESSOCL_EXPOSE(PdfOffsets, TessPDFRenderer, offsets_, std::vector<uint64_t>)
TESSOCL_EXPOSE(PdfPages, TessPDFRenderer, pages_, std::vector<long>)
TESSOCL_EXPOSE(PdfTextOnly, TessPDFRenderer, textonly_, bool)

namespace {

struct Appender : TessResultRenderer {
  static void Append(TessResultRenderer* renderer, const std::string& bytes) {
    void (TessResultRenderer::*const append)(const char*, int) = &Appender::AppendData;
    (renderer->*append)(bytes.data(), static_cast<int>(bytes.size()));
  }
};

// The options that these constructors leave out affect the document's heading only.
template <typename Renderer>
std::unique_ptr<TessResultRenderer> MakeStandIn() {
  if constexpr (std::is_same_v<Renderer, TessPDFRenderer>) {
    return std::make_unique<Renderer>("-", "");
  } else {
    return std::make_unique<Renderer>("-");
  }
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
      tesseract::TessAltoRenderer, tesseract::TessBoxTextRenderer, tesseract::TessHOcrRenderer,
      tesseract::TessLSTMBoxRenderer, TessPDFRenderer, tesseract::TessTextRenderer,
      tesseract::TessTsvRenderer, tesseract::TessUnlvRenderer, tesseract::TessWordStrBoxRenderer>(
      typeid(renderer));
}

TessPDFRenderer* AsPdf(TessResultRenderer* renderer) {
  return dynamic_cast<TessPDFRenderer*>(renderer);
}

}  // namespace

std::unique_ptr<PageRenderers> PageRenderers::For(TessResultRenderer* chain) {
  auto renderers = std::make_unique<PageRenderers>();
  for (TessResultRenderer* real = chain; real != nullptr; real = real->next()) {
    const Maker maker = MakerFor(*real);
    if (maker == nullptr) {
      return nullptr;
    }
    TessPDFRenderer* const pdf = AsPdf(real);
    renderers->links_.push_back(
        {real, maker, real->imagenum(), pdf != nullptr ? PdfObjects(*pdf) : 0});
  }
  return renderers;
}

bool PageRenderers::Render(tesseract::TessBaseAPI* api, int page_index,
                           std::vector<Rendering>* renderings) const {
  for (const Link& link : links_) {
    Rendering& rendering = renderings->emplace_back();
    const std::unique_ptr<TessResultRenderer> stand_in = link.make_stand_in();
    OutputFile(*stand_in) = nullptr;  // Else its destructor clears the errors of standard output.
    ImageNumber(*stand_in) = link.image_number + page_index;
    TessPDFRenderer* const pdf = AsPdf(stand_in.get());
    if (pdf != nullptr) {
      PdfTextOnly(*pdf) = PdfTextOnly(*AsPdf(link.real));
      // A page is an object, its text another, and its image a third.
      rendering.first_pdf_object = link.pdf_objects + page_index * (PdfTextOnly(*pdf) ? 2 : 3);
      PdfObjects(*pdf) = rendering.first_pdf_object;
    }
    const PageLog::Recording recording(&rendering.log);
    if (!stand_in->AddImage(api)) {
      return false;
    }
    for (size_t i = 1; pdf != nullptr && i < PdfOffsets(*pdf).size(); ++i) {
      rendering.pdf_object_sizes.push_back(PdfOffsets(*pdf)[i] - PdfOffsets(*pdf)[i - 1]);
    }
  }
  return true;
}

bool PageRenderers::Fit(const std::vector<Rendering>& renderings) const {
  for (size_t i = 0; i < renderings.size(); ++i) {
    TessPDFRenderer* const pdf = AsPdf(links_[i].real);
    if (pdf != nullptr && PdfObjects(*pdf) != renderings[i].first_pdf_object) {
      return false;
    }
  }
  return true;
}

bool PageRenderers::Write(const std::vector<Rendering>& renderings) const {
  for (size_t i = 0; i < renderings.size(); ++i) {
    TessResultRenderer* const real = links_[i].real;
    if (!real->happy()) {
      return false;
    }
    ++ImageNumber(*real);
    renderings[i].log.Replay([real](const std::string& bytes) { Appender::Append(real, bytes); });
    if (TessPDFRenderer* const pdf = AsPdf(real)) {
      PdfPages(*pdf).push_back(PdfObjects(*pdf));
      for (const uint64_t size : renderings[i].pdf_object_sizes) {
        PdfOffsets(*pdf).push_back(PdfOffsets(*pdf).back() + size);
        ++PdfObjects(*pdf);
      }
    }
  }
  return true;
}

}  // namespace tessocl::glue
