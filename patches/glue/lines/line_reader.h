// SPDX-License-Identifier: Apache-2.0
//
// Takes a batch of text lines from their page to their words, with one recognizer. If it can, it
// sends the module just their boxes. Otherwise Tesseract's code cuts the lines out on several
// threads, and the module runs the network, or failing that Tesseract's code does. It prints
// nothing.

#ifndef TESSOCL_GLUE_LINES_LINE_READER_H_
#define TESSOCL_GLUE_LINES_LINE_READER_H_

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/pix_ptr.h"
#include "base/reservation.h"
#include "imagedata.h"
#include "lines/layer_list.h"
#include "lines/model_export.h"
#include "lines/network_access.h"
#include "pageres.h"
#include "tessocl/search.h"

namespace tessocl::glue {

struct TextLine {
  // For the report. `place` is a TessOclOutcome.
  void CountWork(int place, double work, double milliseconds) {
    (place == TESSOCL_ON_DEVICE ? device_work : host_work) += work;
    host_milliseconds += place == TESSOCL_ON_DEVICE ? 0 : milliseconds;
  }

  enum class State {
    kNew,
    kLeft,     // Tesseract has something to say about it, so its own code must do it.
    kPending,  // `image` waits for the network.
    kScored,   // `outputs` or `ranks` wait for the beam search.
    kRead
  };
  State state = State::kNew;
  const tesseract::BLOCK* block = nullptr;
  tesseract::TBOX word_box;
  size_t likely_steps = 0;
  std::optional<tesseract::TRand> generator;  // Of its noise, if that is not every line's.
  tesseract::TBOX box;                        // What was cut out for it.
  std::unique_ptr<tesseract::ImageData> cutting;
  float scale = 0;
  PixPtr image;
  std::unique_ptr<tesseract::NetworkIO> outputs;
  std::vector<TessOclRank> ranks;
  float confidence = 0;
  tesseract::PointerVector<tesseract::WERD_RES> words;

  uint64_t digest = 0;  // For the register.
  double device_work = 0;
  double host_work = 0;
  double host_milliseconds = 0;
};

struct ReadingRules {
  // Cuts a kNew line out of the page, and sets its box to what was cut. Any thread may call it.
  std::function<std::unique_ptr<tesseract::ImageData>(TextLine*)> cut;
  bool keep_cuttings = false;
  uint64_t line_bytes = 0;  // The most that reading one line takes.
  float invert_threshold = 0;
  double worst_dictionary_certainty = 0;
  int choice_mode = 0;
  int choice_iterations = 0;
  // Whether a device's lines stop at kScored, because they may never be wanted.
  bool defer_search = false;
  bool search = true;  // If not, all lines stop there.
};

// For the report. Null is a line that Tesseract reads itself.
void CountLine(const TextLine* line);

class LineReader {
 public:
  // The recognizer must outlive it.
  LineReader(tesseract::LSTMRecognizer& recognizer, LayerList layers);
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  // The functions below need layers without an obstacle.
  const LayerList& layers() const { return layers_; }

  // Announces a page's work. Returns whether a device is, or may soon be, there for it.
  bool Expect(double work);
  // Where lines would be read now, as a TessOclOutcome. It needs a call of Expect before it.
  int Place() const;
  void Read(const std::vector<TextLine*>& lines, int place, const ReadingRules& rules);
  // Takes lines from kScored to kRead.
  void Search(const std::vector<TextLine*>& lines, const ReadingRules& rules);

  // Frees the memory of the other threads that helped with a page.
  void DismissHelpers();

 private:
  struct Worker;
  struct Attempt;
  using Model = std::unique_ptr<TessOclModel, int (*)(TessOclModel*)>;
  using Outputs = std::unique_ptr<tesseract::NetworkIO>;

  void ForEach(size_t count, const ReadingRules& rules,
               const std::function<void(size_t, Worker&)>& body);
  Model Open(const LayerList& layers) const;
  // `worker` does all of it; if that is null, the threads share the work around the network.
  void ReadInModule(const std::vector<TextLine*>& lines, Worker* worker, const ReadingRules& rules);
  void ReadBoxes(const std::vector<TextLine*>& lines, int place, const ReadingRules& rules);
  void Prepare(TextLine& line, const ReadingRules& rules) const;
  void BeginAttempt(const TextLine& line, Attempt& attempt) const;
  static std::vector<Attempt*> Pending(std::vector<Attempt>& attempts);
  void RunInModule(TessOclModel* model, int places, const std::vector<Attempt*>& attempts) const;
  void EndAttempt(Attempt& attempt, Worker& worker, const ReadingRules& rules) const;
  void TimeWithFloats(const std::vector<Attempt*>& attempts) const;
  void TimeWithFloats(const TextLine& line) const;
  Outputs RunOnHost(TextLine& line, Worker& worker) const;
  void Judge(TextLine& line, Outputs outputs, const ReadingRules& rules) const;
  void NoteScores(TextLine& line) const;
  void Decode(TextLine& line, Worker& worker, const ReadingRules& rules) const;

  tesseract::LSTMRecognizer& recognizer_;
  const LayerList layers_;
  const tesseract::TRand seeded_;
  const bool times_floats_;
  // The first runs the recognizer's own network, and only while no other is at work.
  std::vector<std::unique_ptr<Worker>> workers_;
  Reservation helpers_memory_;

  const TessOclTable* table_ = nullptr;
  std::array<const void*, 2> routines_{};  // Those for which the next three hold.
  bool exportable_ = false;
  std::optional<Model> model_;  // It is asked for once, and may then be null.
  int places_ = TESSOCL_LEFT;
  mutable std::atomic<bool> searches_ranks_ = true;  // Until the module's search declines a line.
  bool watched_ = false;                             // By the register.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_LINE_READER_H_
