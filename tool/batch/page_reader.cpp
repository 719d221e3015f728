// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/page_reader.h"

#include "tool/batch/formats/writers.h"
#include "tool/batch/image/pixels.h"
#include "tool/batch/turning.h"
#include "tool/batch/typed_text.h"

namespace tessocl::batch {
namespace {

// Images wait for Tesseract until they take this much of the temporary space.
constexpr uint64_t kMostWaitingBytes = uint64_t{96} << 20;

PageWords WordsOf(const PageReading& reading) {
  const auto tsv = reading.piece->parts.find(".tsv");
  return tsv == reading.piece->parts.end() ? PageWords()
                                           : ParseTsv(tsv->second.pages[reading.index]);
}

void Score(const PageWords& words, PageReading& reading) {
  ForEachWord(words, [&](const Word& word) { reading.confidence_sum += word.confidence; });
  PageScore& score = reading.score;
  score.words = static_cast<uint32_t>(CountWords(words));
  score.confidence = MeanConfidence(reading.confidence_sum, score.words);
}

class Attempt {
 public:
  Attempt(const PageReader& reader, PageRange range, bool wary, std::function<void()> on_page)
      : reader_(reader), range_(range), wary_(wary), on_page_(std::move(on_page)) {}

  std::vector<PageReading> Read() {
    reader_.document.MakeImages(range_, wary_, [&](PageImage image) {
      waiting_bytes_ += image.temporary ? Examine(image.path).size : 0;
      waiting_.push_back(std::move(image));
      if (waiting_bytes_ >= kMostWaitingBytes || !reader_.recipe.splittable) {
        ReadWaiting();
      }
    });
    ReadWaiting();
    return std::move(readings_);
  }

 private:
  std::shared_ptr<Piece> ReadNamingPages(const Request& request) const {
    try {
      return reader_.workers.Read(request, reader_.surroundings.deadline);
    } catch (const BadFile& error) {
      const bool again = !wary_ && dynamic_cast<const Undecodable*>(&error) != nullptr;
      if (again || (!wary_ && reader_.document.IsPlain())) {
        throw;
      }
      const size_t first = range_.first + readings_.size() + 1;
      throw BadFile((request.pages == 1 ? Format("page %zu", first)
                                        : Format("one of the pages %zu to %zu", first,
                                                 first + request.pages - 1)) +
                    " cannot be read: " + error.what());
    }
  }

  void ReadWaiting() {
    if (waiting_.empty()) {
      return;
    }
    Request request = reader_.usual_request;
    request.on_page = on_page_;
    request.path = waiting_[0].path;
    request.pages = waiting_[0].pages;
    std::optional<TemporaryFile> list;
    if (waiting_.size() > 1) {
      request.path = list.emplace(reader_.surroundings.temporary).path();
      request.pages = waiting_.size();
      for (const PageImage& image : waiting_) {
        list->file().Write(image.path + '\n');
      }
    }
    const std::shared_ptr<Piece> piece = ReadNamingPages(request);
    size_t index = 0;
    for (PageImage& image : std::exchange(waiting_, {})) {
      for (size_t page = 0; page < image.pages; ++page) {
        readings_.push_back(Finish({piece, index++}, image, page));
      }
    }
    waiting_bytes_ = 0;
  }

  PageReading Finish(PageReading reading, PageImage& image, size_t page) const {
    PageWords words = WordsOf(reading);
    PageWords trusted = TrustedText(image, words);
    if (reader_.recipe.turns_pages && 2 * CountWords(trusted) <= CountWords(words)) {
      if (Turn(reading, words, image, page) && image.typed) {
        TurnWords(image.typed->shown, reading.score.turn);
        TurnWords(image.typed->all, reading.score.turn);
        trusted = TrustedText(image, words);
      }
    }
    if (image.typed) {
      reading.text_under_scan = image.typed->under_scan;
      reading.new_words =
          FindNewWords(words, trusted, reading.text_under_scan ? PageWords() : image.typed->all);
    }
    if (!trusted.paragraphs.empty()) {
      words = Merge(std::move(trusted), std::move(words));
      for (const std::string& format : reader_.recipe.extensions) {
        if (auto text = WritePage(format, words, image.typed->resolution)) {
          reading.rewritten[format] = std::move(*text);
        }
      }
    }
    Score(words, reading);
    return reading;
  }

  PageWords TrustedText(const PageImage& image, const PageWords& read) const {
    PageWords trusted;
    if (image.typed && !reader_.options.ocr_all) {
      trusted = image.typed->shown;
      RemoveBrokenLines(trusted, read);
    }
    return trusted;
  }

  // Nothing if Tesseract fails, which is no loss: the page as it lies has been read.
  std::optional<PageReading> ReadTurned(Pix* pixels, int degrees) const {
    const PageImage turned = Save(Turned(pixels, degrees).get(), reader_.surroundings.temporary);
    Request request = reader_.usual_request;
    request.path = turned.path;
    request.on_page = nullptr;
    try {
      return PageReading{
          reader_.workers.Read(request, reader_.surroundings.deadline), 0, {0, -1, degrees}};
    } catch (const BadFile&) {
      return std::nullopt;
    }
  }

  // Replaces the reading and its words if the page reads clearly better when turned.
  bool Turn(PageReading& reading, PageWords& words, const PageImage& image, size_t page) const {
    const Legibility as_it_lies(words);
    const std::vector<int> turns = as_it_lies.TurnsToTry();
    if (turns.empty()) {
      return false;
    }
    const PixPtr pixels = Load(image, page);
    const std::optional<Rectangle> part = as_it_lies.on_its_side() ? std::nullopt : SampleOf(words);
    const PixPtr sample = part ? Cut(pixels.get(), *part) : nullptr;
    std::optional<Legibility> best;
    for (const int degrees : turns) {
      if (const auto trial = sample ? ReadTurned(sample.get(), degrees) : std::nullopt;
          trial && !Legibility(WordsOf(*trial)).IsPromising(as_it_lies)) {
        continue;
      }
      std::optional<PageReading> trial = ReadTurned(pixels.get(), degrees);
      PageWords trial_words = trial ? WordsOf(*trial) : PageWords();
      const Legibility legibility(trial_words);
      if (legibility.IsClearlyBetterThan(as_it_lies) && (!best || legibility.IsBetterThan(*best))) {
        best = legibility;
        reading = std::move(*trial);
        words = std::move(trial_words);
        if (legibility.IsGood()) {
          break;
        }
      }
    }
    return best.has_value();
  }

  const PageReader& reader_;
  const PageRange range_;
  const bool wary_;
  const std::function<void()> on_page_;
  std::vector<PageImage> waiting_;
  uint64_t waiting_bytes_ = 0;
  std::vector<PageReading> readings_;
};

}  // namespace

std::vector<PageReading> PageReader::Read(PageRange range) const {
  size_t counted = 0;
  const auto count = [&] {
    if (counted++ < range.size()) {
      usual_request.on_page();
    }
  };
  try {
    return Attempt(*this, range, /*wary=*/false, count).Read();
  } catch (const Undecodable& first) {
    try {
      return Attempt(*this, range, /*wary=*/true, count).Read();
    } catch (const MissingProgram& second) {
      throw BadFile(std::string(first.what()) + "; to try once more, " + second.what());
    }
  }
}

}  // namespace tessocl::batch
