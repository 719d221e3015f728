// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/bare_scans.h"

#include <cmath>
#include <cstdio>

#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

// They set a state that an image ignores. Text that is invisible leaves only such ones.
constexpr std::string_view kIdleOperators =
    " d i j J M w cs CS sc SC g G rg RG k K op OP opm q Q Tc Td Tf TJm TJmV Tm Tr Ts Tw Tz ";

// The lines of an image whose JPEG gives its colours as they are.
constexpr std::string_view kImageLines =
    "|/DeviceRGB setcolorspace|/DeviceGray setcolorspace|<<|  /ImageType 1|  /BitsPerComponent 8"
    "|  /Decode [0 1]|  /Decode [0 1 0 1 0 1]|  /Interpolate true|  /DataSource currentfile"
    "|    /ASCII85Decode filter|    << >> /DCTDecode filter|>>|{} settransfer|";

// Follows the PostScript of one page.
class Inspection {
 public:
  explicit Inspection(const PdfPage& page) : page_(page) {}

  bool bare() const { return !spoilt_ && images_ == 1 && part_ == Part::kEnd; }

  void Take(std::string_view line) {
    if (part_ == Part::kSetUp) {
      spoilt_ = spoilt_ || Contains(line, "rotate") || Contains(line, "translate") ||
                Contains(line, "scale");
      part_ = line == "%%EndPageSetup" ? Part::kContent : part_;
    } else if (part_ == Part::kData) {
      part_ = line == "%-EOD-" ? Part::kContent : part_;
    } else if (part_ == Part::kContent) {
      spoilt_ = !Understands(std::string(line)) || spoilt_;
    }
  }

 private:
  enum class Part { kSetUp, kContent, kData, kEnd };

  bool Understands(const std::string& line) {
    const std::string operation = line.substr(line.find_last_of(' ') + 1);
    if (line == "showpage") {
      part_ = Part::kEnd;
      return true;
    }
    if (line == "pdfIm") {
      part_ = Part::kData;
      return ++images_ == 1 && placed_;
    }
    if (operation == "cm") {
      return images_ > 0 || line == "[1 0 0 1 0 0] cm" || Places(line);
    }
    placed_ = placed_ && line != "Q";
    return Contains(kIdleOperators, ' ' + operation + ' ') ||
           Contains(kImageLines, '|' + line + '|') || StartsWith(line, "  /Width ") ||
           StartsWith(line, "  /Height ") || StartsWith(line, "  /ImageMatrix ");
  }

  // Whether it is the only such line, and lays the image over the whole page to within a pixel.
  bool Places(const std::string& line) {
    double a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
    const auto near = [&](double value, double wanted) {
      return std::abs(value - wanted) * page_.resolution < 72;
    };
    return !std::exchange(placed_, true) &&
           std::sscanf(line.c_str(), "[%lf %lf %lf %lf %lf %lf]", &a, &b, &c, &d, &e, &f) == 6 &&
           near(a, page_.width) && b == 0 && c == 0 && near(d, page_.height) && near(e, 0) &&
           near(f, 0);
  }

  const PdfPage& page_;
  Part part_ = Part::kSetUp;
  bool spoilt_ = false;
  bool placed_ = false;
  int images_ = 0;
};

}  // namespace

std::vector<bool> FindBareScans(Poppler& poppler, const std::vector<PdfPage>& pages,
                                PageRange range) {
  const size_t count = range.last + 1 - range.first;
  std::vector<Inspection> inspections;
  const auto take = [&](std::string_view line) {
    if (StartsWith(line, "%%Page: ")) {
      inspections.emplace_back(pages[std::min(range.first + inspections.size(), range.last) - 1]);
    } else if (!inspections.empty()) {
      inspections.back().Take(line);
    }
  };
  std::vector<bool> bare(count);
  try {
    poppler.Call({"pdftops", "-level3", "-origpagesizes", "-noembt1", "-noembtt", "-noembcidps",
                  "-noembcidtt"},
                 range, take, "-");
  } catch (const BadFile&) {
    // It may be forbidden to print the file. Any real fault shows again when the pages are drawn.
    return bare;
  }
  for (size_t index = 0; index < count && inspections.size() == count; ++index) {
    bare[index] = inspections[index].bare() && !pages[range.first - 1 + index].turned;
  }
  return bare;
}

}  // namespace tessocl::batch
