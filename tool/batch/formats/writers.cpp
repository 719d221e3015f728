// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/formats/writers.h"

#include "tool/base/letters.h"
#include "tool/base/text.h"

namespace tessocl::batch {
namespace {

std::string Text(const PageWords& page) {
  std::string text;
  for (const Paragraph& paragraph : page.paragraphs) {
    text += text.empty() ? "" : "\n";
    for (const Line& line : paragraph) {
      for (const Word& word : line) {
        text += word.text + (&word == &line.back() ? '\n' : ' ');
      }
    }
  }
  return text;
}

std::string Tsv(const PageWords& page) {
  std::string rows;
  int block = 0;
  int line_number = 0;
  int word_number = 0;
  const auto add = [&](int level, const Rectangle& place, const Word* word = nullptr) {
    rows += Format("%d\t1\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t", level, block, level >= 3 ? 1 : 0,
                   level >= 4 ? line_number : 0, level >= 5 ? word_number : 0, place.left,
                   place.top, place.width(), place.height());
    rows += (word == nullptr ? "-1\t" : Format("%f\t", word->confidence) + word->text) + '\n';
  };
  add(1, {0, 0, page.width, page.height});
  for (const Paragraph& paragraph : page.paragraphs) {
    ++block;
    line_number = 0;
    add(2, PlaceOf(paragraph));
    add(3, PlaceOf(paragraph));
    for (const Line& line : paragraph) {
      ++line_number;
      word_number = 0;
      add(4, PlaceOf(line));
      for (const Word& word : line) {
        ++word_number;
        add(5, word.place, &word);
      }
    }
  }
  return rows;
}

std::string Hocr(const PageWords& page, int resolution) {
  std::string text = Format(
      "  <div class='ocr_page' id='page_1' title='image \"\"; bbox 0 0 %d %d; ppageno 0; "
      "scan_res %d %d'>\n",
      page.width, page.height, resolution, resolution);
  const auto open = [&](const char* element, const char* kind, int number, const Rectangle& place) {
    text += Format("%s id='%s_1_%d' title='bbox %d %d %d %d", element, kind, number, place.left,
                   place.top, place.right, place.bottom);
  };
  int paragraphs = 0;
  int lines = 0;
  int words = 0;
  for (const Paragraph& paragraph : page.paragraphs) {
    open("   <div class='ocr_carea'", "block", ++paragraphs, PlaceOf(paragraph));
    open("'>\n    <p class='ocr_par'", "par", paragraphs, PlaceOf(paragraph));
    text += "'>\n";
    for (const Line& line : paragraph) {
      open("     <span class='ocr_line'", "line", ++lines, PlaceOf(line));
      text += "'>\n";
      for (const Word& word : line) {
        open("      <span class='ocrx_word'", "word", ++words, word.place);
        text += Format("; x_wconf %d'>", static_cast<int>(word.confidence)) + XmlText(word.text) +
                "</span>\n";
      }
      text += "     </span>\n";
    }
    text += "    </p>\n   </div>\n";
  }
  return text + "  </div>\n";
}

std::string Alto(const PageWords& page) {
  std::string text = Format(
      "\t\t<Page WIDTH=\"%d\" HEIGHT=\"%d\" PHYSICAL_IMG_NR=\"0\" ID=\"page_0\">\n"
      "\t\t\t<PrintSpace HPOS=\"0\" VPOS=\"0\" WIDTH=\"%d\" HEIGHT=\"%d\">\n",
      page.width, page.height, page.width, page.height);
  const auto open = [&](const char* element, const char* kind, int number, const Rectangle& place) {
    text += Format(R"(%s ID="%s_%d" HPOS="%d" VPOS="%d" WIDTH="%d" HEIGHT="%d")", element, kind,
                   number, place.left, place.top, place.width(), place.height());
  };
  int paragraphs = 0;
  int lines = 0;
  int words = 0;
  for (const Paragraph& paragraph : page.paragraphs) {
    open("\t\t\t\t<TextBlock", "block", paragraphs++, PlaceOf(paragraph));
    text += ">\n";
    for (const Line& line : paragraph) {
      open("\t\t\t\t\t<TextLine", "line", lines++, PlaceOf(line));
      text += ">\n";
      for (const Word& word : line) {
        open("\t\t\t\t\t\t<String", "string", words++, word.place);
        text += Format(R"( WC="%.2f" CONTENT=")", word.confidence / 100) + XmlText(word.text) +
                (&word == &line.back() ? "\"/>\n" : "\"/><SP/>\n");
      }
      text += "\t\t\t\t\t</TextLine>\n";
    }
    text += "\t\t\t\t</TextBlock>\n";
  }
  return text + "\t\t\t</PrintSpace>\n\t\t</Page>\n";
}

// Only the words' places are known, so their letters get equal shares.
std::string Boxes(const PageWords& page) {
  std::string text;
  ForEachWord(page, [&](const Word& word) {
    const Rectangle& place = word.place;
    const std::u32string letters = LettersOf(word.text);
    const auto count = static_cast<int>(letters.size());
    std::string_view rest = word.text;
    for (int index = 0; index < count; ++index) {
      const int share = RunsRightToLeft(letters[0]) ? count - 1 - index : index;
      text.append(TakeLetter(rest).bytes) +=
          Format(" %d %d %d %d 0\n", place.left + place.width() * share / count,
                 page.height - place.bottom, place.left + place.width() * (share + 1) / count,
                 page.height - place.top);
    }
  });
  return text;
}

}  // namespace

std::optional<std::string> WritePage(const std::string& format, const PageWords& page,
                                     int resolution) {
  return format == ".txt"    ? Text(page)
         : format == ".tsv"  ? Tsv(page)
         : format == ".hocr" ? Hocr(page, resolution)
         : format == ".xml"  ? Alto(page)
         : format == ".box"  ? Boxes(page)
                             : std::optional<std::string>();
}

}  // namespace tessocl::batch
