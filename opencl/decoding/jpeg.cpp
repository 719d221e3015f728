// SPDX-License-Identifier: Apache-2.0
//
// libjpeg-turbo writes colour straight into Leptonica's words.

#include <allheaders.h>

#include <cstdio>
// This needs <cstdio> before it.
#include <jpeglib.h>

#include <algorithm>
#include <csetjmp>
#include <cstring>
#include <vector>

#include "decoding/picture.h"
#include "decoding/rows.h"
#include "runtime/errors.h"

namespace tessocl::decoding {
namespace {

// Near the end of its buffer, libjpeg-turbo takes a slower way that notices more damage. So it gets
// the file in the pieces in which it would read Leptonica's stream.
constexpr size_t kPieceBytes = 4096;

class Decoder {
 public:
  explicit Decoder(std::string_view file) : rest_(file) {
    state.err = jpeg_std_error(&errors_);
    state.client_data = this;
    errors_.error_exit = [](j_common_ptr codec) { Of(codec).GiveUp(); };
    errors_.emit_message = [](j_common_ptr codec, int level) {
      if (level < 0) {
        Of(codec).GiveUp();
      }
    };
    source_.init_source = source_.term_source = [](j_decompress_ptr /*codec*/) {};
    source_.fill_input_buffer = [](j_decompress_ptr codec) -> boolean {
      Of(codec).NextPiece();
      return TRUE;
    };
    source_.skip_input_data = [](j_decompress_ptr codec, long bytes) {  // NOLINT(*-runtime-int)
      Of(codec).Skip(static_cast<size_t>(bytes > 0 ? bytes : 0));
    };
    source_.resync_to_restart = jpeg_resync_to_restart;
  }

  ~Decoder() { jpeg_destroy_decompress(&state); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  // An error or a warning jumps out of `work`, so that must own nothing.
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
      jpeg_create_decompress(&state);
      state.src = &source_;
      jpeg_save_markers(&state, JPEG_COM, 0xffff);
      jpeg_read_header(&state, TRUE);
    });
  }

  jpeg_decompress_struct state{};

 private:
  template <typename Codec>
  static Decoder& Of(Codec codec) {
    return *static_cast<Decoder*>(codec->client_data);
  }

  [[noreturn]] void GiveUp() { std::longjmp(escape_, 1); }

  void NextPiece() {
    if (rest_.empty()) {
      GiveUp();
    }
    source_.next_input_byte = reinterpret_cast<const JOCTET*>(rest_.data());
    source_.bytes_in_buffer = std::min(rest_.size(), kPieceBytes);
    rest_.remove_prefix(source_.bytes_in_buffer);
  }

  void Skip(size_t bytes) {
    for (; bytes > source_.bytes_in_buffer; NextPiece()) {
      bytes -= source_.bytes_in_buffer;
    }
    source_.next_input_byte += bytes;
    source_.bytes_in_buffer -= bytes;
  }

  std::string_view rest_;
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{};
  std::jmp_buf escape_{};
};

// libjpeg-turbo fills the spare byte, which Leptonica leaves 0.
void ClearAlpha(uint32_t* words, size_t count) {
  using Words = uint32_t __attribute__((vector_size(16)));
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + 4 <= count; i += 4) {
    Words four;
    std::memcpy(&four, words + i, sizeof four);
    four &= ~0xffU;
    std::memcpy(words + i, &four, sizeof four);
  }
  for (; i < count; ++i) {
    words[i] &= ~0xffU;
  }
}

}  // namespace

Picture DecodeJpeg(std::string_view file, const Room& room) {
  Decoder decoder(file);
  jpeg_decompress_struct& state = decoder.state;
  Require(decoder.ReadHeader(), "the header is damaged");
  const bool colour = state.out_color_space == JCS_RGB;
  Require(colour || state.out_color_space == JCS_GRAYSCALE, "it is neither grey nor RGB");
  if (colour) {
    state.out_color_space = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? JCS_EXT_RGBX : JCS_EXT_XBGR;
  }
  Picture picture;
  picture.width = state.image_width;
  picture.height = state.image_height;
  picture.depth = colour ? 32 : 8;
  picture.samples = colour ? 3 : 1;
  picture.format = IFF_JFIF_JPEG;
  for (const jpeg_marker_struct* comment = state.marker_list; comment != nullptr;
       comment = comment->next) {
    if (comment->data_length > 0) {
      picture.text.emplace(comment->data,
                           std::find(comment->data, comment->data + comment->data_length, 0));
    }
  }

  uint32_t* const pixels = room(picture);
  std::vector<uint8_t> grey(picture.width + kRowSlack);
  const bool sound = decoder.Try([&] {
    jpeg_start_decompress(&state);
    for (size_t y = 0; y < picture.height; ++y) {
      uint32_t* const words = pixels + y * picture.row_words();
      JSAMPROW row = colour ? reinterpret_cast<JSAMPROW>(words) : grey.data();
      jpeg_read_scanlines(&state, &row, 1);
      colour ? ClearAlpha(words, picture.width)
             : PackBits(row, size_t{8} * picture.width, false, words);
    }
    if (state.density_unit == 1 || state.density_unit == 2) {
      const bool inches = state.density_unit == 1;
      picture.x_resolution = inches ? state.X_density : PerInch(state.X_density);
      picture.y_resolution = inches ? state.Y_density : PerInch(state.Y_density);
    }
    jpeg_finish_decompress(&state);
  });
  Require(sound, "the image is damaged");
  return picture;
}

bool JpegIsQuiet(std::string_view file) {
  Decoder decoder(file);
  jpeg_decompress_struct& state = decoder.state;
  if (!decoder.ReadHeader()) {
    return false;
  }
  std::vector<uint8_t> dropped(size_t{state.image_width} * std::max(state.num_components, 4));
  return decoder.Try([&] {
    jpeg_start_decompress(&state);
    for (JSAMPROW row = dropped.data(); state.output_scanline < state.output_height;) {
      jpeg_read_scanlines(&state, &row, 1);
    }
    jpeg_finish_decompress(&state);
  });
}

}  // namespace tessocl::decoding
