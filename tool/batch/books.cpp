// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/books.h"

#include <algorithm>
#include <cctype>

#include "runtime/paths.h"

namespace tessocl::batch {
namespace {

constexpr std::string_view kDigits = "0123456789";

// The next letter, or the next number as its length and digits, which then sort by value.
std::string TakeKey(std::string_view& text) {
  const size_t length = std::min(text.find_first_not_of(kDigits), text.size());
  std::string_view part = text.substr(0, std::max<size_t>(length, 1));
  text.remove_prefix(part.size());
  if (length == 0) {
    return {static_cast<char>(std::tolower(part[0] & 0xFF))};
  }
  part.remove_prefix(std::min(part.find_first_not_of('0'), length));
  return Format("0%04zu", part.size()).append(part);
}

}  // namespace

bool ComesNaturallyBefore(std::string_view first, std::string_view second) {
  // So "1.png" comes before "1-back.png".
  std::string_view a = StemOf(first);
  std::string_view b = StemOf(second);
  while (!a.empty() && !b.empty()) {
    if (const int order = TakeKey(a).compare(TakeKey(b)); order != 0) {
      return order < 0;
    }
  }
  return a.empty() != b.empty() ? a.empty() : first < second;
}

bool Books::Add(const Input& input) {
  if (!HasImageExtension(input.path)) {
    return false;
  }
  const std::string folder = AsText(AsPath(input.path).parent_path());
  const std::string resolved = Resolved(Join(folder, "."));
  const size_t slash = input.name.rfind('/');
  const std::string name =
      slash != input.name.npos ? input.name.substr(0, slash) : LastPart(Join(folder, "."));
  books_[{name.empty() ? "book" : name, resolved}].push_back(input);
  return true;
}

void Books::ForEach(const std::function<void(const Input&)>& take) {
  for (auto& [key, images] : books_) {
    std::stable_sort(images.begin(), images.end(), [](const Input& a, const Input& b) {
      return ComesNaturallyBefore(a.name, b.name);
    });
    images.erase(std::unique(images.begin(), images.end(),
                             [](const Input& a, const Input& b) { return a.name == b.name; }),
                 images.end());
    const std::string folder = AsText(AsPath(images[0].path).parent_path());
    // The extension tells its outputs from those of a file with the folder's name.
    Input book{folder.empty() ? "." : folder, key.first + ".book", Examine(key.second)};
    book.facts.kind = FileFacts::Kind::kFile;
    book.facts.size = 0;
    for (const Input& image : images) {
      book.facts.size += image.facts.size;
    }
    book.images = std::move(images);
    take(book);
  }
}

}  // namespace tessocl::batch
