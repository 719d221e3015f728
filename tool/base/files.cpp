// SPDX-License-Identifier: Apache-2.0

#include "tool/base/files.h"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <sstream>

#include "runtime/paths.h"
#include "tool/base/system.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBlockBytes = size_t{1} << 16;
constexpr size_t kMostBytesInMemory = size_t{8} << 20;

// One of libuv's calls on files, made at once.
struct Request : uv_fs_t {
  Request() : uv_fs_t() {}
  ~Request() { uv_fs_req_cleanup(this); }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  template <typename Function, typename... Arguments>
  int operator()(Function function, Arguments... arguments) {
    return function(nullptr, this, arguments..., nullptr);
  }
};

int ErrnoOf(int64_t result) {
  for (const auto& [theirs, ours] : {std::pair(UV_ENOENT, ENOENT),
                                     {UV_EACCES, EACCES},
                                     {UV_EPERM, EPERM},
                                     {UV_EEXIST, EEXIST},
                                     {UV_ENOSPC, ENOSPC}}) {
    if (result == theirs) {
      return ours;
    }
  }
  // Except on Windows, libuv's codes are those of errno.
  return UV_EIO == -EIO ? static_cast<int>(-result) : EIO;
}

int Checked(int result, const std::string& what) {
  if (result < 0) {
    ThrowUvError(result, what);
  }
  return result;
}

int FlagsFor(File::Mode mode) {
  return mode == File::Mode::kRead        ? UV_FS_O_RDONLY
         : mode == File::Mode::kCreateNew ? UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_EXCL
                                          : UV_FS_O_RDWR | UV_FS_O_CREAT;
}

// Where other processes find this one's open files, even nameless ones. Empty if there is no such
// place. The link's target is used because /proc may count processes otherwise than we do.
std::string FindOpenFiles(const Folder& folder) {
  std::error_code error;
  const std::string place = "/proc/" + fs::read_symlink("/proc/self", error).string() + "/fd/";
  if (error) {
    return "";
  }
  const File probe(folder / "probe", File::Mode::kCreateNew, "a file in " + folder.path());
  fs::remove(AsPath(folder / "probe"));
  return std::ofstream(place + std::to_string(probe.descriptor())).is_open() ? place : "";
}

}  // namespace

void ThrowUvError(int64_t result, const std::string& what) {
  throw std::system_error(ErrnoOf(result), std::generic_category(), what);
}

bool MeansFullDisk(const std::error_code& error) {
#ifdef EDQUOT
  return error == std::errc::no_space_on_device || error.value() == EDQUOT;
#else
  return error == std::errc::no_space_on_device;
#endif
}

FileFacts Examine(const std::string& path) {
  Request request;
  if (const int result = request(uv_fs_stat, path.c_str()); result < 0) {
    return {FileFacts::Kind::kUnknown, ErrnoOf(result)};
  }
  const uv_stat_t& status = request.statbuf;
  const uint64_t type = status.st_mode & S_IFMT;
  return {type == S_IFREG   ? FileFacts::Kind::kFile
          : type == S_IFDIR ? FileFacts::Kind::kFolder
                            : FileFacts::Kind::kOther,
          0, status.st_size,
          static_cast<int64_t>(static_cast<uint64_t>(status.st_mtim.tv_sec) * 1000000000 +
                               status.st_mtim.tv_nsec),
          Digest(std::to_string(status.st_dev) + ' ' + std::to_string(status.st_ino))};
}

bool IsLink(const std::string& path) {
  std::error_code absent;
  return fs::is_symlink(AsPath(path), absent);
}

std::string Resolved(const std::string& path) {
  Request request;
  if (request(uv_fs_realpath, path.c_str()) == 0) {
    return AsGenericText(AsPath(static_cast<const char*>(request.ptr)));
  }
  std::error_code ignored;
  const fs::path whole = fs::absolute(AsPath(path), ignored);
  if (!whole.has_relative_path()) {
    return AsGenericText(whole);
  }
  const fs::path resolved = AsPath(Resolved(AsText(whole.parent_path())));
  const fs::path result = (resolved / whole.filename()).lexically_normal();
  return AsGenericText(result.has_filename() ? result : result.parent_path());
}

File::File(const std::string& path, Mode mode, const std::string& name)
    : failure_((mode == Mode::kRead ? "cannot read " : "cannot write ") +
               (name.empty() ? path : name)),
      descriptor_(Checked(Request()(uv_fs_open, path.c_str(), FlagsFor(mode), 0666), failure_)) {}

File::~File() {
  Request()(uv_fs_close, descriptor_);
}

void File::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const uv_buf_t part = uv_buf_init(const_cast<char*>(bytes.data()),
                                      std::min<size_t>(bytes.size(), size_t{1} << 30));
    bytes.remove_prefix(Checked(Request()(uv_fs_write, descriptor_, &part, 1, -1), failure_));
  }
}

void File::Flush() const {
  // Some file systems have no such call.
  if (const int result = Request()(uv_fs_fdatasync, descriptor_);
      result != UV_EINVAL && result != UV_ENOTSUP) {
    Checked(result, failure_);
  }
}

std::string File::Read(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  size_t filled = 0;
  for (int got = 1; got > 0 && filled < size; filled += got) {
    const uv_buf_t rest = uv_buf_init(&bytes[filled], std::min<size_t>(size - filled, 1 << 30));
    got = Checked(Request()(uv_fs_read, descriptor_, &rest, 1, offset + filled), failure_);
  }
  bytes.resize(filled);
  return bytes;
}

void File::ReadAll(const Sink& take) const {
  for (uint64_t offset = 0;; offset += kBlockBytes) {
    const std::string block = Read(offset, kBlockBytes);
    take(block);
    if (block.size() < kBlockBytes) {
      return;
    }
  }
}

std::string UniqueName() {
  uint64_t number = 0;
  Checked(uv_random(nullptr, nullptr, &number, sizeof number, 0, nullptr), "no random numbers");
  return Hexadecimal(number);
}

Folder::Folder(std::string path) : path_(std::move(path)) {
  Checked(Request()(uv_fs_mkdir, path_.c_str(), 0700), "cannot create " + path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(AsPath(path_), ignored);
}

void Folder::CheckRoom() const {
  TemporaryFile(*this).file().Write(std::string(size_t{1} << 20, 'x'));
}

TemporaryFile::TemporaryFile(const Folder& folder) {
  static const std::string open_files = FindOpenFiles(folder);
  static std::atomic<uint64_t> count = 0;
  path_ = folder / ("file-" + std::to_string(count++));
  file_ =
      std::make_unique<File>(path_, File::Mode::kCreateNew, "temporary files in " + folder.path());
  if (!open_files.empty()) {
    fs::remove(AsPath(path_));
    path_ = open_files + std::to_string(file_->descriptor());
    named_ = false;
  }
}

TemporaryFile::~TemporaryFile() {
  file_.reset();
  if (std::error_code ignored; named_) {
    fs::remove(AsPath(path_), ignored);
  }
}

void GrowingBytes::Append(std::string_view bytes) {
  size_ += bytes.size();
  if (!spill_ && size_ > kMostBytesInMemory) {
    spill_ = std::make_unique<TemporaryFile>(folder_);
    spill_->file().Write(std::exchange(bytes_, {}));
  }
  if (spill_) {
    spill_->file().Write(bytes);
  } else {
    bytes_ += bytes;
  }
}

std::string_view GrowingBytes::View() {
  if (spill_ && !mapped_) {
    mapped_ = os::MapFile(spill_->file().descriptor(), size_);
  }
  return {spill_ ? mapped_.get() : bytes_.data(), size_};
}

std::string os::ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace tessocl
