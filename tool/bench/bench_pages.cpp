// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/bench_pages.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "image/pix.h"
#include "tool/base/errors.h"
#include "tool/base/printing.h"
#include "tool/batch/document.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

// 0 unless Leptonica reads it.
int CountPages(const std::string& name) {
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(name.c_str(), "rb"), close);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + name);
  }
  int format = IFF_UNKNOWN;
  int count = 1;
  if (!fs::is_regular_file(name) || findFileFormatStream(file.get(), &format) != 0 ||
      format == IFF_LPDF) {
    return 0;
  }
  if (L_FORMAT_IS_TIFF(format) && (tiffGetCount(file.get(), &count) != 0 || count < 1)) {
    throw std::runtime_error(name + " is not an image");
  }
  return count;
}

// Compresses as scanners do.
void AppendToTiff(const std::string& page, const std::string& tiff) {
  const PixPtr image(pixRead(page.c_str()));
  const bool bilevel = image && pixGetDepth(image.get()) == 1;
  const PixPtr plain(bilevel ? pixClone(image.get()) : pixConvertTo8Or32(image.get(), L_CLONE, 0));
  if (!plain || pixWriteTiff(tiff.c_str(), plain.get(), bilevel ? IFF_TIFF_G4 : IFF_TIFF_JPEG,
                             fs::exists(tiff) ? "a" : "w") != 0) {
    throw std::runtime_error("cannot copy " + page + " into " + tiff);
  }
}

}  // namespace

BenchPages::BenchPages(const std::vector<std::string>& files) {
  setMsgSeverity(L_SEVERITY_NONE);
  batch::Options options;
  options.inputs = files;
  batch::FindInputs(options, [this](const batch::Input& input) {
    if (!Add(input.path)) {
      AddConverted(input);
    }
  });
  if (pages_.empty() && !files.empty()) {
    throw std::runtime_error("there is no image or PDF in " + Printable(files[0]));
  }
}

bool BenchPages::Add(const std::string& file) {
  const int count = CountPages(file);
  if (count > 1) {
    Split(file, count);
  } else if (count == 1) {
    const std::string& path = pages_.emplace_back(fs::absolute(file).string());
    if (path.find_first_of("\r\n") != std::string::npos) {
      throw std::runtime_error(Printable(file) + ": Tesseract's lists cannot hold a line break");
    }
    // Brings it into the system's file cache.
    os::ReadFile(path);
  }
  return count > 0;
}

void BenchPages::AddConverted(const batch::Input& input) {
  const Deadline none;
  try {
    const auto document = batch::OpenDocument(input, {scratch_, none});
    document->MakeImages({0, document->pages()}, false, [this](const batch::PageImage& image) {
      const std::string copy = scratch_ / ("converted-" + std::to_string(pages_.size()));
      fs::copy_file(image.path, copy);
      if (!Add(copy)) {
        throw BadFile("Tesseract cannot read a page of it");
      }
    });
  } catch (const BadFile& error) {
    throw std::runtime_error(Printable(input.path) + ": " + error.what());
  }
}

void BenchPages::Split(const std::string& tiff, int count) {
  size_t offset = 0;
  for (int number = 1; number <= count; ++number) {
    const std::string name = "page " + std::to_string(number) + " of " + tiff;
    // An offset of 0 would start over.
    const PixPtr page(number > 1 && offset == 0 ? nullptr
                                                : pixReadFromMultipageTiff(tiff.c_str(), &offset));
    if (!page) {
      throw std::runtime_error("cannot read " + name);
    }
    const std::string copy = scratch_ / ("page-" + std::to_string(pages_.size()) + ".tif");
    // The same compression, so that decoding costs what it does in the original.
    if (pixWriteTiff(copy.c_str(), page.get(), pixGetInputFormat(page.get()), "w") != 0) {
      throw std::runtime_error(std::string("cannot copy ").append(name).append(" to ") + copy);
    }
    pages_.push_back(copy);
  }
}

std::vector<std::string> BenchPages::Files(int repeat) const {
  std::vector<std::string> files;
  for (int round = 0; round < repeat; ++round) {
    files.insert(files.end(), pages_.begin(), pages_.end());
  }
  return files;
}

std::vector<std::string> BenchPages::Tiffs(int repeat) const {
  std::vector<std::string> files = Files(repeat);
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string tiff = scratch_ / ("scan-" + std::to_string(index % size()) + ".tif");
    if (!fs::exists(tiff)) {
      AppendToTiff(files[index], tiff);
    }
    files[index] = tiff;
  }
  return files;
}

std::string BenchPages::LongTiff(int repeat) const {
  std::string tiff = scratch_ / ("long-" + std::to_string(repeat) + ".tif");
  if (!fs::exists(tiff)) {
    for (const std::string& page : Files(repeat)) {
      AppendToTiff(page, tiff);
    }
  }
  return tiff;
}

}  // namespace tessocl
