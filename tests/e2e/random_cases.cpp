// SPDX-License-Identifier: Apache-2.0
//
// Usage: random_cases FIRST_SEED LAST_SEED [IMAGE]
//
// Prints what the public API finds in a drawn page, for each seed in another mode and with other
// settings. Each line starts with its seed. IMAGE gets the last page, as a PNG.

#include <allheaders.h>
#include <tesseract/baseapi.h>
#include <tesseract/resultiterator.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "tests/e2e/random_page.h"

namespace tessocl {
namespace {

using tesseract::TessBaseAPI;
using Settings = std::map<std::string, std::string>;

// Those that steer layout analysis, in the order of their names. The others open windows.
std::vector<std::string> LayoutVariables(const TessBaseAPI& api) {
  const std::regex wanted("(textord|edges|pageseg)_.*");
  const std::regex unwanted(".*(show|debug|_test_|testregion|only_strokewidths|equation).*");
  FILE* const file = std::tmpfile();
  api.PrintVariables(file);
  std::rewind(file);
  std::vector<std::string> names;
  for (std::array<char, 1024> line{}; std::fgets(line.data(), line.size(), file) != nullptr;) {
    const std::string name(line.begin(), std::find(line.begin(), line.end(), '\t'));
    if (std::regex_match(name, wanted) && !std::regex_match(name, unwanted)) {
      names.push_back(name);
    }
  }
  std::fclose(file);
  std::sort(names.begin(), names.end());
  return names;
}

// A switch is turned, and a number goes to between half and twice its value.
std::string OtherValue(const TessBaseAPI& api, const char* name, Painter& painter) {
  const int percent = painter.Between(50, 200);
  if (bool on = false; api.GetBoolVariable(name, &on)) {
    return on ? "0" : "1";
  }
  if (int whole = 0; api.GetIntVariable(name, &whole)) {
    return std::to_string(std::max(whole * percent / 100, 1));
  }
  double fraction = 0;
  api.GetDoubleVariable(name, &fraction);
  return std::to_string(fraction * percent / 100);
}

// Returns what undoes it.
Settings Apply(TessBaseAPI& api, const Settings& settings) {
  Settings before;
  for (const auto& [name, value] : settings) {
    api.GetVariableAsString(name.c_str(), &before[name]);
    if (double exact = 0; api.GetDoubleVariable(name.c_str(), &exact)) {
      std::ostringstream digits;
      digits.precision(17);
      digits << exact;
      before[name] = digits.str();
    }
    api.SetVariable(name.c_str(), value.c_str());
  }
  return before;
}

void PrintBlock(const tesseract::PageIterator& layout, std::ostream& out) {
  tesseract::Orientation orientation{};
  tesseract::WritingDirection direction{};
  tesseract::TextlineOrder order{};
  float skew = 0;
  layout.Orientation(&orientation, &direction, &order, &skew);
  out << " type " << layout.BlockType() << " direction " << direction << " " << orientation << " "
      << order << " skew " << skew;
  Pta* corners = layout.BlockPolygon();
  for (int i = 0, x = 0, y = 0; corners != nullptr && i < ptaGetCount(corners); ++i) {
    ptaGetIPt(corners, i, &x, &y);
    out << " " << x << "," << y;
  }
  ptaDestroy(&corners);
}

void PrintLine(const tesseract::PageIterator& layout, std::ostream& out) {
  std::array<int, 4> ends{};
  layout.Baseline(tesseract::RIL_TEXTLINE, ends.data(), &ends[1], &ends[2], &ends[3]);
  std::array<float, 3> heights{};
  layout.RowAttributes(heights.data(), &heights[1], &heights[2]);
  out << " baseline " << ends[0] << "," << ends[1] << " " << ends[2] << "," << ends[3]
      << " heights " << heights[0] << " " << heights[1] << " " << heights[2];
}

// Before recognition, a symbol is a blob.
void PrintLayout(tesseract::PageIterator& layout, std::ostream& out) {
  constexpr std::array kNames{"\nblock ", "\nparagraph ", "\nline ", "\nword ", " | "};
  do {
    for (size_t index = 0; index < kNames.size(); ++index) {
      const auto level = static_cast<tesseract::PageIteratorLevel>(index);
      std::array<int, 4> box{};
      if (layout.IsAtBeginningOf(level) &&
          layout.BoundingBox(level, box.data(), &box[1], &box[2], &box[3])) {
        out << kNames[index] << box[0] << " " << box[1] << " " << box[2] << " " << box[3];
        if (level == tesseract::RIL_BLOCK) {
          PrintBlock(layout, out);
        } else if (level == tesseract::RIL_TEXTLINE) {
          PrintLine(layout, out);
        }
      }
    }
  } while (layout.Next(tesseract::RIL_SYMBOL));
}

void PrintResults(TessBaseAPI& api, bool reads, std::ostream& out) {
  const auto print = [&](const char* text) {
    out << "\n" << (text != nullptr ? text : "nothing");
    delete[] text;
  };
  if (api.GetPageSegMode() == tesseract::PSM_OSD_ONLY) {
    print(api.GetOsdText(0));
  } else if (!reads) {
    if (const std::unique_ptr<tesseract::PageIterator> layout{api.AnalyseLayout()}) {
      PrintLayout(*layout, out);
    }
  } else if (api.Recognize(nullptr) == 0) {
    print(api.GetTSVText(0));
    print(api.GetHOCRText(0));
  }
}

class Cases {
 public:
  // A language's own configuration may set global variables, so all are loaded before any case.
  bool Load() {
    if (english_.Init(nullptr, "eng", tesseract::OEM_LSTM_ONLY) != 0 ||
        arabic_.Init(nullptr, "ara", tesseract::OEM_LSTM_ONLY) != 0 ||
        detector_.Init(nullptr, "osd") != 0) {
      return false;
    }
    variables_ = LayoutVariables(english_);
    return true;
  }

  void Run(int seed, const char* image) {
    // Each mode has its turn, and those that analyse a whole page have more.
    constexpr std::array kModes{3, 6, 11, 1, 4, 7, 3, 5, 2, 8, 3, 12, 9, 6, 0, 10, 3, 13, 11};
    const int mode = kModes[seed % kModes.size()];
    Painter painter(static_cast<uint32_t>(seed) * 2654435761U);
    const bool one_line = (mode >= 7 && mode <= 10) || mode == 13;
    const bool reads = mode != 2 && (one_line || painter.Between(1, 5) == 1);
    const bool right_to_left = painter.Between(1, 4) == 1;
    // Stock takes ten times as long to read a page as to analyse it.
    const int least = reads ? 150 : 250;
    const PageShape shape{painter.Between(least, 2 * least + 50),
                          one_line ? painter.Between(20, 45) : painter.Between(least, 2 * least),
                          right_to_left};
    const PixPtr page = RandomPage(painter, shape);
    if (image != nullptr) {
      pixWrite(image, page.get(), IFF_PNG);
    }

    TessBaseAPI& api = mode == 0 ? detector_ : right_to_left ? arabic_ : english_;
    Settings settings{{"tessedit_pageseg_mode", std::to_string(mode)}};
    for (int count = std::max(painter.Between(-6, 12), 0); count > 0; --count) {
      const std::string& name = variables_[painter.Between(0, variables_.size() - 1)];
      settings[name] = OtherValue(api, name.c_str(), painter);
    }
    if (painter.Between(1, 8) == 1) {
      settings["thresholding_method"] = std::to_string(painter.Between(1, 2));
    }
    std::cout << seed << ": -l " << api.GetInitLanguagesAsString();
    for (const auto& [name, value] : settings) {
      std::cout << " -c " << name << "=" << value;
    }
    std::cout << std::endl;  // NOLINT(performance-avoid-endl): the case may end the process.

    const Settings before = Apply(api, settings);
    api.SetImage(page.get());
    if (!one_line && painter.Between(1, 10) == 1) {
      const int inset = painter.Between(1, 40);
      api.SetRectangle(inset, inset / 2, pixGetWidth(page.get()) - 2 * inset,
                       pixGetHeight(page.get()) - inset);
    }
    std::stringstream results;
    results.precision(9);
    PrintResults(api, reads, results);
    api.Clear();
    Apply(api, before);
    for (std::string line; std::getline(results, line);) {
      std::cout << seed << ": " << line << "\n";
    }
  }

 private:
  TessBaseAPI english_;
  TessBaseAPI arabic_;
  TessBaseAPI detector_;
  std::vector<std::string> variables_;
};

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: random_cases FIRST_SEED LAST_SEED [IMAGE]\n";
    return 2;
  }
  setMsgSeverity(L_SEVERITY_ERROR);
  tessocl::Cases cases;
  if (!cases.Load()) {
    return 1;
  }
  for (int seed = std::stoi(argv[1]); seed <= std::stoi(argv[2]); ++seed) {
    cases.Run(seed, argc == 4 ? argv[3] : nullptr);
  }
}
