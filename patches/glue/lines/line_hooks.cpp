// SPDX-License-Identifier: Apache-2.0
//
// Decides how far to work ahead of Tesseract's loop over a page's lines, and hands over the
// results.

#include "lines/line_hooks.h"

#include <tesseract/ocrclass.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>
#include <utility>

#include "base/parallel_for.h"
#include "lines/line_reader.h"
#include "lines/variable_values.h"
#include "module/loader.h"
#include "tesseractclass.h"

namespace tessocl::glue {
namespace {

using State = TextLine::State;
using tesseract::WordData;

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();
// What the outputs of a device's batch may take, unless it would then be under kLeastBatchSteps.
constexpr size_t kBatchBytes = size_t{32} << 20;
constexpr size_t kLeastBatchSteps = 4096;
// A caller's progress and cancel functions are not called during a batch.
constexpr size_t kWatchedBatchLines = 32;

thread_local LinesOfPage* current_page = nullptr;
thread_local tesseract::TBOX* wanted_box = nullptr;

// Tesseract's own function finds it, and stops at NoteBoxToRead, having changed nothing.
tesseract::TBOX BoxToRead(const tesseract::Tesseract& language, const WordData& data,
                          const tesseract::WERD_RES* word) {
  tesseract::TBOX box;
  wanted_box = &box;
  const_cast<tesseract::Tesseract&>(language).LSTMRecognizeWord(
      *data.block, data.row, const_cast<tesseract::WERD_RES*>(word), nullptr);
  wanted_box = nullptr;
  return box;
}

// The lines of a page as one language reads them.
class Reading {
 public:
  // `slot` is the language's place in WordData::lang_words. The lines before `first` are past.
  Reading(const std::vector<WordData>& page, size_t slot, size_t first, bool watched,
          const tesseract::Tesseract& language, LineReader& reader, double worst_certainty)
      : language_(language), reader_(reader), lines_(page.size()), watched_(watched) {
    if (watched) {
      variables_ = Snapshot();
    }
    rules_.keep_cuttings = watched;
    rules_.cut = [&language](TextLine* line) {
      return std::unique_ptr<tesseract::ImageData>(language.GetRectImage(
          line->word_box, *line->block, tesseract::kImagePadding, &line->box));
    };
    if (language.tessedit_do_invert) {
      rules_.invert_threshold = static_cast<float>(language.invert_threshold);
    }
    rules_.worst_dictionary_certainty = worst_certainty;
    rules_.choice_mode = language.lstm_choice_mode;
    rules_.choice_iterations = language.lstm_choice_iterations;
    rules_.defer_search = page[first].lang_words.size() > 1;

    const bool reads_odd_sizes = language.tessedit_ocr_engine_mode == tesseract::OEM_LSTM_ONLY;
    size_t steps = 0;
    for (size_t index = first; index < page.size(); ++index) {
      const WordData& data = page[index];
      const tesseract::WERD_RES* const word = data.lang_words[slot];
      if (!data.word->done && (reads_odd_sizes || !word->odd_size)) {
        lines_[index] = std::make_unique<TextLine>();
        lines_[index]->block = data.block;
        lines_[index]->word_box = BoxToRead(language, data, word);
        lines_[index]->likely_steps = LikelySteps(*lines_[index]);
        steps += lines_[index]->likely_steps;
        rules_.line_bytes = std::max(rules_.line_bytes, LikelyBytes(*lines_[index]));
      }
    }
    expects_device_ = reader_.Expect(reader_.layers().weights() * static_cast<double>(steps));
  }

  ~Reading() { reader_.DismissHelpers(); }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  // The line is kRead or kLeft, or null if it was not foreseen.
  std::unique_ptr<TextLine> Take(size_t index) {
    if (!lines_.empty() && watched_ && !Undisturbed(lines_[index].get())) {
      lines_.clear();
    }
    if (lines_.empty()) {
      return nullptr;
    }
    for (; past_ < index; ++past_) {
      lines_[past_].reset();
    }
    if (lines_[index] && lines_[index]->state == State::kNew) {
      ReadAhead(index);
    }
    if (lines_[index] && lines_[index]->state == State::kScored) {
      reader_.Search(Next(index, State::kScored, PageThreads(), kUnlimited), rules_);
    }
    return std::move(lines_[index]);
  }

 private:
  std::vector<VariableValues> Snapshot() const {
    // Tesseract gives its variables out only for writing.
    auto& language = const_cast<tesseract::Tesseract&>(language_);
    return {VariableValues(*language.params()), VariableValues(*tesseract::GlobalParams())};
  }

  // Between two lines, a caller's progress or cancel function may set a variable or draw on the
  // page.
  bool Undisturbed(const TextLine* line) const {
    if (!(Snapshot() == variables_)) {
      return false;
    }
    if (line == nullptr || !line->cutting) {
      return true;
    }
    TextLine again;
    again.block = line->block;
    again.word_box = line->word_box;
    const std::unique_ptr<tesseract::ImageData> cutting = rules_.cut(&again);
    return cutting && again.box == line->box &&
           cutting->image_data() == line->cutting->image_data();
  }

  // The copies of its image, each layer's outputs, and the beams.
  uint64_t LikelyBytes(const TextLine& line) const {
    constexpr uint64_t kStepBytes = 32 << 10;
    const uint64_t pixels = static_cast<uint64_t>(line.word_box.width()) * line.word_box.height();
    return 16 * pixels +
           line.likely_steps * (kStepBytes + uint64_t{16} * reader_.layers().outputs());
  }

  size_t LikelySteps(const TextLine& line) const {
    const LayerList& layers = reader_.layers();
    const size_t width = line.word_box.width() + 2 * tesseract::kImagePadding;
    const size_t height = line.word_box.height() + 2 * tesseract::kImagePadding;
    return width * layers.height() / height / layers.step() + 1;
  }

  // The lines in that state from `first` on, until one of the limits is reached.
  std::vector<TextLine*> Next(size_t first, State state, size_t most_lines, size_t most_steps) {
    std::vector<TextLine*> next;
    size_t steps = 0;
    for (size_t index = first;
         index < lines_.size() && next.size() < most_lines && steps < most_steps; ++index) {
      if (lines_[index] && lines_[index]->state == state) {
        next.push_back(lines_[index].get());
        steps += next.back()->likely_steps;
      }
    }
    return next;
  }

  size_t HostWindow(bool native) const {
    const size_t threads = PageThreads();
    if ((threads == 1 && !native) || rules_.defer_search) {
      return threads;  // A line that turns out not to be wanted has then cost no time.
    }
    return watched_ || expects_device_ ? (native ? TESSOCL_NATIVE_LINES : 2) * threads : kUnlimited;
  }

  void ReadAhead(size_t first) {
    // With a single line, Tesseract's OpenMP threads are the only way to use more cores.
    std::optional<NoOpenMp> no_open_mp;
    if (lines_.size() > 1 && PageThreads() > 1) {
      no_open_mp.emplace();
    }
    if (const int place = reader_.Place(); place == TESSOCL_ON_DEVICE) {
      const size_t steps =
          std::max(kBatchBytes / sizeof(float) / reader_.layers().outputs(), kLeastBatchSteps);
      reader_.Read(Next(first, State::kNew, watched_ ? kWatchedBatchLines : kUnlimited, steps),
                   place, rules_);
    } else {
      reader_.Read(Next(first, State::kNew, HostWindow(place == TESSOCL_NATIVE), kUnlimited), place,
                   rules_);
    }
  }

  const tesseract::Tesseract& language_;
  LineReader& reader_;
  ReadingRules rules_;
  std::vector<std::unique_ptr<TextLine>> lines_;
  size_t past_ = 0;
  bool watched_;
  std::vector<VariableValues> variables_;
  bool expects_device_ = false;
};

// Each recognizer's reader. Programs are compiled with the recognizer's size, so it can't hold one.
// Entries are reused and never freed: that needs no lock, which a fork could leave held.
struct ReaderEntry {
  std::atomic<const tesseract::LSTMRecognizer*> owner;
  std::unique_ptr<LineReader> reader;
  ReaderEntry* next;
};
std::atomic<ReaderEntry*> entries{nullptr};

// Gives the entry that `owner` has to `next_owner`. Null if there is none.
ReaderEntry* FindEntry(const tesseract::LSTMRecognizer* owner,
                       const tesseract::LSTMRecognizer* next_owner) {
  for (ReaderEntry* entry = entries; entry != nullptr; entry = entry->next) {
    if (auto* expected = owner; entry->owner.compare_exchange_strong(expected, next_owner)) {
      return entry;
    }
  }
  return nullptr;
}

LineReader& ReaderOf(tesseract::LSTMRecognizer& recognizer) {
  ReaderEntry* entry = FindEntry(&recognizer, &recognizer);
  entry = entry != nullptr ? entry : FindEntry(nullptr, &recognizer);
  if (entry == nullptr) {
    entry = new ReaderEntry{{&recognizer}, nullptr, entries};
    while (!entries.compare_exchange_weak(entry->next, entry)) {
    }
  }
  if (!entry->reader) {
    entry->reader = std::make_unique<LineReader>(recognizer, LayerList(recognizer));
  }
  return *entry->reader;
}

bool PrintsDebugText(const tesseract::Tesseract& language, tesseract::LSTMRecognizer& recognizer) {
  const tesseract::Dict* const dictionary = recognizer.GetDict();
  return language.classify_debug_level > 0 ||
         (dictionary != nullptr && dictionary->dawg_debug_level > 0);
}

}  // namespace

// The page that this thread is recognizing.
class LinesOfPage {
 public:
  LinesOfPage(const std::vector<WordData>& page, bool watched) : page_(page), watched_(watched) {
    if (!OpenMpIsWelcome()) {
      no_open_mp_.emplace();
    }
  }

  std::unique_ptr<TextLine> Take(const tesseract::Tesseract& language, LineReader& reader,
                                 const tesseract::WERD_RES* word, double worst_certainty) {
    // The loop only goes forward, and has consumed the words behind it.
    for (size_t index = position_; index < page_.size(); ++index) {
      const auto& candidates = page_[index].lang_words;
      for (size_t slot = 0; slot < candidates.size(); ++slot) {
        if (candidates[static_cast<int>(slot)] == word) {
          position_ = index;
          readings_.resize(candidates.size());
          if (!readings_[slot]) {
            readings_[slot] = std::make_unique<Reading>(page_, slot, index, watched_, language,
                                                        reader, worst_certainty);
          }
          return readings_[slot]->Take(index);
        }
      }
    }
    return nullptr;
  }

 private:
  const std::vector<WordData>& page_;
  bool watched_;
  size_t position_ = 0;
  std::vector<std::unique_ptr<Reading>> readings_;
  std::optional<NoOpenMp> no_open_mp_;
};

LinesScope::LinesScope(const std::vector<WordData>& lines, const tesseract::ETEXT_DESC* monitor)
    : lines_of_page_(std::make_unique<LinesOfPage>(lines, monitor != nullptr)),
      outer_(std::exchange(current_page, lines_of_page_.get())) {}

LinesScope::~LinesScope() {
  current_page = outer_;
}

DeadlineScope::DeadlineScope(const tesseract::ETEXT_DESC* monitor)
    : has_deadline_(monitor != nullptr && monitor->end_time.time_since_epoch().count() != 0) {
  if (has_deadline_) {
    ThreadHasDeadline() = true;
  }
}

DeadlineScope::~DeadlineScope() {
  if (has_deadline_) {
    ThreadHasDeadline() = false;
  }
}

void ForgetRecognizer(const tesseract::LSTMRecognizer* recognizer) {
  if (ReaderEntry* const entry = FindEntry(recognizer, recognizer)) {
    entry->reader.reset();
    entry->owner = nullptr;
  }
}

bool NoteBoxToRead(const tesseract::TBOX& box) {
  if (wanted_box != nullptr) {
    *wanted_box = box;
  }
  return wanted_box != nullptr;
}

bool RecognizeLine(const tesseract::Tesseract& language, tesseract::LSTMRecognizer& recognizer,
                   const tesseract::WERD_RES* line, double worst_dictionary_certainty,
                   tesseract::PointerVector<tesseract::WERD_RES>* words) {
  if (Table() == nullptr && ProcessThreads() == 1) {
    return false;
  }
  LineReader& reader = ReaderOf(recognizer);
  std::unique_ptr<TextLine> result;
  if (current_page != nullptr && reader.layers().obstacle().empty() &&
      !PrintsDebugText(language, recognizer)) {
    result = current_page->Take(language, reader, line, worst_dictionary_certainty);
  }
  if (result && result->state == State::kLeft) {
    return false;  // As a rule it is too small for the network, so it is counted nowhere.
  }
  CountLine(result.get());
  if (result) {
    words->move(&result->words);
  }
  return result != nullptr;
}

}  // namespace tessocl::glue
