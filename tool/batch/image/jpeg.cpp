// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/jpeg.h"

#include <cstdio>
// These need <cstdio> before them.
#include <jpeglib.h>
// And this needs jpeglib.h.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdlib>
#include <vector>

#include "tool/batch/document.h"

namespace tessocl::batch {
namespace {

using namespace std::string_view_literals;

constexpr size_t kUsualHeaderBytes = size_t{1} << 16;
constexpr size_t kMostHeaderBytes = size_t{1} << 26;

class Decoder {
 public:
  explicit Decoder(std::string_view data) : data_(data) {
    in.err = out.err = jpeg_std_error(&errors_);
    in.client_data = out.client_data = this;
    errors_.error_exit = [](j_common_ptr codec) {
      Of(codec).NoteDamage(codec);
      std::longjmp(Of(codec).escape_, 1);
    };
    errors_.emit_message = [](j_common_ptr codec, int level) {
      if (level < 0) {
        Of(codec).NoteWarning(codec);
      }
    };
  }

  ~Decoder() {
    jpeg_destroy_decompress(&in);
    jpeg_destroy_compress(&out);
    std::free(written);
  }

  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  // An error jumps out of `work`, so that must own nothing.
  template <typename Work>
  bool Try(const Work& work) {
    if (setjmp(escape_) != 0) {
      return false;
    }
    work();
    return true;
  }

  bool ReadHeader() {
    return Try([this] {
      jpeg_create_decompress(&in);
      jpeg_mem_src(&in, reinterpret_cast<const unsigned char*>(data_.data()), data_.size());
      jpeg_save_markers(&in, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&in, TRUE);
    });
  }

  jpeg_decompress_struct in{};
  jpeg_compress_struct out{};
  unsigned char* written = nullptr;
  unsigned long written_size = 0;  // NOLINT(google-runtime-int): libjpeg's type.
  JpegCheck check;

 private:
  static Decoder& Of(j_common_ptr codec) { return *static_cast<Decoder*>(codec->client_data); }

  void NoteDamage(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(codec, text.data());
    check.damage = check.damage.empty() ? text.data() : check.damage;
  }

  // A file's early end is harmless if only its last marker is missing. Else another warning
  // follows.
  void NoteWarning(j_common_ptr codec) {
    check.irregular = true;
    const auto harmless = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM,
                           JWRN_NOT_SEQUENTIAL, JWRN_JPEG_EOF};
    if (std::count(harmless.begin(), harmless.end(), errors_.msg_code) == 0 || HasSkippedData()) {
      NoteDamage(codec);
    }
  }

  // A decoder that has gone astray in spoilt data may reach the image's end too early. What it then
  // skips is no padding, which is short or all alike.
  bool HasSkippedData() const {
    constexpr int kLongestJunk = 64;
    if (errors_.msg_code != JWRN_EXTRANEOUS_DATA || in.input_scan_number == 0 ||
        errors_.msg_parm.i[0] <= kLongestJunk) {
      return false;
    }
    const auto end =
        static_cast<size_t>(reinterpret_cast<const char*>(in.src->next_input_byte) - data_.data());
    if (end > data_.size() || end < kLongestJunk) {
      return false;  // The last marker is missing, and anything may follow the image.
    }
    const std::string_view skipped = data_.substr(end - kLongestJunk, kLongestJunk / 2);
    return skipped.find_first_not_of(skipped[0]) != skipped.npos;
  }

  std::string_view data_;
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

bool IsGreyOrYcc(const jpeg_decompress_struct& in) {
  return in.jpeg_color_space == JCS_GRAYSCALE || in.jpeg_color_space == JCS_YCbCr;
}

}  // namespace

PageHeader ReadJpegHeader(const File& file) {
  for (size_t size = kUsualHeaderBytes;; size *= 4) {
    const std::string start = file.Read(0, size);
    Decoder decoder(start);
    if (!decoder.ReadHeader()) {
      if (start.size() < size || size >= kMostHeaderBytes) {
        ThrowDamaged(0, decoder.check.damage);
      }
      continue;
    }
    const jpeg_decompress_struct& in = decoder.in;
    const double scale = in.density_unit == 1 ? 1 : in.density_unit == 2 ? 2.54 : 0;
    PageHeader header{in.image_width, in.image_height, scale * in.X_density, scale * in.Y_density};
    header.needs_vips = in.num_components == 4;
    for (const auto* marker = in.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view block(reinterpret_cast<const char*>(marker->data),
                                   marker->data_length);
      if (StartsWith(block, "Exif")) {
        ApplyExif(block, header);
        break;
      }
    }
    return header;
  }
}

JpegCheck CheckJpeg(std::string_view data, std::string* sequential) {
  Decoder decoder(data);
  jpeg_decompress_struct& in = decoder.in;
  if (!decoder.ReadHeader()) {
    return decoder.check;
  }
  if (uint64_t{in.image_width} * in.image_height > kMostPixels) {
    return {"its JPEG has more pixels than the limit"};
  }
  if (sequential != nullptr && jpeg_has_multiple_scans(&in) != 0) {
    const bool done = decoder.Try([&] {
      jvirt_barray_ptr* const coefficients = jpeg_read_coefficients(&in);
      jpeg_create_compress(&decoder.out);
      jpeg_mem_dest(&decoder.out, &decoder.written, &decoder.written_size);
      jpeg_copy_critical_parameters(&in, &decoder.out);
      jpeg_write_coefficients(&decoder.out, coefficients);
      jpeg_finish_compress(&decoder.out);
    });
    if (done) {
      sequential->assign(reinterpret_cast<const char*>(decoder.written), decoder.written_size);
    } else {
      // libjpeg may have moved to another buffer without telling.
      decoder.written = nullptr;
    }
    return decoder.check;
  }
  // All the data is read for the smallest size too.
  in.scale_denom = 8;
  std::vector<JSAMPLE> row(size_t{in.image_width} * in.num_components);
  decoder.Try([&] {
    jpeg_start_decompress(&in);
    for (JSAMPROW rows = row.data(); in.output_scanline < in.output_height;) {
      jpeg_read_scanlines(&in, &rows, 1);
    }
    jpeg_finish_decompress(&in);
  });
  return decoder.check;
}

std::string WithResolution(std::string_view data, uint32_t width, uint32_t height, int resolution) {
  constexpr std::string_view kJfif =
      "\xFF\xD8\xFF\xE0\0\x10JFIF\0\1\1\1"
      "dots\0\0"sv;
  constexpr size_t kDensityOffset = 13;
  Decoder decoder(data);
  const jpeg_decompress_struct& in = decoder.in;
  const bool known = decoder.ReadHeader() && !decoder.check.irregular && IsGreyOrYcc(in) &&
                     in.image_width == width && in.image_height == height;
  const bool jfif_is_first =
      known && StartsWith(data, kJfif.substr(0, 4)) && data.substr(6, 4) == "JFIF";
  if (!known || (in.saw_JFIF_marker != 0 && !jfif_is_first)) {
    return "";
  }
  std::string stated =
      jfif_is_first ? std::string(data) : std::string(kJfif).append(data.substr(2));
  const auto high = static_cast<char>(resolution >> 8);
  const auto low = static_cast<char>(resolution);
  constexpr char kDotsPerInch = 1;
  return stated.replace(kDensityOffset, 5, {kDotsPerInch, high, low, high, low});
}

}  // namespace tessocl::batch
