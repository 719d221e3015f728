// SPDX-License-Identifier: Apache-2.0

#include "module/image_file.h"

#include <allheaders.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parallel_for.h"
#include "base/pix_ptr.h"
#include "base/reservation.h"
#include "base/system.h"
#include "image.h"
#include "module/array_call.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

constexpr size_t kFormatBytes = 12;
// The decoders want a file whole. One page of a larger TIFF may be a small part of it.
constexpr uint64_t kMostTiffBytes = uint64_t{64} << 20;
// Asking the system for less would take longer than the work.
constexpr uint64_t kLeastReservedBytes = uint64_t{1} << 20;

// A program may have set options of Leptonica's that its readers follow, or want their remarks.
bool MayDecode() {
  return InCommand() && LeptMsgSeverity > L_SEVERITY_INFO &&
         TESSOCL_SHORTCUT("hooks/decoding").On();
}

int FormatOf(const unsigned char* start) {
  l_int32 format = IFF_UNKNOWN;
  findFileFormatBuffer(start, &format);
  return format;
}

// A regular file's format, and its bytes if the module may know that.
class ImageFile {
 public:
  ImageFile(const char* filename, bool tiff_too) {
    // On some systems Leptonica has its own idea of /tmp.
    const std::unique_ptr<char, void (*)(void*)> path(
        *filename != '\0' ? genPathname(filename, nullptr) : nullptr, lept_free);
    std::error_code irregular;
    const uint64_t size = path ? std::filesystem::file_size(path.get(), irregular) : 0;
    const std::unique_ptr<FILE, int (*)(FILE*)> file(
        !irregular && size >= kFormatBytes ? std::fopen(path.get(), "rb") : nullptr, std::fclose);
    std::array<unsigned char, kFormatBytes> start{};
    if (!file || std::fread(start.data(), start.size(), 1, file.get()) != 1) {
      return;
    }
    format_ = FormatOf(start.data());
    // A decoder may hold a second copy.
    if ((prints() || (tiff_too && format_ == IFF_TIFF && size <= kMostTiffBytes)) &&
        size <= INT32_MAX && Table() != nullptr &&
        (size < kLeastReservedBytes || memory_.Add(1, 2 * size) > 0)) {
      data_.reset(new (std::nothrow) char[size]);
      std::rewind(file.get());
      size_ = data_ ? std::fread(data_.get(), 1, size, file.get()) : 0;
    }
  }

  // Whether its codec prints messages itself.
  bool prints() const { return format_ == IFF_PNG || format_ == IFF_JFIF_JPEG; }
  bool is_tiff() const { return format_ == IFF_TIFF; }
  std::string_view bytes() const { return {data_.get(), size_}; }

 private:
  int format_ = IFF_UNKNOWN;
  Reservation memory_;
  std::unique_ptr<char[]> data_;  // NOLINT(modernize-avoid-c-arrays): it is not cleared.
  size_t size_ = 0;
};

// One call of the stage. opencl/decoding/stage.h lists its arrays.
class Decoding {
 public:
  Decoding(std::string_view file, uint64_t page, bool early) {
    TessOclResult quiet = ArrayOut("quiet", TESSOCL_INTS, quiet_);
    quiet.room = early ? quiet.room : nullptr;
    const std::array<uint64_t, 1> place{page};
    const std::array<int32_t, 1> guess{early ? 1 : 0};
    std::vector<char> text;
    std::vector<uint8_t> palette;
    if (file.empty() ||
        !RunArrays("decoding",
                   {ArrayIn("file", TESSOCL_BYTES, file), ArrayIn("page", TESSOCL_BYTES, place),
                    ArrayIn("guess", TESSOCL_INTS, guess)},
                   {ArrayOut("shape", TESSOCL_INTS, shape_),
                    {"pixels", TESSOCL_WORDS, MayDecode() ? MakeImage : nullptr, this, 0},
                    ArrayOut("facts", TESSOCL_INTS, facts_),
                    ArrayOut("text", TESSOCL_BYTES, text),
                    ArrayOut("palette", TESSOCL_BYTES, palette),
                    ArrayOut("next", TESSOCL_BYTES, next_),
                    quiet},
                   TESSOCL_NATIVE) ||
        facts_.empty() || (!palette.empty() && !SetPalette(palette))) {
      image.reset();
      return;
    }
    pixSetSpp(image.get(), facts_[kSamples]);
    pixSetInputFormat(image.get(), facts_[kFormat]);
    pixSetText(image.get(), text.empty() ? nullptr : text.data());
    pixSetResolution(image.get(), facts_[kXResolution], facts_[kYResolution]);
    TESSOCL_SHORTCUT("hooks/decoding").Take();
  }

  // These two are for a call that gave an image.
  bool warns() const { return facts_[kWarns] != 0; }
  size_t next_page() const { return static_cast<size_t>(next_[0]); }
  // And this for an early one that did not.
  bool quiet() const { return !quiet_.empty() && quiet_[0] != 0; }

  PixPtr image;

 private:
  enum Fact { kSamples, kFormat, kXResolution, kYResolution, kWarns };

  // Leptonica would complain of a lack of memory, and then once more.
  static void* MakeImage(void* context, uint64_t bytes) {
    Decoding& self = *static_cast<Decoding*>(context);
    if (bytes >= kLeastReservedBytes && self.memory_.Add(1, bytes) == 0) {
      return nullptr;
    }
    self.image.reset(pixCreateNoInit(self.shape_[0], self.shape_[1], self.shape_[2]));
    return self.image ? pixGetData(self.image.get()) : nullptr;
  }

  bool SetPalette(const std::vector<uint8_t>& palette) const {
    PIXCMAP* const colours = pixcmapCreate(shape_[2]);
    for (size_t i = 0; colours != nullptr && i < palette.size(); i += 3) {
      pixcmapAddColor(colours, palette[i], palette[i + 1], palette[i + 2]);
    }
    return colours != nullptr && pixSetColormap(image.get(), colours) == 0;
  }

  Reservation memory_;
  std::vector<int32_t> shape_;
  std::vector<int32_t> facts_;
  std::vector<int32_t> quiet_;
  std::vector<uint64_t> next_;
};

thread_local FirstImage::Work* first_image = nullptr;

}  // namespace

class FirstImage::Work {
 public:
  // The file is read here, so that no other thread holds a descriptor while the model loads.
  explicit Work(const char* filename) : file_(std::in_place, filename, true) {
    if (!file_->bytes().empty()) {
      job_.Start([this] { decoding_ = std::make_unique<Decoding>(file_->bytes(), 0, false); });
    }
  }

  // Null unless the file had these bytes.
  std::unique_ptr<Decoding> Take(std::string_view bytes) {
    job_.Join();
    const bool same = file_->bytes() == bytes;
    file_.reset();
    std::unique_ptr<Decoding> decoding = std::move(decoding_);
    return same ? std::move(decoding) : nullptr;
  }

 private:
  std::optional<ImageFile> file_;
  std::unique_ptr<Decoding> decoding_;
  SideJob job_;
};

FirstImage::FirstImage(const char* filename) {
  if (filename != nullptr && LoadedTable() != nullptr && MayDecode() && PageThreads() > 1 &&
      TESSOCL_SHORTCUT("pages/first-image").On()) {
    first_image = (work_ = std::make_unique<Work>(filename)).get();
  }
}

FirstImage::~FirstImage() {
  first_image = nullptr;
}

namespace {

Pix* Decoded(std::string_view file, size_t* offset = nullptr) {
  const size_t page = offset != nullptr ? *offset : 0;
  std::unique_ptr<Decoding> decoding;
  if (FirstImage::Work* const work = std::exchange(first_image, nullptr);
      work != nullptr && page == 0) {
    decoding = TESSOCL_SHORTCUT("pages/first-image").Try([&] { return work->Take(file); });
  }
  if (!decoding) {
    decoding = std::make_unique<Decoding>(file, page, false);
  }
  if (decoding->image && offset != nullptr) {
    *offset = decoding->next_page();
  }
  return decoding->image.release();
}

std::string_view View(const unsigned char* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// The image that `decode` gives, or else Leptonica's.
template <typename Decode, typename Leptonicas>
Pix* Read(const Decode& decode, const Leptonicas& leptonicas) {
  Pix* image = nullptr;
  const auto watch =
      TESSOCL_SHORTCUT("hooks/decoding").Watch([&image] { return tesseract::Image(image); });
  image = MayDecode() ? decode() : nullptr;
  return image = image != nullptr ? image : leptonicas();
}

}  // namespace

Pix* ReadImage(const char* filename) {
  return Read([&] { return Decoded(ImageFile(filename, true).bytes()); },
              [&] { return pixRead(filename); });
}

// Leptonica has another reader for a PNG in memory.
Pix* ReadImageInMemory(const unsigned char* data, size_t size) {
  const bool jpeg = size >= kFormatBytes && FormatOf(data) == IFF_JFIF_JPEG;
  return Read([&] { return jpeg ? Decoded(View(data, size)) : nullptr; },
              [&] { return pixReadMem(data, size); });
}

Pix* ReadTiffPage(const char* filename, size_t* offset) {
  const auto decode = [&]() -> Pix* {
    if (*offset != 0) {
      return nullptr;  // The file would be read whole for each of its pages.
    }
    const ImageFile file(filename, true);
    return file.is_tiff() ? Decoded(file.bytes(), offset) : nullptr;
  };
  return Read(decode, [&] { return pixReadFromMultipageTiff(filename, offset); });
}

Pix* ReadTiffPageInMemory(const unsigned char* data, size_t size, size_t* offset) {
  const bool tiff = size >= kFormatBytes && FormatOf(data) == IFF_TIFF;
  return Read([&] { return tiff ? Decoded(View(data, size), offset) : nullptr; },
              [&] { return pixReadMemFromMultipageTiff(data, size, offset); });
}

EarlyRead ReadImageEarly(const char* filename, Pix** image) {
  *image = nullptr;
  const auto watch =
      TESSOCL_SHORTCUT("hooks/decoding").Watch([image] { return tesseract::Image(*image); });
  {
    const ImageFile file(filename, MayDecode());
    Decoding decoding(file.bytes(), 0, true);
    if (decoding.image) {
      *image = decoding.image.release();
      return decoding.warns() ? EarlyRead::kGuessed : EarlyRead::kDone;
    }
    if (file.prints() && !decoding.quiet()) {
      return EarlyRead::kLeft;
    }
  }
  *image = pixRead(filename);
  return EarlyRead::kDone;
}

}  // namespace tessocl::glue
