// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/draft.h"

#include <filesystem>
#include <fstream>

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

// For a folder in the output tree that is another file system's. The next run reuses the name.
std::string CopyBeside(const std::string& source, const std::string& path) {
  const fs::path copy = fs::u8path(path).replace_filename(".draft-" + std::to_string(Digest(path)));
  std::error_code ignored;
  fs::remove(copy, ignored);
  NewFile file(copy.u8string(), path);
  std::ifstream stream(fs::u8path(source), std::ios::binary);
  std::string block(size_t{1} << 16, '\0');
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    file.Write({block.data(), static_cast<size_t>(stream.gcount())});
  }
  if (!stream.eof()) {
    throw std::system_error(std::make_error_code(std::errc::io_error), "cannot read " + source);
  }
  file.Flush();
  return copy.u8string();
}

}  // namespace

Draft::Draft(std::string hidden_path, std::string path)
    : hidden_path_(std::move(hidden_path)), path_(std::move(path)) {
  file_.emplace(hidden_path_, path_);
}

Draft::~Draft() {
  file_.reset();
  std::error_code ignored;
  fs::remove(fs::u8path(hidden_path_), ignored);
}

void Draft::Write(std::string_view bytes) {
  file_->Write(bytes);
  size_ += bytes.size();
}

void Draft::Close() {
  file_->Flush();
  file_.reset();
}

void Draft::Publish(Journal& journal, Journal::Record record) {
  const fs::path path = fs::u8path(path_);
  std::error_code error;
  record.size = static_cast<uint32_t>(size_);
  journal.Begin(record);
  fs::create_directories(path.parent_path(), error);
  if (!error) {
    fs::rename(fs::u8path(hidden_path_), path, error);
  }
  if (error == std::errc::cross_device_link) {
    fs::rename(fs::u8path(CopyBeside(hidden_path_, path_)), path, error);
  }
  if (error) {
    throw std::system_error(error, "cannot write " + path_);
  }
  journal.Finish(record);
}

}  // namespace tessocl::batch
