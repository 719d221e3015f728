// SPDX-License-Identifier: Apache-2.0

#include "tool/train/truth.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "common/settings.h"
#include "tool/base/command.h"
#include "tool/base/errors.h"
#include "tool/batch/image/pixels.h"
#include "tool/train/unicode.h"

namespace tessocl::train {
namespace {

using batch::Input;

constexpr std::string_view kTextEnding = ".gt.txt";
// Where a line has several images, tesstrain takes the first of these.
constexpr std::array<std::string_view, 5> kImageEndings = {".png", ".bin.png", ".nrm.png",
                                                           ".raw.png", ".tif"};
constexpr uint64_t kMostTextBytes = 1 << 16;
constexpr uint64_t kLinesPerHeldBack = 10;

bool EndsWith(const std::string& name, std::string_view ending) {
  return name.size() > ending.size() &&
         Normalize(name.substr(name.size() - ending.size())) == ending;
}

bool IsPartOfLine(const std::string& name) {
  return EndsWith(name, kTextEnding) || batch::HasImageExtension(name);
}

struct Pair {
  Input text;
  Input image = {};
  size_t choice = kImageEndings.size() + 1;
  Line line = {};
  size_t start = 0;  // Of its PNG among all.
  size_t size = 0;
  UnusedFile fault = {};
};

// By their names.
std::map<std::string, Pair> FindPairs(const std::string& folder, std::vector<uint64_t>& files,
                                      std::vector<UnusedFile>& unused) {
  std::map<std::string, Pair> pairs;
  std::multimap<std::string, Input> images;
  batch::FindFiles(folder, IsPartOfLine, [&](const Input& input) {
    files.push_back(input.facts.identity);
    const std::string name = Composed(input.name);
    if (input.facts.error != 0) {
      unused.push_back({input.path, std::generic_category().message(input.facts.error)});
    } else if (!EndsWith(name, kTextEnding)) {
      images.emplace(name, input);
    } else if (!pairs.emplace(name.substr(0, name.size() - kTextEnding.size()), Pair{input})
                    .second) {
      unused.push_back({input.path, "another text has the same name"});
    }
  });
  for (const auto& image : images) {
    const std::string& name = image.first;
    const auto offer = [&](size_t ending, size_t choice) {
      const auto pair = pairs.find(name.substr(0, name.size() - ending));
      if (pair != pairs.end() && choice < pair->second.choice) {
        pair->second.image = image.second;
        pair->second.choice = choice;
      }
      return pair != pairs.end();
    };
    bool paired = false;
    for (size_t choice = 0; choice < kImageEndings.size() && !paired; ++choice) {
      paired = EndsWith(name, kImageEndings[choice]) && offer(kImageEndings[choice].size(), choice);
    }
    if (!paired && !offer(ExtensionOf(name).size(), kImageEndings.size())) {
      unused.push_back({image.second.path, "there is no .gt.txt of that name"});
    }
  }
  return pairs;
}

void ReadText(const Input& file, Line& line) {
  if (file.facts.size > kMostTextBytes) {
    throw BadFile("it is far too long for a line");
  }
  line.text = LineOfText(File(file.path, File::Mode::kRead, "it").Read(0, file.facts.size));
  line.labels = InVisualOrder(line.text);
  if (line.labels.empty()) {
    throw BadFile("it is empty");
  }
}

PixPtr Decode(const Input& file, const Folder& temporary) {
  const Deadline none;
  const auto document = batch::OpenDocument(file, {temporary, none});
  if (document->pages() != 1) {
    throw BadFile("it has " + Counted(document->pages(), "page"));
  }
  PixPtr image;
  const auto take = [&](const batch::PageImage& page) { image = batch::Load(page, 0); };
  try {
    document->MakeImages({0, 1}, /*wary=*/false, take);
  } catch (const BadFile&) {
    document->MakeImages({0, 1}, /*wary=*/true, take);
  }
  return image;
}

// Returns it as PNG, with the pixels that Tesseract's `lstm.train` keeps of a raw line.
std::string ReadImage(const Input& file, const Folder& temporary, Line& line) {
  PixPtr image = Decode(file, temporary);
  if (pixGetDepth(image.get()) != 8 && pixGetDepth(image.get()) != 32) {
    image = Own(pixConvertTo8(image.get(), 0));
  }
  line.width = pixGetWidth(image.get());
  line.height = pixGetHeight(image.get());
  pixSetPadBits(image.get(), 0);
  line.pixels = XXH3_64bits(pixGetData(image.get()), BytesOf(image).size);
  pixSetZlibCompression(image.get(), 1);
  l_uint8* bytes = nullptr;
  size_t size = 0;
  const bool written = pixWriteMemPng(&bytes, &size, image.get(), 0) == 0;
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, lept_free);
  if (!written) {
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(bytes), size};
}

// Returns the image, unless the pair gets a fault.
std::string Read(Pair& pair, const Folder& temporary) {
  const Input* file = &pair.text;
  try {
    if (pair.image.path.empty()) {
      throw BadFile("there is no image of that name");
    }
    ReadText(*file, pair.line);
    file = &pair.image;
    return ReadImage(*file, temporary, pair.line);
  } catch (const BadFile& error) {
    pair.fault = {file->path, error.what()};
  } catch (const std::system_error& error) {
    if (MeansFullDisk(error.code())) {
      throw;
    }
    pair.fault = {file->path, error.what()};
  }
  return "";
}

void ReadAll(std::map<std::string, Pair>& pairs, const Folder& temporary, GrowingBytes& images,
             StatusLine& status) {
  std::mutex mutex;
  auto next = pairs.begin();
  size_t size = 0;
  std::atomic<size_t> done = 0;
  const auto work = [&] {
    for (std::unique_lock lock(mutex); next != pairs.end(); ++done) {
      Pair& pair = next++->second;
      lock.unlock();
      ThrowIfStopped();
      const std::string png = Read(pair, temporary);
      lock.lock();
      pair.size = png.size();
      pair.start = std::exchange(size, size + png.size());
      images.Append(png);
    }
  };
  RunOnThreads(UsualJobs(), work, [&] {
    status.Show(static_cast<double>(done) / static_cast<double>(std::max<size_t>(pairs.size(), 1)),
                "preparing " + Counted(pairs.size(), "line"));
  });
}

}  // namespace

Truth::Truth(const std::string& folder, const Alphabet& alphabet, const NetworkShape& shape,
             const Folder& temporary, StatusLine& status)
    : images_(temporary) {
  std::map<std::string, Pair> pairs = FindPairs(folder, files_, unused_);
  ReadAll(pairs, temporary, images_, status);
  const std::string_view images = images_.View();
  Alphabet widened = alphabet;
  for (const auto& [name, pair] : pairs) {
    widened.Cover(pair.line.labels);
  }
  for (auto& [name, pair] : pairs) {
    Line& line = pair.line;
    if (pair.fault.cause.empty()) {
      pair.fault = {pair.text.path,
                    shape.Objection(line.width, line.height, widened.StepsFor(line.labels))};
    }
    if (!pair.fault.cause.empty()) {
      unused_.push_back(pair.fault);
      continue;
    }
    line.image_path = pair.image.path;
    line.text_path = pair.text.path;
    line.rank = Digest(name);
    line.png = images.substr(pair.start, pair.size);
    lines_.push_back(std::move(line));
  }
  std::sort(unused_.begin(), unused_.end(),
            [](const UnusedFile& one, const UnusedFile& other) { return one.path < other.path; });
  std::stable_sort(lines_.begin(), lines_.end(),
                   [](const Line& one, const Line& other) { return one.rank < other.rank; });
  for (const Line& line : lines_) {
    all_.push_back(&line);
    (line.rank % kLinesPerHeldBack == 0 ? held_back_ : training_).push_back(&line);
  }
  // Among few lines, chance may leave one side empty.
  if (lines_.size() > 1 && (held_back_.empty() || training_.empty())) {
    held_back_ = {all_[0]};
    training_.assign(all_.begin() + 1, all_.end());
  }
}

uint64_t Truth::Fingerprint() const {
  uint64_t digest = 0;
  for (const Line* const line : all_) {
    digest = Digest(Hexadecimal(digest) + Hexadecimal(line->rank) + Hexadecimal(line->pixels) +
                    Format(" %d %d ", line->width, line->height) + line->labels);
  }
  return digest;
}

}  // namespace tessocl::train
