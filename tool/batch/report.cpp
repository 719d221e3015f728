// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/report.h"

#include <algorithm>
#include <cmath>

#include "tool/base/errors.h"
#include "tool/base/letters.h"
#include "tool/batch/image/pixels.h"

namespace tessocl::batch {
namespace {

constexpr int kPictureSide = 420;
constexpr int kPictureQuality = 70;

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><meta name="viewport" content="width=device-width"/>
<title>OCR report</title>
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #1d2329; background: #fff; max-width: 64em; margin: 2em auto; padding: 0 1em }
svg { width: 100%; max-width: 52em } svg text { font-size: 12px; fill: #555 }
td { padding: .3em 1em .3em 0; border-top: 1px solid #ddd; vertical-align: top } table { border-collapse: collapse }
td, li, figcaption { overflow-wrap: anywhere }
.pages { display: grid; grid-template-columns: repeat(auto-fill, minmax(14em, 1fr)); gap: 1.5em }
figure { margin: 0 } img { max-width: 100%; border: 1px solid #bbb } figcaption { font-size: 14px }
</style></head><body>
<h1>OCR report</h1>
)";

std::string Html(const std::string& text) {
  return XmlText(Shown(text));
}

// The heights go by the root, so that a few bad pages still show beside thousands of good ones.
std::string Plot(const Findings& findings) {
  constexpr int kBarWidth = 16;
  constexpr int kBase = 170;
  constexpr int kLeft = 15;
  constexpr int kPercentInBin = 100 / Findings::kBins;
  const auto& counts = findings.pages_by_confidence;
  const uint64_t most = *std::max_element(counts.begin(), counts.end());
  std::string svg = R"(<svg viewBox="0 0 830 210" role="img" aria-label="Pages by confidence">)";
  for (int bin = 0; bin < static_cast<int>(counts.size()); ++bin) {
    if (counts[bin] > 0) {
      const int x = kLeft + bin * kBarWidth;
      const int from = bin * kPercentInBin;
      const int height = 2 + static_cast<int>(145 * std::sqrt(1.0 * counts[bin] / most));
      svg += Format(R"(<rect x="%d" y="%d" width="%d" height="%d" fill="%s"><title>%d to %d: )", x,
                    kBase - height, kBarWidth - 2, height, from < 70 ? "#c4462c" : "#3572a5", from,
                    from + kPercentInBin) +
             Counted(counts[bin], "page") + "</title></rect>\n";
      if (counts[bin] < 100 || counts[bin] == most) {
        svg += Format(R"(<text x="%d" y="%d" text-anchor="middle">%)" PRIu64 "</text>",
                      x + kBarWidth / 2 - 1, kBase - height - 4, counts[bin]);
      }
    }
  }
  svg += Format(R"(<path d="M%d %dh800" stroke="#555"/>)", kLeft, kBase);
  for (int percent = 0; percent <= 100; percent += 10) {
    svg += Format(R"(<text x="%d" y="%d" text-anchor="middle">%d</text>)",
                  kLeft + percent / kPercentInBin * kBarWidth, kBase + 16, percent);
  }
  return svg + R"(<text x="415" y="205" text-anchor="middle">mean confidence of a page's words; )"
               "a bar's height is the square root of its pages</text></svg>\n";
}

std::string Base64(const l_uint8* bytes, size_t size) {
  int length = 0;
  const std::unique_ptr<char, void (*)(void*)> lines(
      encodeBase64(bytes, static_cast<int>(size), &length), lept_free);
  std::string text(lines.get(), lines ? length : 0);
  text.erase(std::remove(text.begin(), text.end(), '\n'), text.end());
  return text;
}

std::string PictureOf(const Findings::Page& page, const Surroundings& surroundings) {
  PixPtr image;
  const auto document = OpenDocument({page.path, "", Examine(page.path)}, surroundings);
  if (page.number >= document->pages()) {
    throw BadFile("the file has changed");
  }
  const auto load = [&](bool wary) {
    document->MakeImages({page.number, page.number + 1}, wary,
                         [&](const PageImage& made) { image = Load(made, 0); });
  };
  try {
    load(false);
  } catch (const BadFile&) {
    load(true);
  }
  image =
      Own(pixGetDepth(image.get()) == 32 ? pixClone(image.get()) : pixConvertTo8(image.get(), 0));
  const int longer = std::max(pixGetWidth(image.get()), pixGetHeight(image.get()));
  const float scale = std::min(1.0F, static_cast<float>(kPictureSide) / static_cast<float>(longer));
  image = Turned(Own(pixScale(image.get(), scale, scale)).get(), page.score.turn);
  l_uint8* bytes = nullptr;
  size_t size = 0;
  pixWriteMemJpeg(&bytes, &size, image.get(), kPictureQuality, 0);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, lept_free);
  return R"(<img alt="" src="data:image/jpeg;base64,)" + Base64(bytes, size) + "\"/>";
}

std::string Figure(const Findings::Page& page, const Surroundings& surroundings) {
  std::string picture;
  try {
    picture = PictureOf(page, surroundings);
  } catch (const std::exception& error) {
    picture = "<p>No picture: " + Html(error.what()) + "</p>";
  }
  const PageScore& score = page.score;
  return "<figure>" + picture + Format("<figcaption><b>%.1f</b> ", score.confidence / 100.0) +
         Html(NameOf(page)) + (page.of_whole_file ? "" : ", " + Counted(score.words, "word")) +
         (score.turn != 0 ? Format(", turned by %d°", score.turn) : "") +
         "</figcaption></figure>\n";
}

std::string AndMore(uint64_t all, size_t listed) {
  return all > listed ? "<p>There are more; <code>--json</code> has them all.</p>\n" : "";
}

}  // namespace

std::string ReportOn(const Findings& findings, const Folder& temporary, double timeout_seconds) {
  std::string html = kHead + ("<p>" + Counted(findings.files, "file")) + " with " +
                     Counted(findings.pages, "page") +
                     ". Failed: " + Counted(findings.failed_files, "file") +
                     ". Turned: " + Counted(findings.turned_pages, "page") +
                     ". Without words: " + Counted(findings.wordless_pages, "page") + ".</p>\n";
  if (!findings.worst.empty()) {
    html += "<h2>Confidence</h2>\n" + Plot(findings);
  }
  if (!findings.failures.empty()) {
    html += "<h2>Failures</h2>\n<table>\n";
    for (const auto& [path, cause] : findings.failures) {
      html += "<tr><td>" + Html(path) + "</td><td>" + Html(cause) + "</td></tr>\n";
    }
    html += "</table>\n" + AndMore(findings.failed_files, findings.failures.size());
  }
  if (!findings.worst.empty()) {
    html += "<h2>The worst pages</h2>\n<div class=\"pages\">\n";
    for (const Findings::Page& page : findings.worst) {
      html += Figure(page, {temporary, Deadline{timeout_seconds}});
    }
    html += "</div>\n";
  }
  if (!findings.wordless.empty()) {
    html += "<h2>Pages without words</h2>\n<ul>\n";
    for (const Findings::Page& page : findings.wordless) {
      html += "<li>" + Html(NameOf(page)) + "</li>\n";
    }
    html += "</ul>\n" + AndMore(findings.wordless_pages, findings.wordless.size());
  }
  return html + "</body></html>\n";
}

}  // namespace tessocl::batch
