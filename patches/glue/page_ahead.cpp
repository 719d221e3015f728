// SPDX-License-Identifier: Apache-2.0

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/renderer.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "loader.h"
#include "page_clone.h"
#include "page_forecast.h"
#include "page_hooks.h"
#include "page_order.h"
#include "page_pool.h"
#include "page_system.h"
#include "parallel_for.h"
#include "params.h"

namespace tessocl::glue {
namespace {

using tesseract::TessBaseAPI;
using tesseract::TessResultRenderer;

// Notices a renderer that sets variables, which the pages worked on ahead have then missed.
class VariableWatch {
 public:
  explicit VariableWatch(TessBaseAPI& api)
      : api_(api), own_(*VariablesOf(api)), global_(*tesseract::GlobalParams()) {}

  bool Unchanged() const {
    return own_ == Variables(*VariablesOf(api_)) &&
           global_ == Variables(*tesseract::GlobalParams());
  }

 private:
  TessBaseAPI& api_;
  const Variables own_;
  const Variables global_;
};

// While it lives, the caller's API object has the clone's page.
class Loan {
 public:
  Loan(TessBaseAPI& caller, TessBaseAPI& clone) : caller_(caller), clone_(clone) { Swap(); }
  ~Loan() { Swap(); }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

 private:
  void Swap() {
    Variables(*VariablesOf(caller_)).CopyTo(VariablesOf(clone_));
    SwapPages(caller_, clone_);
  }

  TessBaseAPI& caller_;
  TessBaseAPI& clone_;
};

}  // namespace

// Whatever is unusual ends the work ahead, and Tesseract's own code goes on from that page.
class PagesAhead::Document {
 public:
  Document(TessBaseAPI& api, const char* retry_config, int timeout_ms, TessResultRenderer* renderer,
           bool whole)
      : api_(api),
        retry_config_(retry_config),
        timeout_ms_(timeout_ms),
        renderer_(renderer),
        whole_(whole) {}

  ~Document() {
    Stop();
    // A program may ask for the last page's results afterwards.
    if (last_lent_) {
      PageLog dropped;
      const PageLog::Recording recording(&dropped);
      const std::string filename = source_.Place(last_lent_index_).filename;
      api_.ProcessPage(last_lent_.get(), last_lent_index_, filename.c_str(), nullptr, timeout_ms_,
                       nullptr);
    }
  }

  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  bool whole() const { return whole_; }
  const PageSource& source() const { return source_; }

  void Expect(PageSource source) {
    source_ = std::move(source);
    several_pages_ = whole_ && source_.size() > 1 && api_.tesseract() != nullptr;
    if (several_pages_ && InCommand()) {
      KeepFreedMemory(ProcessThreads());
      PageLog::IncludeLeptonica();
    }
    if (!several_pages_ || ProcessThreads() == 1 || (!InCommand() && RequestedThreads() == 0)) {
      return;
    }
    const char* const reason = ReasonForOrder(api_, retry_config_);
    if (reason == nullptr) {
      Start();
    } else if (const TessOclTable* const table = Table()) {
      table->log_reason("pages", (std::string("one at a time, since ") + reason).c_str());
    }
  }

  Pix* Read(PagePlace* place) {
    const bool first = std::exchange(before_first_page_, false);
    page_ = pool_ && !first ? pool_->Next() : nullptr;
    if (page_ != nullptr && !Usable(*place)) {
      Stop();
    }
    if (page_ == nullptr) {
      Pix* const pix = source_.Read(place);
      if (first && several_pages_ && pix != nullptr) {
        ForecastPages(api_, pix, source_.size());
      }
      return pix;
    }
    page_->reading.Replay();
    if (page_->stage == Page::Stage::kUnread) {
      page_->crash.Open();
    }
    *place = page_->next_place;
    if (page_->stage == Page::Stage::kUnreadable) {
      return nullptr;
    }
    return page_->pix ? pixClone(page_->pix.get()) : pixCreate(1, 1, 1);
  }

  bool Process(Pix* pix, int index, const char* filename) {
    last_lent_.reset();
    if (page_ != nullptr && page_->stage == Page::Stage::kRead && !page_->crash.reached()) {
      Stop();
    }
    if (page_ == nullptr) {
      return ProcessHere(pix, index, filename);
    }
    if (std::exchange(holds_own_page_, false)) {
      api_.Clear();
      if (InCommand()) {
        ReturnFreedMemory();
      }
    }
    page_->processing.Replay();
    if (page_->stage == Page::Stage::kRecognized) {
      return RenderHere();
    }
    const bool written = !renderers_ || renderers_->Write(page_->renderings);
    if (page_->crash.reached()) {
      page_->crash.Open();
    }
    return written;
  }

 private:
  void Start() {
    if (InCommand()) {
      CrashGate::IncludeSignals();
      renderers_ = PageRenderers::For(renderer_);
    }
    // Without stand-ins the last page is the caller's, so that its results stay in the API object.
    pool_.emplace(source_.size() - (renderers_ ? 0 : 1), ProcessThreads(),
                  PagePool::Job{[recipe = ApiRecipe(api_)] { return recipe.Clone(); },
                                [this](Page& page) { WorkAhead(page); }});
  }

  void Stop() {
    page_ = nullptr;
    pool_.reset();
  }

  // The one function that runs on other threads.
  void WorkAhead(Page& page) const {
    const PagePlace place = source_.Place(page.index);
    if (!source_.CanReadEarly(place)) {
      return;
    }
    const PageLog::Recording reading(&page.reading);
    page.next_place = place;
    errno = 0;
    page.pix.reset(source_.Read(&page.next_place));
    if (!page.pix) {
      page.stage = errno == ENOMEM ? Page::Stage::kUnread : Page::Stage::kUnreadable;
      return;
    }
    page.stage = Page::Stage::kRead;

    const PageLog::Recording processing(&page.processing);
    const int index = static_cast<int>(page.index);
    if (!page.api->ProcessPage(page.pix.get(), index, place.filename.c_str(), nullptr, timeout_ms_,
                               nullptr) ||
        PageCarriesOver(*page.api)) {
      return;
    }
    if (!renderers_) {
      page.stage = Page::Stage::kRecognized;
    } else if (renderers_->Render(page.api, index, &page.renderings)) {
      page.stage = Page::Stage::kRendered;
      page.pix.reset();
    }
  }

  bool Usable(const PagePlace& place) const {
    return source_.Place(page_->index) == place &&
           (page_->stage != Page::Stage::kUnread || page_->crash.reached()) &&
           (!renderers_ || renderers_->Fit(page_->renderings));
  }

  bool ProcessHere(Pix* pix, int index, const char* filename) {
    const auto process = [&] {
      return api_.ProcessPage(pix, index, filename, retry_config_, timeout_ms_, renderer_);
    };
    if (!pool_) {
      return process();
    }
    holds_own_page_ = true;
    const VariableWatch variables(api_);
    const bool processed = [&] {
      const ThreadShare share(pool_->share());
      return process();
    }();
    if (!variables.Unchanged() || PageCarriesOver(api_)) {
      Stop();
    }
    return processed;
  }

  bool RenderHere() {
    const VariableWatch variables(api_);
    const bool rendered = [&] {
      const Loan loan(api_, *page_->api);
      return renderer_ == nullptr || renderer_->AddImage(&api_);
    }();
    last_lent_ = std::move(page_->pix);
    last_lent_index_ = static_cast<int>(page_->index);
    if (!variables.Unchanged()) {
      Stop();
    }
    return rendered;
  }

  TessBaseAPI& api_;
  const char* const retry_config_;
  const int timeout_ms_;
  TessResultRenderer* const renderer_;
  const bool whole_;

  PageSource source_;
  bool several_pages_ = false;
  bool before_first_page_ = true;
  bool holds_own_page_ = false;
  std::unique_ptr<PageRenderers> renderers_;  // Null if pages are rendered on the caller's thread.
  std::optional<PagePool> pool_;
  Page* page_ = nullptr;  // The present page, if another thread has worked on it.
  PixPtr last_lent_;
  int last_lent_index_ = 0;
};

PagesAhead::PagesAhead(TessBaseAPI* api, const char* retry_config, int timeout_ms,
                       TessResultRenderer* renderer, int only_page)
    : document_(
          std::make_unique<Document>(*api, retry_config, timeout_ms, renderer, only_page < 0)) {}

PagesAhead::~PagesAhead() = default;

void PagesAhead::ExpectList(const std::vector<std::string>& lines) {
  document_->Expect(PageSource(lines));
}

void PagesAhead::ExpectTiff(const unsigned char* data, size_t size, const char* filename) {
  if (document_->whole()) {
    document_->Expect(PageSource(data, size, filename));
  }
}

Pix* PagesAhead::ReadListed(const char* filename) {
  PagePlace place{filename};
  return document_->Read(&place);
}

Pix* PagesAhead::ReadTiff(size_t* offset) {
  PagePlace place{document_->source().tiff_name(), *offset};
  Pix* const pix = document_->Read(&place);
  *offset = place.offset;
  return pix;
}

bool PagesAhead::ProcessPage(Pix* pix, int page_index, const char* filename) {
  return document_->Process(pix, page_index, filename);
}

}  // namespace tessocl::glue
