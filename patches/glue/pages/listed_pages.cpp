// SPDX-License-Identifier: Apache-2.0
//
// The pages of a file list.

#include "pages/image_size.h"
#include "pages/page_log.h"
#include "pages/page_source.h"

namespace tessocl::glue {
namespace {

class List : public PageSource {
 public:
  explicit List(const std::vector<std::string>& lines) : lines_(lines) {}

  size_t size() const override { return lines_.size(); }

  PagePlace Place(size_t index) const override {
    return {lines_[index].substr(0, lines_[index].find_last_not_of('\r') + 1)};
  }

  std::optional<FileStamp> Stamp(const PagePlace& place) const override {
    return StampOf(place.filename);
  }

  uint64_t Pixels(const PagePlace& place) const override {
    PageLog dropped;
    const PageLog::Recording recording(&dropped);
    return PixelsIn(place.filename);
  }

  Pix* Read(PagePlace* place) const override { return ReadImage(place->filename.c_str()); }

  EarlyRead ReadEarly(PagePlace* place, Pix** image) const override {
    return ReadImageEarly(place->filename.c_str(), image);
  }

 private:
  const std::vector<std::string>& lines_;
};

}  // namespace

std::unique_ptr<PageSource> ListedPages(const std::vector<std::string>& lines) {
  return std::make_unique<List>(lines);
}

}  // namespace tessocl::glue
