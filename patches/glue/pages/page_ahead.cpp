// SPDX-License-Identifier: Apache-2.0

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/renderer.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "base/freed_memory.h"
#include "base/parallel_for.h"
#include "base/system.h"
#include "module/loader.h"
#include "pages/page_clone.h"
#include "pages/page_forecast.h"
#include "pages/page_hooks.h"
#include "pages/page_order.h"
#include "pages/page_pool.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::TessBaseAPI;
using tesseract::TessResultRenderer;

// Pages of noise or speckle take about 12, and text less. The rest is a margin.
constexpr uint64_t kBytesPerPixel = 40;
constexpr uint64_t kLeastPageBytes = uint64_t{8} << 20;
// A thread's start, with its copy of the model, costs what a few pages wait.
constexpr size_t kLeastPagesForStandby = 4;

bool standby_allowed = false;

bool LacksResources(int error) {
  return error == ENOMEM || error == EMFILE || error == ENFILE || error == EAGAIN;
}

bool SameImage(Pix* one, Pix* other) {
  return pixSizesEqual(one, other) != 0 && pixGetYRes(one) == pixGetYRes(other) &&
         std::memcmp(pixGetData(one), pixGetData(other),
                     size_t{4} * pixGetWpl(one) * pixGetHeight(one)) == 0;
}

}  // namespace

// Whatever is unusual ends the work ahead, and Tesseract's own code goes on from that page.
class PagesAhead::Document {
 public:
  Document(TessBaseAPI& api, const char* retry_config, int timeout_ms, TessResultRenderer* renderer,
           bool whole, bool extended)
      : api_(api),
        retry_config_(retry_config),
        timeout_ms_(timeout_ms),
        renderer_(renderer),
        whole_(whole),
        extended_(extended) {}

  ~Document() {
    Stop();
    // A program may ask for the last good page's results afterwards.
    if (last_written_ && !InCommand()) {
      PageLog dropped;
      const PageLog::Recording recording(&dropped);
      PagePlace place = source_->Place(*last_written_);
      if (const PixPtr pix{source_->Read(&place)}) {
        api_.ProcessPage(pix.get(), static_cast<int>(*last_written_), place.filename.c_str(),
                         nullptr, timeout_ms_, nullptr);
      }
    }
  }

  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  void Expect(std::unique_ptr<PageSource> source) {
    source_ = std::move(source);
    several_pages_ = whole_ && source_->size() > 1 && api_.tesseract() != nullptr;
    if (!several_pages_) {
      return;
    }
    if (InCommand()) {
      KeepFreedMemory(ProcessThreads());
      PageLog::IncludeLeptonica();
    }
    if ((ProcessThreads() == 1 && StandbyThreads() == 0) || !TESSOCL_SHORTCUT("pages/ahead").On()) {
      return;
    }
    const TessOclTable* const table = Table();
    renderers_ = PageRenderers::For(renderer_);
    const std::string reason = renderers_ ? ReasonForOrder(api_, retry_config_, extended_)
                                          : "the program has a renderer of its own";
    if (reason.empty()) {
      Start();
    } else if (table != nullptr) {
      table->log_reason("pages", ("one at a time, since " + reason).c_str());
    }
  }

  Pix* Read(PagePlace* place) {
    const bool first = std::exchange(before_first_page_, false);
    page_ = pool_ && !first ? pool_->Next() : nullptr;
    if (page_ != nullptr && !page_->exit_permit.awaited() && !Current()) {
      pool_->TakeOver();
      page_ = nullptr;
    }
    if (page_ != nullptr && !Usable(*place)) {
      Stop();
    }
    if (page_ == nullptr) {
      Pix* const pix = ReadHere(place);
      if (first && several_pages_ && pix != nullptr) {
        ForecastPages(api_, pix, source_->size());
      }
      return pix;
    }
    if (page_->guessed) {
      return Confirm(place);
    }
    page_->reading.Replay();
    if (page_->progress == Page::Progress::kUnread) {
      page_->exit_permit.Grant();
    }
    *place = page_->next_place;
    if (page_->progress == Page::Progress::kUnreadable) {
      return nullptr;
    }
    return page_->pix ? pixClone(page_->pix.get()) : pixCreate(1, 1, 1);
  }

  bool Process(Pix* pix, int index, const char* filename) {
    last_written_.reset();
    if (page_ != nullptr && page_->progress == Page::Progress::kRead &&
        !page_->exit_permit.awaited()) {
      Stop();
    }
    if (page_ == nullptr) {
      return ProcessHere(pix, index, filename);
    }
    if (std::exchange(holds_own_page_, false)) {
      api_.Clear();
      if (InCommand() && ProcessThreads() > 1) {
        ReturnFreedMemory();
      }
    }
    TESSOCL_SHORTCUT("pages/ahead").Take();
    page_->processing.Replay();
    last_written_ = page_->index;
    const bool written = renderers_->Write(&api_, &page_->renderings);
    if (page_->exit_permit.awaited()) {
      page_->exit_permit.Grant();
    }
    return written;
  }

 private:
  // More than one gains nothing: with many cores, pages wait because the server is busy.
  int StandbyThreads() const {
    const bool repays = source_->size() >= ProcessThreads() + kLeastPagesForStandby;
    return standby_allowed && repays && TESSOCL_SHORTCUT("pages/no-wait").On() ? 1 : 0;
  }

  void Start() {
    if (ProcessThreads() == 1) {
      ShareOneHeap();
    }
    const ApiSnapshot snapshot(api_);
    // A program's last page is its own, so that the results stay in the API object.
    pool_.emplace(source_->size() - (InCommand() ? 0 : 1), ProcessThreads(), StandbyThreads(),
                  PagePool::Job{snapshot.bytes(), [snapshot] { return snapshot.Clone(); },
                                [this](Page& page) { return BytesNeeded(page); },
                                [this](Page& page) { WorkAhead(page); }});
  }

  void Stop() {
    page_ = nullptr;
    for (size_t i = pool_ ? pool_->turns().handovers() : 0; i > 0; --i) {
      TESSOCL_SHORTCUT("pages/no-wait").Take();
    }
    pool_.reset();
  }

  // This and WorkAhead run on other threads.
  uint64_t BytesNeeded(Page& page) const {
    const PagePlace place = source_->Place(page.index);
    page.stamp = source_->Stamp(place);
    const uint64_t pixels = page.stamp ? source_->Pixels(place) : 0;
    return pixels == 0 || pixels > UINT32_MAX ? 0 : kLeastPageBytes + kBytesPerPixel * pixels;
  }

  void WorkAhead(Page& page) const {
    const auto decoding = TESSOCL_SHORTCUT("phase/decoding").Watch();
    const PagePlace place = source_->Place(page.index);
    page.progress = Page::Progress::kUnread;
    const PageLog::Recording reading(&page.reading);
    page.next_place = place;
    errno = 0;
    Pix* image = nullptr;
    const EarlyRead read = source_->ReadEarly(&page.next_place, &image);
    page.pix.reset(image);
    page.guessed = read == EarlyRead::kGuessed;
    if (read == EarlyRead::kLeft) {
      page.progress = Page::Progress::kLeft;
      return;
    }
    if (!page.pix) {
      page.progress = LacksResources(errno) ? Page::Progress::kUnread : Page::Progress::kUnreadable;
      return;
    }
    page.progress = Page::Progress::kRead;

    const auto rest = TESSOCL_SHORTCUT("phase/rest").Watch();
    const PageLog::Recording processing(&page.processing);
    const PdfImageScope pdf_image(renderer_);
    const int index = static_cast<int>(page.index);
    if (!page.api->ProcessPage(page.pix.get(), index, place.filename.c_str(), nullptr, timeout_ms_,
                               nullptr) ||
        PageCarriesOver(*page.api)) {
      return;
    }
    if (renderers_->Render(page.api, index, page.guessed, &page.renderings)) {
      page.progress = Page::Progress::kRendered;
      if (!page.guessed) {
        page.pix.reset();
      }
    }
  }

  Pix* ReadHere(PagePlace* place) {
    std::optional<CoreTurns::Turn> turn;
    if (pool_) {
      turn.emplace(pool_->turns(), 0);
    }
    return source_->Read(place);
  }

  // The work on a guessed image counts only if Leptonica gives the same.
  Pix* Confirm(PagePlace* place) {
    Pix* const pix = ReadHere(place);
    if (pix == nullptr || !SameImage(pix, page_->pix.get())) {
      Stop();
    }
    return pix;
  }

  // Whether the page was begun, from the file as it is now.
  bool Current() const {
    return page_->progress != Page::Progress::kLeft &&
           page_->stamp == source_->Stamp(source_->Place(page_->index));
  }

  bool Usable(const PagePlace& place) const {
    return source_->Place(page_->index) == place &&
           (page_->progress != Page::Progress::kUnread || page_->exit_permit.awaited());
  }

  bool ProcessHere(Pix* pix, int index, const char* filename) {
    const auto process = [&] {
      return api_.ProcessPage(pix, index, filename, retry_config_, timeout_ms_, renderer_);
    };
    if (!pool_) {
      return process();
    }
    holds_own_page_ = true;
    const bool processed = [&] {
      const ThreadShare share(pool_->share());
      const CoreTurns::Turn turn(pool_->turns(), 0);
      return process();
    }();
    if (PageCarriesOver(api_)) {
      Stop();
    }
    return processed;
  }

  TessBaseAPI& api_;
  const char* const retry_config_;
  const int timeout_ms_;
  TessResultRenderer* const renderer_;
  const bool whole_;
  const bool extended_;

  std::unique_ptr<PageSource> source_;
  bool several_pages_ = false;
  bool before_first_page_ = true;
  bool holds_own_page_ = false;
  std::unique_ptr<PageRenderers> renderers_;
  std::optional<PagePool> pool_;
  Page* page_ = nullptr;                // The present page, if another thread has worked on it.
  std::optional<size_t> last_written_;  // Set while the API object lacks the latest page.
};

void AllowStandbyPages() {
  standby_allowed = true;
}

PagesAhead::PagesAhead(TessBaseAPI* api, const char* retry_config, int timeout_ms,
                       TessResultRenderer* renderer, int only_page, bool extended)
    : document_(std::make_unique<Document>(*api, retry_config, timeout_ms, renderer, only_page < 0,
                                           extended)) {}

PagesAhead::~PagesAhead() = default;

void PagesAhead::ExpectList(const std::vector<std::string>& lines) {
  document_->Expect(ListedPages(lines));
}

void PagesAhead::ExpectTiff(const unsigned char* data, size_t size, const char* filename) {
  document_->Expect(TiffPages(data, size, filename));
}

Pix* PagesAhead::ReadListed(const char* filename) {
  PagePlace place{filename};
  return document_->Read(&place);
}

Pix* PagesAhead::ReadTiff(const char* filename, size_t* offset) {
  PagePlace place{filename, *offset};
  Pix* const pix = document_->Read(&place);
  *offset = place.offset;
  return pix;
}

bool PagesAhead::ProcessPage(Pix* pix, int page_index, const char* filename) {
  return document_->Process(pix, page_index, filename);
}

}  // namespace tessocl::glue
