// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/document.h"

#include <algorithm>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/batch/image/image_file.h"
#include "tool/batch/pdf/pdf.h"

namespace tessocl::batch {
namespace {

// Readers of PDF allow that much before the header.
constexpr size_t kHeadBytes = 1024;

// Null if it is no image.
std::unique_ptr<Document> OpenImage(const Input& input, const Surroundings& surroundings,
                                    std::string& head) {
  if (input.facts.kind != FileFacts::Kind::kFile) {
    std::error_code absent;
    const auto target = std::filesystem::read_symlink(AsPath(input.path), absent);
    throw BadFile((input.facts.error != 0 ? std::generic_category().message(input.facts.error)
                                          : "it is not a regular file") +
                  (absent ? "" : " (it is a link to " + AsText(target) + ')'));
  }
  head = File(input.path, File::Mode::kRead, "it").Read(0, kHeadBytes);
  if (head.empty()) {
    throw BadFile("it is empty");
  }
  return OpenImageFile(input.path, head, surroundings);
}

class Book : public Document {
 public:
  Book(const Input& folder, const Surroundings& surroundings) {
    for (const Input& input : folder.images) {
      Naming(input.path, [&] {
        ThrowIfStopped();
        std::string head;
        images_.push_back(OpenImage(input, surroundings, head));
        if (!images_.back()) {
          throw BadFile("it is no image");
        }
      });
      starts_.push_back(starts_.back() + images_.back()->pages());
      CheckPageCount(starts_.back());
    }
  }

  size_t pages() const override { return starts_.back(); }
  const std::string& NameOf(size_t page) const override {
    return images_[IndexOf(page)]->NameOf(0);
  }

  void MakeImages(PageRange range, bool wary, const std::function<void(PageImage)>& take) override {
    for (size_t page = range.first; page < range.end; ++page) {
      const size_t index = IndexOf(page);
      const size_t own = page - starts_[index];
      PageImage made;
      Naming(NameOf(page), [&] {
        images_[index]->MakeImages({own, own + 1}, wary,
                                   [&](PageImage image) { made = std::move(image); });
      });
      take(std::move(made));
    }
  }

 private:
  static void Naming(const std::string& path, const std::function<void()>& work) {
    try {
      work();
    } catch (const BadFile& error) {
      throw BadFile(path + ": " + error.what());
    } catch (const std::system_error& error) {
      if (MeansFullDisk(error.code())) {
        throw;
      }
      throw BadFile(path + ": " + error.what());
    }
  }

  size_t IndexOf(size_t page) const {
    return std::upper_bound(starts_.begin(), starts_.end(), page) - starts_.begin() - 1;
  }

  std::vector<std::unique_ptr<Document>> images_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace

std::unique_ptr<SearchablePdf> Document::WithText(const Folder& /*drafts*/) {
  return nullptr;
}

std::unique_ptr<Document> OpenDocument(const Input& input, const Surroundings& surroundings) {
  if (!input.images.empty()) {
    return std::make_unique<Book>(input, surroundings);
  }
  std::string head;
  if (std::unique_ptr<Document> image = OpenImage(input, surroundings, head)) {
    return image;
  }
  if (Contains(head, "%PDF-")) {
    return OpenPdf(input.path, surroundings);
  }
  // Tesseract would take it for a list of images.
  throw BadFile("it is neither an image nor a PDF");
}

void CheckSize(uint64_t width, uint64_t height, size_t page) {
  if (std::max(width, height) > kLongestSide || width * height > kMostPixels) {
    throw BadFile(Format("page %zu is too large: %" PRIu64 " by %" PRIu64
                         " pixels, where the limits are %" PRIu64 " a side and %" PRIu64 " in all",
                         page + 1, width, height, kLongestSide, kMostPixels));
  }
}

void CheckPageCount(size_t pages) {
  if (pages > kMostPages) {
    throw BadFile("it has too many pages: the limit is " + std::to_string(kMostPages));
  }
}

void ThrowDamaged(size_t page, const std::string& cause) {
  const char* const verdict = Contains(cause, "memory") ? " cannot be read: " : " is damaged: ";
  throw BadFile("page " + std::to_string(page + 1) + verdict + cause);
}

}  // namespace tessocl::batch
