// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/formats/pages.h"

#include <algorithm>
#include <array>

#include "tool/base/letters.h"
#include "tool/base/text.h"

namespace tessocl::batch {
namespace {

constexpr std::string_view kDigits = "0123456789";

// How the first line of a page begins, and that of the tail; and what surrounds the image's name.
struct Marks {
  std::string_view format;
  std::string_view page;
  std::string_view tail = {};
  std::string_view before_name = {};
  std::string_view after_name = {};
};

constexpr std::array<Marks, 5> kMarks = {{
    {".hocr", "  <div class='ocr_page'", " </body>", "title='image \"", "\"; bbox "},
    {".xml", "\t\t<Page ", "\t</Layout>", "<fileName>", "</fileName>"},
    {".page.xml", "\t<Page ", "</PcGts>", "imageFilename=\"", "\" imageWidth"},
    {".tsv", "1\t"},
    {".osd", "Page number: "},
}};

const Marks* MarksOf(const std::string& format) {
  const auto* const found = std::find_if(
      kMarks.begin(), kMarks.end(), [&](const Marks& marks) { return marks.format == format; });
  return found == kMarks.end() ? nullptr : found;
}

// The page's number is the last field, except that a line of WordStr has its text after that.
std::string_view PageInBoxLine(std::string_view line) {
  line = line.substr(0, StartsWith(line, "WordStr ") ? line.find(" #") : line.rfind('\n'));
  return line.substr(line.rfind(' ') + 1);
}

void Extend(std::string_view& part, std::string_view next) {
  part = part.empty() ? next : std::string_view(part.data(), part.size() + next.size());
}

// Replaces the first run of digits after each `mark`.
std::string ChangeNumbers(std::string_view text, std::string_view mark, const std::string& number) {
  std::string changed;
  for (size_t start = 0; (start = text.find(mark)) != text.npos;) {
    const size_t first = std::min(text.find_first_of(kDigits, start + mark.size()), text.size());
    const size_t end = std::min(text.find_first_not_of(kDigits, first), text.size());
    changed.append(text.substr(0, first)).append(number);
    text.remove_prefix(end);
  }
  return changed.append(text);
}

// Releases differ in whether an ALTO element's ID has its page. Ours have, so that they are unique.
std::string RenumberedAlto(std::string_view page, const std::string& index) {
  std::string changed;
  const std::string numbered = ChangeNumbers(page, "PHYSICAL_IMG_NR=\"", index);
  page = numbered;
  for (size_t start = 0; (start = page.find(" ID=\"")) != page.npos;) {
    const size_t kind_end = page.find('_', start) + 1;
    const size_t end = page.find('"', kind_end);
    const size_t count_start = page.rfind('_', end) + 1;
    changed += page.substr(0, kind_end);
    if (StartsWith(page.substr(start), " ID=\"page_")) {
      changed += index;
    } else {
      changed.append(index == "0" ? "" : index + '_')
          .append(page.substr(count_start, end - count_start));
    }
    page.remove_prefix(end);
  }
  return changed.append(page);
}

}  // namespace

bool CanSplit(const std::string& format) {
  return format == ".txt" || format == ".box" || MarksOf(format) != nullptr;
}

bool StartsPage(const std::string& format, std::string_view line) {
  const Marks* const marks = MarksOf(format);
  return marks != nullptr && StartsWith(line, marks->page);
}

Parts Split(const std::string& format, std::string_view document, size_t pages) {
  Parts parts;
  if (const Marks* const marks = MarksOf(format)) {
    while (!document.empty() && (marks->tail.empty() || !StartsWith(document, marks->tail))) {
      if (StartsWith(document, marks->page)) {
        parts.pages.emplace_back();
      }
      Extend(parts.pages.empty() ? parts.head : parts.pages.back(), TakeLine(document));
    }
    parts.tail = document;
  } else if (format == ".box") {
    parts.pages.resize(pages);
    while (!document.empty()) {
      const std::string_view line = TakeLine(document);
      const size_t page = std::strtoul(std::string(PageInBoxLine(line)).c_str(), nullptr, 10);
      Extend(parts.pages[std::min(page, pages - 1)], line);
    }
  } else {
    for (size_t end = 0; format == ".txt" && (end = document.find(kPageSeparator)) != document.npos;
         document.remove_prefix(end + 1)) {
      parts.pages.push_back(document.substr(0, end));
    }
    parts.pages.push_back(document);
  }
  return parts;
}

std::string Renumbered(const std::string& format, std::string_view page, size_t index) {
  const std::string from_zero = std::to_string(index);
  const std::string from_one = std::to_string(index + 1);
  if (format == ".hocr") {
    return ChangeNumbers(ChangeNumbers(page, " id='", from_one), "; ppageno ", from_zero);
  }
  if (format == ".xml") {
    return RenumberedAlto(page, from_zero);
  }
  if (format == ".osd") {
    return ChangeNumbers(page, "Page number: ", from_zero);
  }
  std::string changed;
  while (!page.empty() && (format == ".tsv" || format == ".box")) {
    const std::string_view line = TakeLine(page);
    const std::string_view number =
        format == ".box" ? PageInBoxLine(line) : line.substr(2, line.find('\t', 2) - 2);
    const auto start = static_cast<size_t>(number.data() - line.data());
    changed.append(line.substr(0, start))
        .append(format == ".box" ? from_zero : from_one)
        .append(line.substr(start + number.size()));
  }
  return changed.append(page);
}

std::string Renamed(const std::string& format, std::string_view part, const std::string& image) {
  std::string changed(part);
  const Marks* const marks = MarksOf(format);
  if (marks == nullptr || marks->before_name.empty() || !Contains(part, marks->before_name)) {
    return changed;
  }
  const size_t start = part.find(marks->before_name) + marks->before_name.size();
  const size_t end = part.find(marks->after_name, start);
  return end == part.npos ? changed : changed.replace(start, end - start, XmlText(image));
}

}  // namespace tessocl::batch
