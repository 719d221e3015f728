// SPDX-License-Identifier: Apache-2.0
//
// What the patches call from Tesseract's loop over a page's text lines. When the loop asks for one
// line, the following ones are read with it as a batch, and their words are kept until the loop
// comes to them.

#ifndef TESSOCL_GLUE_LINES_LINE_HOOKS_H_
#define TESSOCL_GLUE_LINES_LINE_HOOKS_H_

#include <memory>
#include <vector>

namespace tesseract {
class ETEXT_DESC;
class LSTMRecognizer;
class TBOX;
class Tesseract;
class WERD_RES;
struct WordData;
template <typename T>
class PointerVector;
}  // namespace tesseract

namespace tessocl::glue {

class LinesOfPage;

// While it lives, RecognizeLine on this thread may work ahead on the page's other lines.
class LinesScope {
 public:
  LinesScope(const std::vector<tesseract::WordData>& lines, const tesseract::ETEXT_DESC* monitor);
  ~LinesScope();
  LinesScope(const LinesScope&) = delete;
  LinesScope& operator=(const LinesScope&) = delete;

 private:
  std::unique_ptr<LinesOfPage> lines_of_page_;
  LinesOfPage* outer_;
};

// While it lives, work on this thread waits for no device to get ready if there is a deadline.
class DeadlineScope {
 public:
  explicit DeadlineScope(const tesseract::ETEXT_DESC* monitor);
  ~DeadlineScope();
  DeadlineScope(const DeadlineScope&) = delete;
  DeadlineScope& operator=(const DeadlineScope&) = delete;

 private:
  bool has_deadline_;
};

// Frees what RecognizeLine keeps from page to page.
void ForgetRecognizer(const tesseract::LSTMRecognizer* recognizer);

// Returns true if our own code has called Tesseract::LSTMRecognizeWord only to learn this box.
bool NoteBoxToRead(const tesseract::TBOX& box);

// Does the network's and the beam search's part of Tesseract::LSTMRecognizeWord. If it returns
// false, it has printed nothing, and Tesseract's own code does the work.
bool RecognizeLine(const tesseract::Tesseract& language, tesseract::LSTMRecognizer& recognizer,
                   const tesseract::WERD_RES* line, double worst_dictionary_certainty,
                   tesseract::PointerVector<tesseract::WERD_RES>* words);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_LINE_HOOKS_H_
