// SPDX-License-Identifier: Apache-2.0
//
// Makes searchable PDFs from the pages of Tesseract's own: it lays their text under the pages of
// the user's PDF, or joins them whole.

#include <cmath>

#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/batch/pdf/content.h"
#include "tool/batch/pdf/drawing.h"
#include "tool/batch/pdf/original.h"

namespace tessocl::batch {
namespace {

using Stored = StreamStore::Stored;

constexpr const char* kTesseractsFont = "/f-0-0";
constexpr const char* kOurFont = "/OcrTextLayer";

Object PageOf(const PageReading& reading) {
  Piece& piece = *reading.piece;
  if (!piece.opened_pdf) {
    const std::string_view bytes = piece.outputs.at(".pdf").View();
    const std::shared_ptr<QPDF> pdf = NewPdf();
    pdf->processMemoryFile("Tesseract's PDF", bytes.data(), bytes.size());
    piece.opened_pdf = pdf;
  }
  return static_cast<QPDF*>(piece.opened_pdf.get())->getAllPages().at(reading.index);
}

Object FontOf(const Object& page) {
  return Entry(Entry(Entry(page, "/Resources"), "/Font"), kTesseractsFont);
}

// Tesseract's font has no glyphs, and its codes are the text's UTF-16.
std::string CodesOf(const std::string& word) {
  std::string codes;
  const auto add = [&](char32_t unit) {
    codes += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  };
  for (const char32_t code : LettersOf(word)) {
    if (code > 0xFFFF) {
      add(0xD800 + ((code - 0x10000) >> 10));
    }
    add(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return codes;
}

// Each word is one TJ, which is placed on its own. Empty if no word is left.
std::string TextOf(const Object& page, const PageReading& reading) {
  std::string text;
  bool any = false;
  auto next = reading.new_words.begin();
  ForEachOperation(ContentOf(page), [&](const Operation& operation) {
    if (operation.name == "Tf") {
      text += Format(" %s %g Tf", kOurFont, operation.Number(1));
      return;
    }
    if (operation.name == "TJ") {
      const std::string codes = operation.Operand(1);
      const auto found = std::find_if(next, reading.new_words.end(), [&](const auto& word) {
        const std::string own = CodesOf(word.first);
        return codes == own || codes == own + '\0' + ' ';
      });
      if (found != reading.new_words.end()) {
        next = found + 1;
        if (!found->second) {
          return;
        }
      }
      any = true;
    }
    text += operation.text;
  });
  return any ? text : "";
}

// From Tesseract's page, which is upright, to the original's own coordinates.
QPDFMatrix Placement(const Frame& frame, int rotation, const Object::Rectangle& from) {
  const Object::Rectangle& box = frame.box;
  const double width = frame.width();
  const double height = frame.height();
  QPDFMatrix matrix = rotation == 0     ? QPDFMatrix(width, 0, 0, height, box.llx, box.lly)
                      : rotation == 90  ? QPDFMatrix(0, height, -width, 0, box.urx, box.lly)
                      : rotation == 180 ? QPDFMatrix(-width, 0, 0, -height, box.urx, box.ury)
                                        : QPDFMatrix(0, -height, width, 0, box.llx, box.ury);
  matrix.scale(1 / from.urx, 1 / from.ury);
  return matrix;
}

bool HasSignature(const Object& field, std::set<QPDFObjGen>& seen, int depth) {
  if (depth > kDeepestNesting || (field.isIndirect() && !seen.insert(field.getObjGen()).second)) {
    return false;
  }
  const std::vector<Object> kids = ItemsOf(Entry(field, depth == 0 ? "/Fields" : "/Kids"));
  return !Entry(Entry(field, "/V"), "/ByteRange").isNull() ||
         std::any_of(kids.begin(), kids.end(),
                     [&](const Object& kid) { return HasSignature(kid, seen, depth + 1); });
}

bool IsSigned(Original& original) {
  const Object root = original.pdf->getRoot();
  std::set<QPDFObjGen> seen;
  const Object grants = Entry(root, "/Perms");
  bool found = HasSignature(Entry(root, "/AcroForm"), seen, 0) ||
               !Entry(grants, "/DocMDP").isNull() || !Entry(grants, "/UR3").isNull();
  for (const Object& page : original.pages) {
    for (const Object& annotation : AnnotationsOf(page)) {
      found = found || HasSignature(annotation, seen, 1);
    }
  }
  return found;
}

// The dictionary under that key, which is made if it is missing.
Object Within(Object holder, const char* key) {
  if (!holder.getKey(key).isDictionary()) {
    holder.replaceKey(key, Object::newDictionary());
  }
  return holder.getKey(key);
}

class TextLayer : public SearchablePdf {
 public:
  TextLayer(Original& original, const Folder& drafts) : original_(original), store_(drafts) {}

  void Add(const PageReading& reading) override {
    const Object source = PageOf(reading);
    const std::string text = TextOf(source, reading);
    Change& change = changes_.emplace_back(Change{reading.score.turn, reading.text_under_scan});
    if (text.empty()) {
      return;
    }
    std::unique_lock lock(original_.mutex);
    const Frame frame = FrameOf(original_.pages.at(changes_.size() - 1));
    if (!font_piece_) {
      font_piece_ = reading.piece;
      font_ = original_.pdf->copyForeignObject(FontOf(source));
    }
    lock.unlock();
    const QPDFMatrix matrix = Placement(frame, (frame.rotation + change.turn) % 360,
                                        Entry(source, "/MediaBox").getArrayAsRectangle());
    change.text = store_.AddCompressed(Format("q %.7f %.7f %.7f %.7f %.4f %.4f cm\n", matrix.a,
                                              matrix.b, matrix.c, matrix.d, matrix.e, matrix.f) +
                                       text + "\nQ\n");
  }

  void Write(const Sink& take) override {
    QPDF& pdf = *original_.pdf;
    bool changed = !original_.forms_with_invisible_text.empty();
    for (size_t page = 0; page < changes_.size(); ++page) {
      changed = Apply(page) || changed;
    }
    if (!changed) {
      return File(original_.path, File::Mode::kRead).ReadAll(take);
    }
    if (IsSigned(original_)) {
      throw BadFile("the input is signed, and adding text would break its signature");
    }
    for (const QPDFObjGen& id : original_.forms_with_invisible_text) {
      const Object form = pdf.getObjectByObjGen(id);
      Store(form, Rewritten(ContentOf(form), Variant::kWithoutInvisibleText));
    }
    WritePdf(pdf, take, [&](QPDFWriter& writer) { writer.setDeterministicID(!pdf.isEncrypted()); });
  }

 private:
  struct Change {
    int turn;
    bool text_under_scan;
    Stored text = {};
  };

  Object Store(const Object& stream, const std::string& content) {
    return store_.AttachCompressed(stream, store_.AddCompressed(content));
  }

  // Whether there was anything to do.
  bool Apply(size_t index) {
    ThrowIfStopped();
    const Change& change = changes_[index];
    Object page = original_.pages[index];
    QPDF* const pdf = original_.pdf.get();
    const bool old_layer = change.text_under_scan || original_.has_invisible_text[index];
    if (old_layer) {
      const Variant variant =
          change.text_under_scan ? Variant::kWithoutText : Variant::kWithoutInvisibleText;
      page.replaceKey("/Contents",
                      Store(Object::newStream(pdf), Rewritten(ContentOf(page), variant)));
    }
    if (change.turn != 0) {
      page.replaceKey("/Rotate", Object::newInteger((FrameOf(page).rotation + change.turn) % 360));
    }
    if (change.text.size != 0) {
      // It comes first, since the page's own operations may leave any state behind.
      std::vector<Object> contents = ItemsOf(Entry(page, "/Contents"));
      contents.insert(contents.begin(),
                      store_.AttachCompressed(Object::newStream(pdf), change.text));
      page.replaceKey("/Contents", Object::newArray(contents));
      Object resources = ResourcesOf(page);
      Within(resources.isDictionary() ? resources : Within(page, "/Resources"), "/Font")
          .replaceKey(kOurFont, font_);
    }
    return old_layer || change.turn != 0 || change.text.size != 0;
  }

  Original& original_;
  StreamStore store_;
  std::vector<Change> changes_;
  // The font's data stays in its PDF until ours is written.
  std::shared_ptr<Piece> font_piece_;
  Object font_;
};

class Joined : public SearchablePdf {
 public:
  explicit Joined(const Folder& drafts) : store_(drafts) {}

  void Add(const PageReading& reading) override {
    Object source = PageOf(reading);
    if (!font_piece_) {
      font_piece_ = reading.piece;
      font_ = pdf_->copyForeignObject(FontOf(source));
    }
    Object page = pdf_->makeIndirectObject(Object::parse("<< /Type /Page >>"));
    page.replaceKey("/MediaBox", Object::parse(Entry(source, "/MediaBox").unparse()));
    page.replaceKey("/Contents", Copy(Entry(source, "/Contents")));
    const Object resources = Within(page, "/Resources");
    Within(resources, "/Font").replaceKey(kTesseractsFont, font_);
    if (Object image = Entry(Entry(ResourcesOf(source), "/XObject"), "/Im1"); image.isStream()) {
      Within(resources, "/XObject").replaceKey("/Im1", Copy(image));
    }
    pdf_->addPage(page, /*first=*/false);
  }

  void Write(const Sink& take) override {
    WritePdf(*pdf_, take, [](QPDFWriter& writer) {
      writer.setDeterministicID(true);
      writer.setMinimumPDFVersion("1.5");
    });
  }

 private:
  // Tesseract's streams refer to no other object.
  Object Copy(Object stream) {
    std::string data;
    Decode(stream, Into(data), qpdf_dl_none);
    Object copy = Object::newStream(pdf_.get());
    copy.replaceDict(Object::parse(stream.getDict().unparse()));
    store_.Attach(copy, store_.Add(data));
    return copy;
  }

  StreamStore store_;
  std::shared_ptr<Piece> font_piece_;
  const std::shared_ptr<QPDF> pdf_ = EmptyPdf();
  Object font_;
};

}  // namespace

std::unique_ptr<SearchablePdf> WithTextLayer(Original& original, const Folder& drafts) {
  return std::make_unique<TextLayer>(original, drafts);
}

std::unique_ptr<SearchablePdf> JoinedPdf(const Folder& drafts) {
  return std::make_unique<Joined>(drafts);
}

}  // namespace tessocl::batch
