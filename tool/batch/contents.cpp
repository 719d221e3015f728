// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/contents.h"

#include <allheaders.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

// Readers of PDF allow that much before the header.
constexpr size_t kHeadBytes = 1024;
constexpr size_t kLeastImageBytes = 12;

// Leptonica and Tesseract take a broken chain of directories for the document's end, and report
// success. So the chain is followed here.
uint64_t CountTiffPages(std::istream& file, std::string_view head, uint64_t size) {
  const bool little = head[0] == 'I';
  const bool big_tiff = head[little ? 2 : 3] == 43;
  const uint64_t link_bytes = big_tiff ? 8 : 4;
  const uint64_t count_bytes = big_tiff ? 8 : 2;
  const uint64_t entry_bytes = big_tiff ? 20 : 12;
  std::set<uint64_t> directories;
  const auto damaged = [&] {
    return BadFile("the TIFF is cut short or damaged at page " +
                   std::to_string(directories.size() + 1));
  };
  const auto number_at = [&](uint64_t offset, uint64_t bytes) {
    std::array<unsigned char, 8> digits{};
    if (offset > size ||
        !file.seekg(static_cast<std::streamoff>(offset))
             .read(reinterpret_cast<char*>(digits.data()), static_cast<std::streamsize>(bytes))) {
      throw damaged();
    }
    uint64_t number = 0;
    for (uint64_t index = 0; index < bytes; ++index) {
      number = number << 8 | digits[little ? bytes - 1 - index : index];
    }
    return number;
  };
  uint64_t offset = number_at(link_bytes, link_bytes);
  do {
    const uint64_t entries = number_at(offset, count_bytes);
    if (offset == 0 || entries == 0 || entries > size || directories.count(offset) != 0) {
      throw damaged();
    }
    const uint64_t next = number_at(offset + count_bytes + entries * entry_bytes, link_bytes);
    directories.insert(std::exchange(offset, next));
  } while (offset != 0);
  return directories.size();
}

}  // namespace

Contents LookInto(const Input& input) {
  if (input.facts.kind != FileFacts::Kind::kFile) {
    throw BadFile(input.facts.error != 0 ? std::generic_category().message(input.facts.error)
                                         : "it is not a regular file");
  }
  std::ifstream file(std::filesystem::u8path(input.path), std::ios::binary);
  std::string head(kHeadBytes, '\0');
  if (!file.is_open() || file.read(head.data(), kHeadBytes).bad()) {
    throw BadFile(std::generic_category().message(errno));
  }
  head.resize(static_cast<size_t>(file.gcount()));
  file.clear();
  if (head.empty()) {
    throw BadFile("it is empty");
  }
  int format = IFF_UNKNOWN;
  if (head.size() >= kLeastImageBytes) {
    findFileFormatBuffer(reinterpret_cast<const l_uint8*>(head.data()), &format);
  }
  if (L_FORMAT_IS_TIFF(format)) {
    return {false, CountTiffPages(file, head, input.facts.size)};
  }
  if (format != IFF_UNKNOWN && format != IFF_PS && format != IFF_LPDF) {
    return {false, 1};
  }
  if (Contains(head, "%PDF-")) {
    return {true, 0};
  }
  throw BadFile("it is neither an image nor a PDF");
}

}  // namespace tessocl::batch
