// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/poppler.h"

#include <algorithm>
#include <cmath>

#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/batch/document.h"

namespace tessocl::batch {
namespace {

constexpr const char* kPackage = "poppler-utils";
constexpr double kPointsInInch = 72;

// Poppler stretches an image that ends on a pixel's edge by one more pixel, and so blurs it. Just
// below the scan's resolution, it copies the pixels as they are.
constexpr double kJustBelow = 1 - 2.5e-5;

// Poppler draws what it can of a damaged page and reports success, and it complains about many
// sound files too. These words mark an image, a stream or a font that it could not read.
bool MeansLoss(std::string_view line) {
  const auto words = {
      "XObject", "page contents", "create page",   "Bad image",     "JPEG",
      "jpeg",    "JPX",           "JBIG2",         "CCITTFax",      "flate stream",
      "LZW",     "Bogus memory",  "Out of memory", "language pack", "No font in show"};
  return !StartsWith(line, "Syntax Warning") && !Contains(line, "extraneous bytes") &&
         !Contains(line, "SOS parameters") &&
         std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return Contains(line, word); });
}

std::vector<std::string> DrawingCommand(const std::string& pdf, double resolution,
                                        const std::string& tones) {
  std::vector<std::string> command = {"pdftoppm", "-r", Format("%.9g", resolution * kJustBelow),
                                      pdf};
  if (!tones.empty()) {
    command.insert(command.begin() + 1, tones);
  }
  return command;
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::pair<std::string_view, char> next = {text.substr(0, 1), text[0]};
    for (const auto& entity : {std::pair<std::string_view, char>("&lt;", '<'),
                               {"&gt;", '>'},
                               {"&amp;", '&'},
                               {"&quot;", '"'},
                               {"&apos;", '\''}}) {
      next = StartsWith(text, entity.first) ? entity : next;
    }
    plain += next.second;
    text.remove_prefix(next.first.size());
  }
  return plain;
}

bool HasRightToLeft(std::string_view text) {
  const std::u32string letters = LettersOf(text);
  return std::any_of(letters.begin(), letters.end(), RunsRightToLeft);
}

// Reverses the items, except within each run that reads from left to right.
template <typename Item, typename RunsLeftToRight>
void PutInReadingOrder(std::vector<Item>& items, const RunsLeftToRight& left_to_right) {
  std::reverse(items.begin(), items.end());
  for (auto start = items.begin(); start != items.end();) {
    start = std::find_if(start, items.end(), left_to_right);
    const auto end = std::find_if_not(start, items.end(), left_to_right);
    std::reverse(std::exchange(start, end), end);
  }
}

// Poppler lists letters and words from left to right, whatever the script.
void MendDirection(Line& line) {
  size_t reversed = 0;
  for (Word& word : line) {
    if (!HasRightToLeft(word.text)) {
      continue;
    }
    ++reversed;
    std::vector<Letter> letters;
    for (std::string_view rest = word.text; !rest.empty();) {
      letters.push_back(TakeLetter(rest));
    }
    PutInReadingOrder(letters, [](const Letter& letter) {
      return letter.code < 128
                 ? std::isalnum(static_cast<int>(letter.code)) != 0
                 : letter.code >= 0x660 && letter.code < 0x700 && !RunsRightToLeft(letter.code);
    });
    std::string text;
    for (const Letter& letter : letters) {
      text += letter.bytes;
    }
    word.text = text;
  }
  if (2 * reversed >= line.size()) {
    PutInReadingOrder(line, [](const Word& word) { return !HasRightToLeft(word.text); });
  }
}

}  // namespace

Renderer::Renderer(std::shared_ptr<const TemporaryFile> pdf, double resolution,
                   const std::string& tones, const Deadline& deadline)
    : pdf_(std::move(pdf)),
      running_({DrawingCommand(pdf_->path(), resolution, tones),
                {{"LC_ALL", "C"}},
                Into(bytes_),
                [this](std::string_view line) {
                  if (loss_.empty() && MeansLoss(line)) {
                    loss_ = line;
                  } else if (warning_.empty() && StartsWith(line, "Syntax Error")) {
                    warning_ = line;
                  }
                }},
               deadline, kPackage) {}

bool Renderer::Await(size_t bytes) {
  bytes_.reserve(bytes + (size_t{1} << 21));
  while (bytes_.size() < bytes && running_.Follow()) {
  }
  return bytes_.size() >= bytes;
}

RawImage Renderer::Next(size_t page) {
  // No header is longer, unless the image is tiny and the last.
  constexpr size_t kHeaderBytes = 24;
  Await(kHeaderBytes);
  RawImage image;
  int kind = 0;
  int header = 0;
  const bool known =
      std::sscanf(bytes_.substr(0, kHeaderBytes).c_str(), "P%1d %5" SCNu32 " %5" SCNu32 "%n", &kind,
                  &image.width, &image.height, &header) == 3;
  image.bits = kind == 4 ? 1 : 8;
  image.kind = kind == 4   ? RawImage::Kind::kWhiteIsZero
               : kind == 5 ? RawImage::Kind::kBlackIsZero
                           : RawImage::Kind::kRgb;
  const size_t start = header + std::string_view(kind == 4 ? "\n" : "\n255\n").size();
  const size_t end = start + image.row_bytes() * image.height;
  const bool whole = known && Await(end);
  const Ending ending = whole ? Ending() : running_.Finish();
  if (!loss_.empty()) {
    ThrowDamaged(page, Contains(loss_, "language pack")
                           ? loss_ + "; on Debian, install poppler-data"
                           : loss_);
  }
  if (!whole) {
    throw BadFile("page " + std::to_string(page + 1) + " cannot be rendered: " + ending.Cause());
  }
  image.data = std::exchange(bytes_, bytes_.substr(end));
  image.data.resize(end);
  image.data.erase(0, start);
  return image;
}

std::vector<PageWords> ExtractWords(const TemporaryFile& pdf, double resolution,
                                    const Deadline& deadline) {
  const auto pixels = [&](double points) {
    return static_cast<int>(
        std::lround(std::clamp(points * resolution / kPointsInInch, -1e6, 1e6)));
  };
  std::vector<PageWords> pages;
  const auto take = [&](std::string_view view) {
    const std::string line(view.substr(std::min(view.find('<'), view.size())));
    double left = 0, top = 0, right = 0, bottom = 0;
    int start = 0;
    if (StartsWith(line, "<page ")) {
      pages.emplace_back();
    } else if (StartsWith(line, "<block ") && !pages.empty()) {
      pages.back().paragraphs.emplace_back();
    } else if (pages.empty() || pages.back().paragraphs.empty()) {
      return;
    } else if (Paragraph& paragraph = pages.back().paragraphs.back(); StartsWith(line, "<line ")) {
      paragraph.emplace_back();
    } else if (const size_t end = line.rfind("</word>");
               !paragraph.empty() && end != line.npos &&
               std::sscanf(line.c_str(), R"(<word xMin="%lf" yMin="%lf" xMax="%lf" yMax="%lf">%n)",
                           &left, &top, &right, &bottom, &start) == 4 &&
               start > 0 && std::isfinite(left + top + right + bottom)) {
      paragraph.back().push_back({{pixels(left), pixels(top), pixels(right), pixels(bottom)},
                                  Unescaped(std::string_view(line).substr(start, end - start))});
    }
  };
  const Ending ending = Run({{"pdftotext", "-bbox-layout", "-enc", "UTF-8", pdf.path(), "-"},
                             {{"LC_ALL", "C"}},
                             ByLine(take)},
                            deadline, kPackage);
  if (!ending.failure.empty()) {
    throw BadFile("its text cannot be extracted: " + ending.Cause());
  }
  for (PageWords& page : pages) {
    RemoveEmptyWords(page);
    ForEachLine(page, MendDirection);
  }
  return pages;
}

}  // namespace tessocl::batch
