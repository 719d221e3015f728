// SPDX-License-Identifier: Apache-2.0

#include "page_source.h"

#include <allheaders.h>

#include "page_log.h"
#include "system.h"

namespace tessocl::glue {
namespace {

// To reach any page, libtiff 4.5 first walks the whole chain, so each page's time and resident
// memory would follow the document. Here it gets a view in which the chain stops at once. Returns
// null if Leptonica has anything to say, since it would say it otherwise of the file itself.
Pix* ReadQuickly(const TiffChain& chain, PagePlace* place) {
  FileView view(place->filename);
  if (!view.Blank(chain.first_link, chain.link_size)) {
    return nullptr;
  }
  PageLog messages;
  const PageLog::Recording recording(&messages);
  size_t offset = place->offset;
  Pix* pix = pixReadMemFromMultipageTiff(view.data(), view.size(), &offset);
  if (pix == nullptr || messages.bytes() > 0) {
    pixDestroy(&pix);
    return nullptr;
  }
  place->offset = offset;
  return pix;
}

}  // namespace

PageSource::PageSource(const std::vector<std::string>& lines) : lines_(&lines) {}

PageSource::PageSource(const unsigned char* tiff_data, size_t size, const char* filename)
    : tiff_data_(tiff_data), tiff_size_(size), tiff_name_(filename) {
  if (tiff_data != nullptr || IsRegularFile(filename)) {
    chain_ = ImageHeaders(tiff_data, size, filename).FollowTiffChain();
  }
}

PagePlace PageSource::Place(size_t index) const {
  if (lines_ == nullptr) {
    return {tiff_name_, chain_.offsets[index]};
  }
  const std::string& line = (*lines_)[index];
  return {line.substr(0, line.find_last_not_of('\r') + 1)};
}

std::optional<FileStamp> PageSource::Stamp(const PagePlace& place) const {
  return tiff_data_ != nullptr ? FileStamp() : StampOf(place.filename);
}

uint64_t PageSource::Pixels(const PagePlace& place) const {
  PageLog dropped;
  const PageLog::Recording recording(&dropped);
  return ImageHeaders(tiff_data_, tiff_size_, place.filename).Pixels(place.offset);
}

Pix* PageSource::Read(PagePlace* place) const {
  if (lines_ != nullptr) {
    return pixRead(place->filename.c_str());
  }
  if (tiff_data_ != nullptr) {
    return pixReadMemFromMultipageTiff(tiff_data_, tiff_size_, &place->offset);
  }
  if (InCommand() && place->offset != 0 && chain_.ends) {
    if (Pix* const pix = ReadQuickly(chain_, place)) {
      return pix;
    }
  }
  return pixReadFromMultipageTiff(place->filename.c_str(), &place->offset);
}

}  // namespace tessocl::glue
