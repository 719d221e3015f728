// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/outputs.h"

#include <algorithm>

#include "tool/base/errors.h"

namespace tessocl::batch {

Outputs::Outputs(Document& document, const Options& options, const Recipe& recipe,
                 const Folder& drafts, const std::string& base)
    : document_(document), recipe_(recipe), folder_(drafts) {
  for (const std::string& format : recipe.extensions) {
    drafts_.try_emplace(format, drafts, base + format, Join(options.output, base + format));
  }
  pdf_ = drafts_.count(".pdf") != 0 ? document.WithText(drafts) : nullptr;
  adds_text_ = pdf_ != nullptr;
}

void Outputs::Add(const std::vector<PageReading>& pages) {
  // One call has then read the whole input, and its outputs are stock's.
  const bool intact =
      pages.size() == document_.pages() && (pages.size() == 1 || document_.IsPlain()) &&
      std::all_of(pages.begin(), pages.end(),
                  [&](const PageReading& page) { return page.piece == pages[0].piece; });
  if (intact && !pdf_ && drafts_.count(".pdf") != 0) {
    drafts_.at(".pdf").Write(pages[0].piece->outputs.at(".pdf").View());
  }
  for (const PageReading& page : pages) {
    AddText(page, !intact);
    if (pdf_ || !intact) {
      OnPdf([&] {
        pdf_ = pdf_ ? std::move(pdf_) : JoinedPdf(folder_);
        pdf_->Add(page);
      });
    }
    const size_t number = scores_.pages++;
    scores_.by_page.push_back(page.score);
    scores_.by_page.back().starts_image =
        number == 0 || document_.NameOf(number) != document_.NameOf(number - 1);
    confidence_sum_ += page.confidence_sum;
    words_ += page.score.words;
  }
}

void Outputs::AddText(const PageReading& page, bool renumber) {
  const size_t number = scores_.pages;
  const std::string& name = document_.NameOf(number);
  for (auto& [format, draft] : drafts_) {
    if (format == ".pdf") {
      continue;
    }
    const Parts& parts = page.piece->parts.at(format);
    std::string text;
    if (number == 0) {
      text = Renamed(format, parts.head, name);
      tails_[format] = parts.tail;
    } else if (format == ".txt") {
      text = recipe_.page_separator;
    }
    const auto rewritten = page.rewritten.find(format);
    const std::string body = Renamed(
        format, rewritten != page.rewritten.end() ? rewritten->second : parts.pages[page.index],
        name);
    text += renumber ? Renumbered(format, body, number) : body;
    if (number + 1 == document_.pages()) {
      text += tails_[format];
    }
    draft.Write(text);
  }
}

// The other formats don't depend on the PDF.
void Outputs::OnPdf(const std::function<void()>& work) {
  const auto draft = drafts_.find(".pdf");
  if (draft == drafts_.end()) {
    return;
  }
  try {
    work();
  } catch (const std::system_error&) {
    throw;
  } catch (const std::exception& error) {
    refusal_ = draft->second.path() + " was not written: " + error.what();
    drafts_.erase(draft);
    pdf_.reset();
  }
}

void Outputs::Finish() {
  if (pdf_) {
    OnPdf([&] {
      pdf_->Write([&draft = drafts_.at(".pdf")](std::string_view bytes) { draft.Write(bytes); });
    });
  }
  scores_.confidence = MeanConfidence(confidence_sum_, words_);
}

}  // namespace tessocl::batch
