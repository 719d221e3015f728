// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/page_images.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <future>

#include "image/pix.h"
#include "runtime/bytes.h"
#include "tool/batch/bare_scans.h"
#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;
using Tones = PdfPage::Tones;

// Poppler stretches an image that ends on a pixel's edge by one more pixel, and so blurs it. Just
// below the scan's resolution, it copies the pixels as they are.
constexpr double kJustBelow = 1 - 2.5e-5;

// Each call parses the PDF anew, but the last ones should end together.
constexpr size_t kPiecesPerCore = 3;
constexpr size_t kMostPagesPerPiece = 32;

int StatedResolution(const PdfPage& page) {
  return static_cast<int>(std::clamp(std::lround(page.resolution), 1L, 65535L));
}

// Sets the density in the JFIF header, since Leptonica could only do so by compressing again. False
// if there is no such header.
bool StateResolution(const fs::path& jpeg, int resolution) {
  constexpr std::streamoff kDensityOffset = 13;
  std::fstream file(jpeg, std::ios::in | std::ios::out | std::ios::binary);
  std::string head(kDensityOffset, '\0');
  if (!file.read(head.data(), kDensityOffset) || !StartsWith(head, "\xFF\xD8\xFF\xE0") ||
      head.compare(6, 4, "JFIF") != 0) {
    return false;
  }
  const auto high = static_cast<char>(resolution >> 8);
  const auto low = static_cast<char>(resolution);
  constexpr char kDotsPerInch = 1;
  return !(file.seekp(kDensityOffset) << std::string{kDotsPerInch, high, low, high, low})
              .flush()
              .fail();
}

// Calls `work` for each longest part of the range whose pages have the same key.
template <typename Key, typename Work>
void ForEachRun(PageRange range, const Key& key, const Work& work) {
  for (size_t first = range.first, last = first; first <= range.last; first = ++last) {
    while (last < range.last && key(last + 1) == key(first)) {
      ++last;
    }
    work(PageRange{first, last});
  }
}

class Maker {
 public:
  Maker(Poppler& poppler, const std::vector<PdfPage>& pages, const Folder& folder)
      : poppler_(poppler), pages_(pages), folder_(folder), paths_(pages.size()) {}

  std::vector<std::string> TakePaths() { return std::move(paths_); }

  void Make(PageRange piece) {
    ForEachRun(
        piece, [&](size_t number) { return Page(number).one_jpeg; },
        [&](PageRange range) {
          if (Page(range.first).one_jpeg) {
            Extract(range);
          }
        });
    ForEachRun(
        piece,
        [&](size_t number) {
          return paths_[number - 1].empty() ? DrawingCommand(Page(number))
                                            : std::vector<std::string>();
        },
        [&](PageRange range) {
          if (paths_[range.first - 1].empty()) {
            Draw(range);
          }
        });
  }

 private:
  const PdfPage& Page(size_t number) const { return pages_[number - 1]; }

  static std::vector<std::string> DrawingCommand(const PdfPage& page) {
    std::vector<std::string> command = {"pdftoppm", "-cropbox", "-r",
                                        std::to_string(page.resolution * kJustBelow)};
    if (page.tones == Tones::kBilevel) {
      command.emplace_back("-mono");
      return command;
    }
    // PNG would take longer than the reading, and the searchable PDF would hold a JPEG anyway.
    command.insert(command.end(), {"-jpeg", "-jpegopt", "quality=90"});
    if (page.tones == Tones::kGrey) {
      command.emplace_back("-gray");
    }
    return command;
  }

  // Runs a program that writes a numbered file for each page. Empty if it wrote any other number.
  std::vector<fs::path> Produce(std::vector<std::string> command, PageRange range,
                                const Folder& into) {
    poppler_.Call(std::move(command), range, nullptr, into / "page");
    std::vector<fs::path> files(fs::directory_iterator(fs::u8path(into.path())), {});
    std::sort(files.begin(), files.end());
    files.resize(files.size() == range.last + 1 - range.first ? files.size() : 0);
    return files;
  }

  bool KeepJpeg(const fs::path& file, size_t number) {
    if (!StateResolution(file, StatedResolution(Page(number)))) {
      return false;
    }
    paths_[number - 1] = folder_ / ("page-" + std::to_string(number) + ".jpg");
    fs::rename(file, fs::u8path(paths_[number - 1]));
    return true;
  }

  bool KeepBilevel(const fs::path& file, size_t number) {
    const PixPtr image(pixRead(file.u8string().c_str()));
    const int resolution = StatedResolution(Page(number));
    paths_[number - 1] = folder_ / ("page-" + std::to_string(number) + ".tif");
    return image && pixSetResolution(image.get(), resolution, resolution) == 0 &&
           pixWriteTiff(paths_[number - 1].c_str(), image.get(), IFF_TIFF_G4, "w") == 0;
  }

  void Extract(PageRange range) {
    const std::vector<bool> bare = FindBareScans(poppler_, pages_, range);
    if (std::count(bare.begin(), bare.end(), true) == 0) {
      return;
    }
    const Folder raw(folder_ / ("raw-" + std::to_string(range.first)));
    const std::vector<fs::path> files = Produce({"pdfimages", "-j"}, range, raw);
    for (size_t index = 0; index < files.size(); ++index) {
      if (bare[index]) {
        KeepJpeg(files[index], range.first + index);
      }
    }
  }

  void Draw(PageRange range) {
    const Folder raw(folder_ / ("raw-" + std::to_string(range.first)));
    const std::vector<fs::path> files = Produce(DrawingCommand(Page(range.first)), range, raw);
    for (size_t number = range.first; number <= range.last; ++number) {
      const auto keep =
          Page(number).tones == Tones::kBilevel ? &Maker::KeepBilevel : &Maker::KeepJpeg;
      if (files.empty() || !(this->*keep)(files[number - range.first], number)) {
        CheckRoom(raw);
        throw BadFile("Poppler gave no image of page " + std::to_string(number));
      }
    }
  }

  Poppler& poppler_;
  const std::vector<PdfPage>& pages_;
  const Folder& folder_;
  std::vector<std::string> paths_;
};

}  // namespace

std::vector<std::string> MakePageImages(Poppler& poppler, const std::vector<PdfPage>& pages,
                                        const Folder& folder, size_t cores) {
  const size_t step =
      std::min(DivideUp(pages.size(), cores == 1 ? 1 : cores * kPiecesPerCore), kMostPagesPerPiece);
  Maker maker(poppler, pages, folder);
  std::atomic<size_t> next = 1;
  const auto work = [&] {
    try {
      for (size_t first = 0; (first = next.fetch_add(step)) <= pages.size();) {
        maker.Make({first, std::min(first + step - 1, pages.size())});
      }
    } catch (...) {
      next = pages.size() + 1;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < cores) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
  return maker.TakePaths();
}

}  // namespace tessocl::batch
